"""What a process tells an operator: its log, its metrics and its traces."""
