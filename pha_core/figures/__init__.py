"""Core types in, plotly or matplotlib figures out, in one theme."""
