"""A seeded log of ratings that depend on the reader, the feed and the classes."""

import numpy as np
import polars as pl
from rows import at, insert, settle

CLASSES = np.array(["arts", "money", "politics", "science", "sport", "weather"])


def rating_log(n=300, readers=6, seed=0):
    """Pairs of rows share a time, and some repeat a reader and story."""
    rng = np.random.default_rng(seed)
    reader, story = rng.integers(readers, size=n), rng.integers(n // 2, size=n)
    first, second = story % 6, rng.integers(6, size=n)
    liking = 3 + rng.normal(0, 0.6, readers)[reader] + np.linspace(-1, 1, 6)[first] + rng.normal(0, 0.6, n)
    return pl.DataFrame(
        {
            "user_id": [f"u{i}" for i in reader],
            "article_id": [f"a{i}" for i in story],
            "rated_at": [at(minutes=i // 2 * 7) for i in range(n)],
            "rating": liking.round().clip(1, 5),
            "source": [f"feed{i % 4}" for i in story],
            "classes": [CLASSES[[a, b]].tolist()[: i % 5] for i, (a, b) in enumerate(zip(first, second, strict=True))],
            "relevant": (liking + rng.normal(0, 0.5, n)).round().clip(1, 5),
            "novelty": (liking + rng.normal(0, 1, n)).round().clip(1, 5),
            "page_ms": np.exp(9 + liking / 3 + rng.normal(0, 1, n)).round(),
        }
    )


def store(warehouse, log):
    insert(warehouse, "raw_ratings", log)
    settle(warehouse)
