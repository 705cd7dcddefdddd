"""The bridge: it carries messages between the office and other services, each by a transport."""
