"""Slash commands: what each does, and the words in which it answers."""
