"""`Analysis` wires the algorithms together and remembers their results."""

from pha_core.analysis.run import Analysis

__all__ = ["Analysis"]
