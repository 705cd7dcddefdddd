"""Files as people have them, read into the texts that become artifacts."""
