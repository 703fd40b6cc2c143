"""The central types, beneath the algorithms that make them."""
