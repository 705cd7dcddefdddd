"""Moving over from the original WUPHF: its state file, its settings and its calls, in our terms."""
