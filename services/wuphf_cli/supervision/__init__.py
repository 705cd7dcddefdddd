"""Keeping a set of processes alive, and leaving none behind."""
