"""The native engine: the same searches, compiled, over packed states."""
