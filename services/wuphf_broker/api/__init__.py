"""The HTTP API. Routes only translate; the rules are in the domain."""
