"""Training the inquiry policy."""
