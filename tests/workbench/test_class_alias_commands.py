import pytest
from rows import insert

import newsrec
from newsrec import NewsrecError
from newsrec.warehouse.file import open_warehouse


def tag(db, *classes):
    with open_warehouse(db) as warehouse:
        insert(warehouse, "raw_articles", [{"article_id": str(i), "classes": [c]} for i, c in enumerate(classes)])


def classes(db):
    return newsrec.sql("select class from article_classes order by article_id", db=db)["class"].to_list()


def test_an_alias_merges_classes_until_it_is_turned_round_or_removed(db):
    tag(db, "Foot-y", "soccer")
    newsrec.aliases_add("footy", "soccer", db=db)
    assert classes(db) == ["soccer", "soccer"]
    newsrec.aliases_add("SOCCER", "footy", db=db)
    assert classes(db) == ["footy", "footy"]
    newsrec.aliases_remove("Soccer!", db=db)
    assert classes(db) == ["foot y", "soccer"]


def test_pointless_changes_are_refused(db):
    with pytest.raises(NewsrecError, match="already one class"):
        newsrec.aliases_add("Sci-Fi", "scifi", db=db)
    with pytest.raises(NewsrecError, match="no letter or digit"):
        newsrec.aliases_add("...", "dots", db=db)
    with pytest.raises(NewsrecError, match="no alias named"):
        newsrec.aliases_remove("nothing", db=db)


def test_suggestions_are_plurals_and_typos_of_commoner_classes(db):
    common = ["galaxy", "harbour", "iran", "euro 2004", "boat"]
    tag(db, *common, *common, "galaxies", "habrour", "iraq", "euro 2008", "boats", "coat")
    assert newsrec.aliases_suggest(db=db).select("alias", "class", "reason").rows() == [
        ("boats", "boat", "plural"),
        ("galaxies", "galaxy", "plural"),
        ("habrour", "harbour", "typo"),
    ]
