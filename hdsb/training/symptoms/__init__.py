"""Training the model that suggests symptoms, after Faris et al. (Altibbi)."""
