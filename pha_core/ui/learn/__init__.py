"""The parts of the lessons."""
