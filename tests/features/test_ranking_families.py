"""Each ranking family, on rows that stand in for its direct inputs. The expected values are worked out by hand."""

from math import exp, log, sqrt

import polars as pl
from given import computed, expect, table
from rows import at

NOON = at(hours=12)  # on a Monday
# One list of three stories. Its reader's long history is profile 7.
EXAMPLES = table(
    "example_id group_id user_id article_id occurred_at counted_at",
    *((number, 1, "u", story, NOON, NOON) for number, story in enumerate("abc")),
)
LISTS = table("group_id user_id occurred_at", (1, "u", NOON))
PROFILES = table("group_id profile_id", (1, 7))
STORIES = table(
    "article_id section source",
    *[("a", "sport", "wire"), ("b", "sport", "desk"), ("c", "arts", None)],
    *[("x", "sport", "desk"), ("y", "sport", "desk"), ("z", "arts", "wire"), ("w", "money", "desk")],
)
SCALES = {"15m": 15, "1h": 60, "3h": 180, "6h": 360, "12h": 720, "3d": 4320}


def history(stories):
    """The latest first."""
    return table("profile_id article_id recency", *((7, story, n) for n, story in enumerate(stories, 1)))


def recent(stories):
    return table("group_id article_id recency", *((1, story, n) for n, story in enumerate(stories, 1)))


def counter(kind, story, minutes_ago, total, amount, chance=None, on_page=None):
    """A row of `story_counters` with the same decayed amount at every scale."""
    row = {"kind": kind, "article_id": story, "counted_at": at(hours=12, minutes=-minutes_ago), "total": total}
    row |= {f"decayed_{name}": {"minutes": minutes, "amount": float(amount)} for name, minutes in SCALES.items()}
    others = {"chance_3h": chance, "on_page_3h": on_page}
    return row | {name: {"minutes": 180, "amount": float(value or 0)} for name, value in others.items()}


def test_affinity(warehouse):
    given = {"examples": EXAMPLES, "list_profiles": PROFILES, "stored_story_basics": STORIES}
    found = computed(warehouse, "features_affinity", **given, profile_reads=history("xyzw"), recent_reads=recent("zw"))
    expect(found, section_share=[0.5, 0.5, 0.25], source_share=[0.25, 0.75, 0], recent_section=[0, 0, 1])


def test_age(warehouse):
    published = table("article_id published_at", ("a", at(hours=2)), ("b", at(hours=13)))
    debuts = table("article_id counted_at", ("a", at(hours=9)), ("b", at(hours=11, minutes=30)), ("c", at(hours=14)))
    found = computed(warehouse, "features_age", examples=EXAMPLES, stored_story_basics=published, story_debuts=debuts)
    expect(found, hours=[10, 0.5, 0], logged_hours=[3, 0.5, None])


def test_context_of_an_impression(warehouse):
    shown = table("group_id list_size device page_article_id", (1, 3, "phone", "b"))
    found = computed(warehouse, "features_context", examples=EXAMPLES, stored_story_basics=STORIES, click_lists=shown)
    assert found["device"].n_unique() == 1
    expect(
        found.drop("device"),
        list_size=[3] * 3,
        is_story_page=[1] * 3,
        is_page_story=[0, 1, 0],
        is_page_section=[1, 1, 0],
        section_share=[2 / 3, 2 / 3, 1 / 3],
        hour=[12] * 3,
        weekday=[None] * 3,
    )


def test_context_of_a_shortlist(warehouse):
    found = computed(warehouse, "features_context", examples=EXAMPLES, stored_story_basics=STORIES)
    expect(
        found.select("list_size", "is_story_page", "section_share", "weekday"),
        list_size=[None] * 3,
        is_story_page=[0] * 3,
        section_share=[2 / 3, 2 / 3, 1 / 3],
        weekday=[1] * 3,
    )


def test_covisitation(warehouse):
    never = at(days=999)
    pairs = table(
        "from_id article_id known_at until_at covisits transitions",
        ("x", "a", at(hours=1), NOON, 2, 1),
        ("x", "a", NOON, never, 9, 9),  # not known strictly before noon
        ("y", "a", at(hours=1), never, 3, 3),
        ("y", "b", at(hours=1), never, 6, 6),
    )
    readers = table("article_id known_at readers", ("x", at(hours=1), 5), ("x", NOON, 50), ("y", at(hours=1), 15))
    given = {"examples": EXAMPLES, "stored_task_lists": LISTS, "recent_reads": recent("xy")}
    found = computed(warehouse, "features_covisitation", **given, story_pairs=pairs, panel_counts=readers)
    expect(found, covisits=[2 / 10 + 3 / 20, 6 / 20, 0], transition=[1 / 10, 0, 0])


