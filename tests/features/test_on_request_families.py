"""The families that only some models read, on rows that stand in for their direct inputs."""

from math import log

import numpy as np
import polars as pl
import pytest
from given import computed, expect, table
from rows import at
from sites import load_site
from test_ranking_families import EXAMPLES, NOON, PROFILES, STORIES, history, recent

import newsrec
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.linucb import LinUcb


def test_bandit_and_its_upper_bound(warehouse):
    """Of v's showings of a, two are settled and one of those clicked. A bot's, and one known too late, are left out."""
    found = computed(
        warehouse,
        "features_bandit",
        examples=EXAMPLES,
        stored_story_basics=STORIES,
        stored_known_reads=table(
            "user_id article_id known_at read_number",
            *[("u", "x", at(hours=1), 1), ("u", "y", at(hours=2), 2), ("u", "z", at(hours=3), 3), ("u", "c", NOON, 4)],
            ("v", "x", at(hours=5), 1),
        ),
        facts=table(
            "kind user_id article_id value occurred_at known_at is_from_bot",
            ("settled", "v", "a", 0.25, at(hours=4), at(hours=5), False),
            ("settled", "v", "a", 0.5, at(hours=6), at(hours=7), False),
            ("click", "v", "a", 0.5, at(hours=6), at(hours=7), False),
            ("click", "v", "a", 0.5, at(hours=11), NOON, False),
            ("settled", "bot", "a", 0.5, at(hours=6), at(hours=7), True),
        ),
    )
    past, clicks = np.array([[1, 0, 0.25], [1, 0.5, 0.5]]), np.array([0, 1])
    sums = {f"xx_{i}{j}": [past[:, i] @ past[:, j], 0, 0] for i in range(3) for j in range(i, 3)}
    sums |= {f"xy_{i}": [past[:, i] @ clicks, 0, 0] for i in range(3)}
    expect(found, interest=[0.5, 0.5, 0.25], chance=[1 / 3] * 3, **sums)

    x, inverse = np.array([1, 0.5, 1 / 3]), np.linalg.inv(np.eye(3) + past.T @ past)
    bounds = [x @ inverse @ past.T @ clicks + 0.5 * np.sqrt(x @ inverse @ x), 0.5 * np.linalg.norm(x)]
    assert LinUcb(0.5).score(found.select(pl.all().name.prefix("bandit.")))[:2] == pytest.approx(bounds)


def test_daypart(warehouse):
    """Only z was read near noon."""
    reads = table(
        "user_id article_id read_at", ("u", "x", at(hours=-1)), ("u", "y", at(hours=-8)), ("u", "z", at(hours=-9))
    )
    found = computed(
        warehouse,
        "features_daypart",
        examples=EXAMPLES,
        list_profiles=PROFILES.with_columns(user_id=pl.lit("u")),
        stored_story_basics=STORIES,
        profile_reads=history("xyz"),
        batch_reads=reads,
        settings=warehouse.frame("select * replace (true as is_temporal) from settings"),
    )
    sport, arts = 10 * 2 / 3 / 11, (1 + 10 / 3) / 11
    expect(found, section_share=[sport, sport, arts], section_shift=[sport - 2 / 3, sport - 2 / 3, arts - 1 / 3])


def test_entities(warehouse):
    named = [("a", "nato"), ("a", "oslo"), ("b", "rome"), ("x", "nato"), ("x", "oslo"), ("y", "nato")]
    found = computed(
        warehouse,
        "features_entities",
        examples=EXAMPLES,
        list_profiles=PROFILES,
        story_entities=table("article_id entity", *named),
        stored_average_reader=table("article_id share", ("x", 0.1), ("y", 0.7)),
        profile_reads=history("xyzw"),
        recent_reads=recent("xz"),
    )
    expect(found, named=[2, 1, 0], share=[0.5, 0, 0], lift=[log(20 / 14), log(10 / 14), None], recent=[1, 0, 0])


def test_models_learn_from_them_only_when_they_are_named(db, monkeypatch):
    learnt = []
    monkeypatch.setattr(Auto, "fit", lambda auto, training: learnt.append(training.columns) or auto)
    load_site(db, reads=300, lists=100)
    newsrec.compare("click", db=db, models="auto,linucb")
    newsrec.compare("click", db=db, models="auto", features="age,daypart")
    by_default, named = ({column.partition(".")[0] for column in columns} for columns in learnt)
    assert by_default & {"popularity", "bandit", "daypart", "entities"} == {"popularity"}
    assert named == {"age", "daypart"}
