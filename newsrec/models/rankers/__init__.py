"""Models for the ranking tasks. Add one with a file here and a line in `registry`."""