def test_exposure(warehouse):
    counters = [
        counter("shown", "a", 15, 40, 8, chance=2, on_page=6),
        counter("click", "a", 60, 5, 3),
        counter("expected", "a", 0, 11, 2),
        counter("shown", "b", -5, 99, 99),  # later than the list
    ]
    found = computed(warehouse, "features_exposure", examples=EXAMPLES[:2], story_counters=pl.DataFrame(counters))
    expect(
        found,
        shown_15m=[8 * exp(-1), 0],
        shown_1h=[8 * exp(-15 / 60), 0],
        shown_12h=[8 * exp(-15 / 720), 0],
        shown_total=[40, 0],
        shown_trend=[8 * exp(-1) / (8 * exp(-15 / 180) + 1), None],
        usual_size=[4, None],
        story_page_share=[0.75, None],
        clicks_1h=[3 * exp(-1), 0],
        lift_1h=[(3 * exp(-1) + 1) / 3, 1],
        lift_12h=[(3 * exp(-1 / 12) + 1) / 3, 1],
        lift_total=[6 / 12, 1],
    )


def test_popularity(warehouse):
    counters = [counter("read", "a", 500, 1, 1), counter("read", "a", 60, 7, 4, on_page=1)]
    counters.append(counter("strong", "a", 720, 2, 2))
    found = computed(warehouse, "features_popularity", examples=EXAMPLES[:2], story_counters=pl.DataFrame(counters))
    expect(
        found,
        **{f"reads_{name}": [4 * exp(-60 / SCALES[name]), 0] for name in SCALES},
        moved_share=[2 / 6, 0.5],
        reads_total=[7, 0],
        quiet_minutes=[60, None],
        strong_12h=[2 * exp(-1), 0],
        strong_share=[2 / 10, 0],
    )


def test_moves(warehouse):
    born = table("article_id available_at", ("a", at(hours=11)), ("b", at(hours=4)), ("x", at(hours=7)))
    found = computed(
        warehouse,
        "features_moves",
        examples=EXAMPLES[:2],
        lists=table("group_id counted_at", (1, NOON)),
        features_popularity=table("example_id reads_15m reads_6h reads_3d", (0, 2, 6, 9), (1, 1, 2, 1)),
        stored_story_basics=born,
        story_counters=pl.DataFrame([counter("read", "x", 30, 7, 4), counter("strong", "x", 1, 9, 9)]),
        recent_reads=table("group_id article_id recency read_at", (1, "x", 1, at(hours=10)), (1, "b", 2, at())),
        onward_moves=table(
            "group_id article_id moves_15m moves_1h moves_6h moves_3d", (1, "a", 0.5, 1, 2, 3), (1, "z", 1e-5, 2, 5, 6)
        ),
    )
    expect(
        found,
        **{f"moves_{name}": [n, 0] for name, n in {"15m": 0.5, "1h": 1, "6h": 2, "3d": 3}.items()},
        **{f"share_{name}": [n, 0] for name, n in {"15m": 1 / 3, "1h": 1 / 4, "6h": 2 / 10, "3d": 3 / 12}.items()},
        **{f"origin_moves_{name}": [n, n] for name, n in {"15m": 0.5, "1h": 3, "6h": 7}.items()},
        **{f"origin_reads_{name}": [round(4 * exp(-30 / SCALES[name]), 3)] * 2 for name in ("15m", "1h", "6h")},
        lift=[2.3 / (7 * 0.75 + 0.3), 0.3 / (7 * 0.25 + 0.3)],
        from_origin=[3 / 12, 0],
        reads_ratio=[1, 0.5],
        origin_hours=[5, 5],
        hours_newer=[4, -3],
        age_to_away=[3600 / 7201, 8 * 3600 / 7201],
    )


def test_probability(warehouse):
    found = computed(
        warehouse,
        "features_probability",
        examples=EXAMPLES,
        list_profiles=PROFILES,
        profile_reads=history("xy"),
        stored_article_classes=table(
            "article_id class", ("a", "golf"), ("a", "jazz"), ("b", "jazz"), ("x", "golf"), ("y", "golf"), ("z", "jazz")
        ),
        stored_average_reader=table("article_id share", ("x", 0.25), ("z", 0.75)),
        class_counters=table(
            "class counted_at log_lift reads_6h", ("golf", at(hours=9), 0.5, 3), ("golf", at(hours=13), 9, 9)
        ),
    )
    golf, jazz = (2 + 2.5) / 12, 7.5 / 12
    expect(  # c has no class, and so no row
        found,
        mcp=[(golf + jazz) / 2, jazz],
        log_jcp=[log(golf / 0.25 * jazz / 0.75), log(jazz / 0.75)],
        rarest_class=[golf, jazz],
        click_log_jcp=[0.5, 0],
        interest_trend=[(golf / 0.25 * 4 + jazz / 0.75) / 2, jazz / 0.75],
    )


