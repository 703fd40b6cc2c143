"""The parts of the Epsilon page."""
