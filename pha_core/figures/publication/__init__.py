"""The alignment as a figure for a paper: wrapped into blocks, at a given width."""