def test_ranks(warehouse):
    found = computed(
        warehouse,
        "features_ranks",
        examples=EXAMPLES,
        features_exposure=table(
            "example_id shown_15m shown_trend shown_1h lift_1h usual_size",
            *[(0, 5, 0.2, 10, 1, 6), (1, 1, None, 5, 2, 3), (2, 1, 0.1, 0, 6, None)],
        ),
        features_popularity=table("example_id reads_3h reads_12h", (0, 1, 1), (1, 3, 4), (2, 2, 2)),
        features_probability=table("example_id log_jcp", (0, 1), (1, -2)),
        features_reader=table("example_id times_shown", (0, 3), (1, 0), (2, 0)),
        features_age=table("example_id hours", (0, 9), (1, 4), (2, 1)),
    )
    expect(
        found,
        shown_15m=[1, 0, 0],
        shown_trend=[1, 0, 0.5],
        reads_3h=[0, 1, 0.5],
        hours=[1, 0.5, 0],
        shown_ratio=[1, 0.5, 0],
        reads_ratio=[0.25, 1, 0.5],
        lift_gap=[-2, -1, 3],
        log_jcp_gap=[1.5, -1.5, None],
        times_shown_gap=[2, -1, -1],
        size_ratio=[0.5, 1, None],
        usual_size_gap=[1.5, -1.5, None],
    )


def test_reader(warehouse):
    shown = [("u", "a", 9), ("u", "a", 11), ("u", "b", 12), ("v", "c", 9)]
    found = computed(
        warehouse,
        "features_reader",
        examples=EXAMPLES,
        list_profiles=PROFILES.with_columns(history_id=3),
        facts=table(
            "kind user_id article_id occurred_at known_at",
            *(("shown", u, s, at(hours=h), at(hours=h)) for u, s, h in shown),
        ),
        batch_reads=table("user_id article_id known_at", ("u", "a", at(hours=11)), ("u", "b", NOON)),
        supplied_reads=table("history_id article_id", (3, "c"), (4, "b")),
        recent_reads=table("group_id recency read_at", (1, 1, at(hours=11, minutes=30)), (1, 2, at(hours=1))),
        profile_reads=history("xy"),
    )
    expect(
        found,
        times_shown=[2, 0, 0],
        shown_minutes=[60, None, None],
        first_shown_minutes=[180, None, None],
        has_read=[1, 0, 1],
        away_minutes=[30] * 3,
        history_size=[2] * 3,
    )


def test_text(warehouse):
    weights = {"a": {1: 0.6, 2: 0.8}, "b": {3: 1.0}, "x": {1: 1.0}, "y": {2: 0.5, 4: 0.5}}
    terms = [
        {"article_id": story, "terms": [{"term_id": t, "weight": w} for t, w in row.items()], "usual": 0.125}
        for story, row in weights.items()
    ]
    given = {"examples": EXAMPLES, "list_profiles": PROFILES, "profile_reads": history("xy")}
    found = computed(warehouse, "features_text", **given, stored_key_terms=pl.DataFrame(terms))
    expect(
        found, match=[(0.6 + 0.4) / 2 - 0.125, -0.125, None], usual=[0.125, 0.125, None], recent=[0.6 + 0.4 / 2, 0, 0]
    )


def test_topic(warehouse):
    places = {"a": [1, 0], "b": [0.6, 0.8], "x": [1, 0], "y": [0, 1], "z": [-1, 0]}
    found = computed(
        warehouse,
        "features_topic",
        examples=EXAMPLES,
        list_profiles=PROFILES,
        story_vectors=table("article_id vector", *((story, [*map(float, v)]) for story, v in places.items())),
        embedded_stories=table("article_id", ("a",)),
        stored_average_reader=table("article_id share", ("y", 0.6), ("z", 0.2), ("w", 0.2)),
        profile_reads=history("xy"),
        recent_reads=recent("yzwx"),  # w has no vector, and x is not among the last three
        click_lists=table("group_id page_article_id", (1, "y")),
    )
    usual = [-0.25, -0.15 + 0.6]
    expect(
        found,
        match=[0.5 - usual[0], 0.7 - usual[1], None],
        usual=[*usual, None],
        nearest=[0.5, (0.6**3 + 0.8**3) / 2, None],
        recent_max=[0, 0.8, None],
        recent_mean=[-0.5, 0.1, None],
        page=[0, 0.8, None],
    )


def test_neighbours(warehouse):
    """Readers 1 and 2 opened a. Only reader 1 had also opened x, which is in u's history."""
    found = computed(
        warehouse,
        "features_neighbours",
        examples=EXAMPLES,
        list_profiles=PROFILES.with_columns(day_at=NOON),
        profile_reads=history("x"),
        panel_reads=table(
            "article_id reader_number known_at read_number",
            *[("x", 1, at(hours=1), 5), ("a", 1, at(hours=6), 6), ("a", 2, at(hours=7), 1), ("x", 2, NOON, 2)],
        ),
    )
    alike = 1 / sqrt(1 + 10) / sqrt(6 + 10)
    expect(found, alike_sum=[alike], alike_recent=[alike * exp(-0.5)], alike_mean=[alike / 2], alike_max=[alike])
