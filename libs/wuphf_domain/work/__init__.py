"""Work that outlasts a turn: tasks, requests to the person, and routines."""
