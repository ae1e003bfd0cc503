"""Edits, each a function from a network to a new one, and two ways to examine a network.

docs/editor.md states what each edit does to the tables.
"""
