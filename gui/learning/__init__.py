"""Learning a network from a table of cases, in the window."""
