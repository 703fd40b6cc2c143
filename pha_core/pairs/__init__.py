"""Two sequences at a time: how their residues pair, and how surely."""
