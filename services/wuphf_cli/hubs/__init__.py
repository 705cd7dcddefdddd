"""Skills on their way between an office and a hub or a folder, with the git and the gh of the person."""
