"""Runs agents' turns. It is the only service that calls a language model."""
