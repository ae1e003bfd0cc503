"""Findings from free text."""
