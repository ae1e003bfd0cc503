"""Changing a network, and checking what its figures say."""
