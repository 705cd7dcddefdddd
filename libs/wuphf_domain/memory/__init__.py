"""The shared brain: entities, what is known of them, and how that stays true. See docs/wiki-format.md."""
