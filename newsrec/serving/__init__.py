"""Using `auto`: lists for readers, and scores for unlabelled impressions."""
