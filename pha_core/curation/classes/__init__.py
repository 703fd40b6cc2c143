"""Assigning new sequences to the groups of a family."""
