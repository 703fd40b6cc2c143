"""How new sequences find their columns: by their letters where those are plain, else by model."""
