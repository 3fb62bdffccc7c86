"""Python to machine code. Nothing here knows about search, and only `jit` loads LLVM."""
