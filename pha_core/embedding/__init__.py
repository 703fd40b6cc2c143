"""ESM-2: the catalogue, loading, the forward pass and the disk cache."""
