"""The parts of the Save and share page."""
