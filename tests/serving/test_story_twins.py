from datetime import datetime, timedelta

import polars as pl
import pytest

import newsrec
from newsrec import pipeline

TITLE = "Harbour bridge reopens after a winter of repairs"
ABSTRACT = "Traffic flowed again on Monday as the city ended the longest closure in the history of its oldest crossing"
BODY = " ".join(f"word{chr(97 + i % 26)}{chr(97 + i // 26)}" for i in range(120))
STANDING = "All that you need to know before the day begins, chosen by our editors and sent to you each morning"


def story(title, hours=0, **columns):
    return {"title": title, "published_at": datetime(2024, 5, 1) + timedelta(hours=hours)} | columns


TWINS = {
    "a title, however it is typed": [story(TITLE), story(f"{TITLE.upper()}!", 100)],
    "a title and its site's name": [
        story("Nurses vote to end their strike"),
        story("Nurses vote to end their strike | Post"),
    ],
    "a short title at one time": [story("Mayor quits"), story("Mayor quits")],
    "a URL": [
        story("Storm nears", url="https://a.example/x-1"),
        story("It hits", 5, url="http://www.a.example/x-1/?utm_source=m"),
    ],
    "an abstract under an edited title": [
        story("Old bridge is open again", abstract=ABSTRACT),
        story("Old bridge opens again", 2, abstract=ABSTRACT),
    ],
    "an edited body under any title": [story("One", body=BODY), story("Another", 300, body=f"Updated. {BODY}")],
    "every local edition": [story("Pensions rise in the spring", abstract="By a tenth")] * 12,
    "one edition of a series": [story("Evening briefing for commuters", 48)] * 2,
}
OTHERS = {
    "the series' other editions": [story("Evening briefing for commuters", 24 * day) for day in (0, 1)],
    "the first two of a series": [story("Morning briefing", 24 * day, abstract=STANDING) for day in (0, 1)],
    "a live blog": [story("War live: the latest news from the front", 24 * day) for day in range(3)],
    "numbers": [story(f"Lotto numbers {day} May", abstract="See whether you have won " * 4) for day in (3, 4)],
    "one title on two events": [
        story("Police: close your doors and windows", abstract=text)
        for text in ("A fire at the docks", "Gas leaks from a farm")
    ],
    "a standing abstract": [
        story(f"Your horoscope today: {sign}", abstract="What the stars hold " * 5)
        for sign in ("Aries", "Leo", "Virgo")
    ],
    "a new title": [story(title, abstract=ABSTRACT[::-1]) for title in ("Crews rush to blaze", "Big fire in town")],
    "parts": [story(f"The long road to the final - part {n}") for n in (1, 2)],
    "a standing URL": [
        story(title, 24 * day, url="https://a.example/today") for day, title in enumerate(("Rain", "Sun", "Snow"))
    ],
    "the home page": [story(title, url="https://a.example/") for title in ("Cats", "Dogs")],
    "no words": [story("?"), story("?"), story(None), story(None)],
}


@pytest.fixture(scope="module")
def scope(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twins")
    rows = [
        row | {"article_id": f"{case}/{n}"} for case, rows in (TWINS | OTHERS).items() for n, row in enumerate(rows)
    ]
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(folder / "stories.parquet")
    newsrec.load(folder / "stories.parquet", db=folder / "site.duckdb")
    with pipeline.opened(folder / "site.duckdb") as (_, opened):
        yield opened


def twins(scope, condition="true"):
    scope.replace("examples", f"select article_id from story_basics where {condition}")
    scope.materialise("story_twins")
    return sorted(scope.rows("select article_id, twin_id from story_twins"))


def test_copies_are_twins_each_way_and_nothing_else_is(scope):
    ids = [[f"{case}/{n}" for n in range(len(rows))] for case, rows in TWINS.items()]
    assert twins(scope) == sorted((a, b) for copies in ids for a in copies for b in copies if a != b)


def test_pretrained_vectors_vouch_for_a_new_title_but_never_decide_alone(scope):
    ids = [f"{case}/{n}" for case in ("a new title", "numbers") for n in (0, 1)]
    scope.replace("embedded_stories", pl.DataFrame({"article_id": ids, "vector": [[0.6, 0.8]] * 4}))
    found = twins(scope, f"article_id in {tuple(ids)}")
    scope.restore("embedded_stories")
    assert found == [("a new title/0", "a new title/1"), ("a new title/1", "a new title/0")]


def test_the_twin_need_not_be_on_offer(scope):
    assert twins(scope, "article_id = 'a URL/1'") == [("a URL/1", "a URL/0")]
