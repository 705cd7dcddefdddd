"""Backing an office up into one file, and restoring it."""
