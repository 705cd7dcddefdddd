"""Retracting, and taking a purge through every store."""
