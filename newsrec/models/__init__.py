"""Models. They take frames and matrices, and hold no copy of a feature."""
