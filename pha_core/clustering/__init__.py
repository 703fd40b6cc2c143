"""Gaps, the epsilon sweep, DBSCAN and outliers."""
