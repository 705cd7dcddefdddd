"""Bridges: channels that are joined to chats elsewhere, and members that are agents elsewhere."""
