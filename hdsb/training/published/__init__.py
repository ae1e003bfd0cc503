"""The published inquiry systems, each from its paper."""
