"""Looks for what is broken, stale or contradictory in the wiki, daily and on demand."""
