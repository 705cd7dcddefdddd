"""Downloading programs once, into the user's cache.

The build uses this to fetch Node before anything is installed, so it imports no other part of WUPHF.
"""


class FetchFailed(Exception):
    """Its message is one sentence for the user."""
