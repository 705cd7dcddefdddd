"""Reaching Nex and GBrain."""
