"""The regions that sequences share."""
