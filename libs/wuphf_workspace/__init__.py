"""Coding: a worktree for each task, and the sandbox in which its commands run."""
