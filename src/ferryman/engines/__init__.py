"""What runs a search: the interpreter or native code, under the limits that the user set."""
