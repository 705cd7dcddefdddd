"""Reviews of notebook entries that their authors want in the wiki."""
