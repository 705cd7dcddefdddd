"""What the team learns: playbooks, skills, lessons, learnings and insights, each with its evidence."""
