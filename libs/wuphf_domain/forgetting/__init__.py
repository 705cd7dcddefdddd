"""Retracting what should not be believed, and erasing what should not be kept."""
