"""What people and agents can do with the team and its work, for the routes, the tools and chat alike."""
