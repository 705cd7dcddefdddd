"""The `wuphf` command: it starts an office, and talks to a running one."""
