"""The parts of the Logos page."""
