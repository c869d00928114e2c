import pytest
from rows import insert


def classes_of(warehouse, *spellings):
    rows = [{"user_id": "u", "article_id": "a", "rating": 3, "classes": [spelling]} for spelling in spellings]
    insert(warehouse, "raw_ratings", rows)
    return [name for (name,) in warehouse.rows("select class from rating_classes order by rating_id")]


@pytest.mark.parametrize(
    ("spellings", "name"),
    [
        (["U.S.", "US", "usa", "U. S. A.", "United  States"], "usa"),
        ([" Hip-Hop ", "hip\N{NO-BREAK SPACE}hop", "*hiphop*"], "hip hop"),
        (["CAFÉ", "cafe\N{COMBINING ACUTE ACCENT}"], "café"),
        (["Women's", "women’s"], "womens"),
        (["ＮＨＫ", "NHK"], "nhk"),
        (["Bussiness"], "business"),
    ],
)
def test_spellings_of_one_class_merge(warehouse, spellings, name):
    assert classes_of(warehouse, *spellings) == [name] * len(spellings)


def test_distinct_things_stay_apart(warehouse):
    names = ["c", "c++", "c#", "1.5", "15", "9/11", "911", "r&d", "rd", "år", "ar", "体育", "खेल", "खल", "⚽"]
    assert classes_of(warehouse, *names) == names


def test_blanks_and_bare_punctuation_are_no_class(warehouse):
    assert classes_of(warehouse, "", " ", "--", None, "news") == ["news"]


def test_aliases_chain_and_circles_end(warehouse):
    warehouse.execute("insert into class_aliases values ('U.S.A', 'America'), ('b', 'a'), ('a', 'b'), ('z', 'b')")
    assert classes_of(warehouse, "US", "usa", "a", "b", "z") == ["america", "america", "a", "a", "a"]


def test_a_later_alias_overrides_a_default(warehouse):
    warehouse.execute("insert into class_aliases values ('US', 'us')")
    assert classes_of(warehouse, "Us", "USA") == ["us", "usa"]


def test_a_story_has_its_section_and_each_class_once(warehouse):
    stories = [
        {"article_id": "a", "section": "Sport", "classes": ["sport", "U.S.", "USA"]},
        {"article_id": "b", "section": "News"},
        {"article_id": "c"},
    ]
    insert(warehouse, "raw_articles", stories)
    assert warehouse.rows("from article_classes order by all") == [("a", "sport"), ("a", "usa"), ("b", "news")]
