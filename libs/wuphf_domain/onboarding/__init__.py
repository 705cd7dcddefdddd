"""A new office: its team, its provider, and the first pages about the company."""
