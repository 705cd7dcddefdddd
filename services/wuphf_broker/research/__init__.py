"""The web, for the members who have been given it."""
