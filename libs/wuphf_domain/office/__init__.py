"""Coordination: who is here, what is said, who wakes, and each agent's turns."""
