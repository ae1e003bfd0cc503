"""Scenarios, attempts at them, their scores and debriefs, and a class's results."""
