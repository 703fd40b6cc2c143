"""The parts of the Diagrams page."""
