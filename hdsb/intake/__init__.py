"""Findings from free text, in English and Arabic."""

MAX_CHARACTERS = 50_000
