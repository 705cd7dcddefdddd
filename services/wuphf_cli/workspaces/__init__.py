"""Offices side by side, each known by a name."""
