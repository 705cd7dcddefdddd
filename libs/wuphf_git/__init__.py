"""The wiki's git repository: reading it, and landing commits in it beside people who use it by hand."""
