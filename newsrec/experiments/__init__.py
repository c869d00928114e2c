"""Live tests: planning, assigning readers to arms, recording what was sent, and reading the result."""
