"""Frontiers and visited sets: plain ones for the interpreter, packed ones for native code."""
