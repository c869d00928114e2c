"""The protocols: fit on the past, score the test period, and store metrics with intervals."""
