"""Editing a page, and the edits that are suggested for one."""
