"""The windows for writing, playing and debriefing scenarios, and for a class's results."""
