"""From residue hits to columns, one step in each module."""
