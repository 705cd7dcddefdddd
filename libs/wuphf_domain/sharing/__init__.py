"""Guests and members: who they are, how they get in, and what they may see and do."""
