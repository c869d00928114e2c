"""Each rating family, on rows that stand in for its direct inputs. The expected values are worked out by hand."""

from math import log

import polars as pl
from given import computed, expect, table
from rows import at

# Ann rates two stories of the wire, with Bob's rating of `c` between them. Then she is to be scored on `c`.
TIMELINE = table(
    "moment_id example_id rating_id user_id article_id source known_at rating reader_step residual pause classes",
    (1, None, 1, "ann", "a", "wire", at(hours=0), 5, 0, 2, 4, ["golf"]),
    (2, None, 2, "bob", "c", "wire", at(hours=1), 1, 0, -3, 1, ["golf", "jazz"]),
    (3, None, 3, "ann", "b", "wire", at(hours=3), 2, 1, -1, 7, ["jazz"]),
    (4, 9, 9, "ann", "c", "wire", at(hours=4), None, 2, None, 6, ["golf", "jazz"]),
).with_columns(occurred_at="known_at", overall_mean=pl.lit(3.0), reader_mean=pl.lit(3.25))


def one(found, **values):
    assert found["example_id"].to_list() == [9]
    expect(found, **{name: [value] for name, value in values.items()})


def test_past(warehouse):
    one(
        computed(warehouse, "features_past", rating_timeline=TIMELINE),
        reader_mean=3.25,
        reader_ratings=log(3),
        reader_spread=1.5,
        last_rating=2,
        last_1=-1,
        last_3=1 / 3,
        last_10=1 / 10,
        last_40=1 / 40,
        story_effect=-3 / 4,
        story_ratings=log(2),
        feed_effect=-2 / 23,
        feed_ratings=log(4),
        reader_feed_effect=1 / 7,
        reader_feed_level=(2 - 1) / 3,
        reader_feed_spread=1.5,
        reader_feed_ratings=log(3),
        reader_feed_lately=1 / 4,
        reader_feed_run=2,
    )


def test_rhythm(warehouse):
    surprises = 2 + (-1 - 2 / 6)  # Ann's second is set against her first
    slowness = {"ann": 0 + (7 - 4), "bob": 1 - 2.5}  # each pause, less the mean of those up to it
    streakiness = -1 * 2 / (4 + 1) * 2 / 12
    one(
        computed(warehouse, "features_rhythm", rating_timeline=TIMELINE),
        streakiness=streakiness,
        carry_over=streakiness * (2 - 1) / 3,
        swing=3,
        surprise_2=surprises / 2,
        surprise_10=surprises / 10,
        story_surprise=-3 / 5,
        story_hours=log(1 + 3),
        sitting=log(1 + 1),  # her first rating is over three hours back
        pace_1=7,
        pace_5=5.5,
        story_pace=slowness["bob"] / 3,
        feed_pace=sum(slowness.values()) / 8,
        reader_feed_pace=slowness["ann"] / 7,
    )


def test_classes(warehouse):
    golf, jazz = 2 / 4, -1 / 4  # Ann's residuals in each class, shrunk
    one(
        computed(warehouse, "features_classes", rating_timeline=TIMELINE),
        class_count=2,
        count_effect=0,
        count_surplus=2 - 1,
        class_effect=((2 - 3) / 10 + (-3 - 1) / 10) / 2,
        reader_effect=(golf + jazz) / 2,
        reader_effect_min=jazz,
        reader_effect_max=golf,
        reader_effect_sum=golf + jazz,
        reader_level=((5 - 3) / 2 + (2 - 3) / 2) / 2,
        reader_lift=2 / 4 + (-1 - 2 / 15) / 4,
        reader_class_ratings=log(2),
        **dict.fromkeys([f"explained_{of}" for of in (1, 3, 10, 40, "feed", "story")], 0),  # no class came twice
    )


def test_classes_explain_a_rating_by_the_readers_earlier_ones(warehouse):
    all_golf = TIMELINE.with_columns(classes=pl.lit(["golf"]))
    explained = 2 / 4  # of Ann's second rating, by her first
    one(
        computed(warehouse, "features_classes", rating_timeline=all_golf).select(
            "example_id", "^(explained|count)_.*$"
        ),
        count_effect=(2 - 1) / 7,
        count_surplus=0,
        **{f"explained_{n}": explained / n for n in (1, 3, 10, 40)},
        explained_feed=explained / 7,
        explained_story=0,
    )


def test_likelihood(warehouse):
    with_class = {"golf": {5: 1, 1: 1}, "jazz": {1: 1, 2: 1}}
    pull = 50 * (2 + 1) / (3 + 2)  # each class was on two of three ratings
    golf, jazz = (
        {r: (counts.get(r, 0) + pull) / ((r in (1, 2, 5)) + 50) for r in range(1, 6)} for counts in with_class.values()
    )
    joint, mean = {r: golf[r] * jazz[r] for r in golf}, {r: golf[r] + jazz[r] for r in golf}
    one(
        computed(warehouse, "features_likelihood", rating_timeline=TIMELINE),
        **{f"jcp_{r}": value / sum(joint.values()) for r, value in joint.items()},
        **{f"mcp_{r}": value / sum(mean.values()) for r, value in mean.items()},
    )


def test_visit(warehouse):
    visits = table("rating_id page_ms mouse_ms", (1, 1000, 0), (2, 9000, 0), (3, 7000, 3000), (9, 15000, 1000))
    surplus = log(8) - log(2)  # of Ann's second visit over her first
    one(
        computed(warehouse, "features_visit", rating_timeline=TIMELINE, ratings=visits),
        dwell=log(16),
        dwell_surplus=log(16) - (log(2) + log(8)) / 2,
        dwell_1=surplus,
        dwell_5=surplus / 5,
        dwell_story=0,  # it was Bob's first visit, so he has no usual
        dwell_feed=surplus / 6,
        mouse=log(2),
        mouse_surplus=log(2) - log(4) / 2,
        pause=6,
    )


def test_answers(warehouse):
    answers = table(
        "rating_id relevant novelty readability authority",
        (1, 4, 2, 1, 0),
        (2, 4, 2, 1, 0),
        (3, 4, 1, 0, 0),
        (9, 4, 2, 1, 0),
    )
    first, second = 5 - 3, 2 - 2.5  # how far Ann rated above her answers
    one(
        computed(warehouse, "features_answers", rating_timeline=TIMELINE, ratings=answers),
        relevant=4,
        novelty=2,
        readability=1,
        authority=0,
        answered=3,
        relevant_effect=(2 - 1) / 4,
        novelty_effect=2 / 3,
        reader_excess=(first + second) / 4,
        reader_slack=(first - second) / 2,
        excess_1=second,
        excess_5=(first + second) / 5,
        excess_20=(first + second) / 20,
        pair_excess=first / 3,
        pair_lately=first / 2,
        verdict_excess=first / 5,
        class_excess=(first / 6 + second / 6) / 2,
    )
