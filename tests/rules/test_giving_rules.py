from datetime import timedelta

import pytest

from newsrec import NewsrecError
from newsrec.rules.options import Rules
from newsrec.sources.exclusions import read_exclusions


def test_options_add_to_a_file_and_win_where_only_one_can_hold(tmp_path):
    file = tmp_path / "rules.toml"
    text = """pin = ["a", 7]\nmax-age = "2d"\nwhere = "x > 1"\nat_least = "2: y = 'a:b'"\nCap = "20%"\n"""
    file.write_text(text, encoding="utf-8-sig", newline="\r\n")
    rules = Rules.of({"rules": file, "pin": "b", "max_age": "3h", "where": "z"})
    assert (rules.pin, rules.where, rules.max_age) == (("a", "7", "b"), ("x > 1", "z"), timedelta(hours=3))
    assert (rules.at_least, rules.cap) == (((2, "y = 'a:b'"),), (0.2, True))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pins = ['a']", "Did you mean 'pin'"),
        ("pin = [a]", "line 1"),
        ("pin = true", "a story's id"),
        ("at_most = 'is_paid'", "a number, a colon and a condition"),
        ("at_most = 3", "must be text"),
        ("at_least = '1.5: x'", "whole number"),
        ("boost = '0: x'", "above 0"),
        ("cap = 0.2", "such as 20%"),
        ("cap = '120%'", "such as 20%"),
        ("max_per_section = '2'", "from 1 to"),
        ("max_age = 48", "with its unit"),
    ],
)
def test_mistakes_are_named_with_their_file(text, message):
    with pytest.raises(NewsrecError, match=f"rules in my.toml .*{message}"):
        Rules.parse(text, "my.toml")


@pytest.mark.parametrize(
    ("text", "for_all", "by_reader"),
    [
        ("a\nb\n", ("a", "b"), []),
        ("Sent\n\nUser ID;Article ID\n u ;a\n;b\n", ("b",), [("u", "a")]),
        ("article_id,title\na,x\n", ("a",), []),
        ("", (), []),
    ],
)
def test_a_file_of_exclusions_may_name_readers(tmp_path, text, for_all, by_reader):
    (tmp_path / "skip.csv").write_text(text)
    rules = Rules.of({"exclude": read_exclusions(tmp_path / "skip.csv")})
    assert (rules.exclude, rules.withheld.rows()) == (for_all, by_reader)
