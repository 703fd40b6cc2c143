"""How well a protein tolerates each substitution."""
