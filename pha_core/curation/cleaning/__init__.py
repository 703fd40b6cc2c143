"""Leaving sequences out of a family, each for a stated reason."""
