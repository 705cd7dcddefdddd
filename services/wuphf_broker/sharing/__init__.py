"""Letting other people in: the guest book, the addresses at which they knock, and the tunnel."""
