"""Python's builtins, methods and common library functions, written in Python that compiles.

None of this runs in the interpreter. `native` holds the few primitives that it stands on.
"""
