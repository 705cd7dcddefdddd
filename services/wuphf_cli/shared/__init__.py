"""The shared office: it runs in the background for whoever needs the memory, and stops when unused."""
