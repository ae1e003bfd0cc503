"""Training with PyTorch, which the `train` extra installs. Only `hdsb train` imports this."""
