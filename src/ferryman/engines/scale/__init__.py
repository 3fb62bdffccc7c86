"""Breadth-first search beyond memory: in two bits a state, on disk, and over MPI ranks."""
