"""Shaping a family: its domains, the classes of new members, and what to leave out."""
