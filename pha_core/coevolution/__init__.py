"""Contact maps from coevolution and from ESM-2, and their check against a structure."""
