"""Who has read a page, and when."""
