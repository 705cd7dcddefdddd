"""Runtimes that are a command-line program, started once for each turn."""
