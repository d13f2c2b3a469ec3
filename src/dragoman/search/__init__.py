"""The beam search and the lattice that it leaves."""
