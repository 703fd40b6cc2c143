"""From residue hits to columns. Import from the modules: this package loads nothing."""
