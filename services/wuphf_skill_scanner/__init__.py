"""Proposes skills from how-to pages, from notes that agree, and from failures that repeat."""
