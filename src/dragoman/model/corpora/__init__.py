"""The `corpus` commands: from inputs, through the tests of `dragoman.corpus`, to files."""
