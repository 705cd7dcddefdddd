"""Reads each new source with a model, and keeps the facts that the source bears out."""
