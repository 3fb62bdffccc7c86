"""From syntax trees to operations: one handler for each kind of node."""
