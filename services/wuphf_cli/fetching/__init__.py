"""Downloading programs once, into the user's cache."""
