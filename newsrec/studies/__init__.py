"""The two papers' experiments, as published and without their leaks."""
