"""Search algorithms, one to a file. Each `step` runs as it is, or compiled."""
