"""One module per command. Each imports what is heavy only when it runs, so that the CLI starts quickly."""
