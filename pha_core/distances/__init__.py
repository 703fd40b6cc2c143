"""How far apart whole proteins are. `registry` lists the ways to measure it."""
