"""What Python's operators and calls mean for each shape of value."""
