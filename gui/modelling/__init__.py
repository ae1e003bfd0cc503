"""Opening, editing, checking and exporting networks."""
