"""Networks from cases."""
