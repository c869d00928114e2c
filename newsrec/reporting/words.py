"""Names and numbers as an editor reads them."""

import re
import tomllib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from markupsafe import Markup, escape

_TERMS: dict[str, dict[str, list[str]]] = tomllib.loads(
    Path(__file__).with_name("terms.toml").read_text(encoding="utf-8")
)
MISSING = "–"


@dataclass(frozen=True)
class Term:
    label: str
    meaning: str
    phrase: str  # its name in the middle of a sentence

    @property
    def sentence(self) -> str:
        """A model's meaning, to follow a mention of it."""
        return f"It {self.meaning[0].lower()}{self.meaning[1:]}" if self.meaning else ""

    def __str__(self) -> str:
        return self.label


def term(name: str, group: str) -> Term:
    """A name from a group of terms.toml. An analyst's own model or feature set keeps its name."""
    label, meaning, phrase = [*_TERMS[group].get(name, (name, "")), ""][:3]
    return Term(label, meaning, phrase or label)


def model(name: str) -> Term:
    return term(name, "models")


def metric(name: str) -> Term:
    stem, _, k = name.partition("@")
    found = term(stem, "metrics")
    label = found.label.format(k=k).removesuffix("@")
    return Term(label, found.meaning.format(k=k), label)


def feature(name: str) -> str:
    """A feature's column as words, such as `Reader mean`."""
    return name.replace("_", " ").capitalize()


def in_order(group: str, names: Iterable[str]) -> list[str]:
    """The distinct names in the order of terms.toml, and then any others."""
    places = {name: place for place, name in enumerate(_TERMS[group])}
    return sorted(set(names), key=lambda name: (places.get(name.partition("@")[0], len(places)), len(name), name))


def number(value: float | None, signed: bool = False) -> str:
    """Three decimals for a score, fewer for a large figure, and more where three would show only zeros."""
    if value is None or value != value:
        return MISSING
    size = abs(value)
    decimals = 0 if isinstance(value, int) or size >= 1000 else 1 if size >= 10 else 4 if 0 < size < 0.0005 else 3
    return f"{value:{'+' if signed else ''},.{decimals}f}".replace("-", "−")


def percent(share: float) -> str:
    return f"{share:,.{1 if abs(share) < 0.095 else 0}%}".replace("-", "−")


def count(n: int, noun: str) -> str:
    """Such as `1 story` or `1,200 stories`."""
    plural = noun[:-1] + "ies" if noun.endswith("ry") else noun + ("es" if noun.endswith("s") else "s")
    return f"{n:,} {noun if n == 1 else plural}"


def day(when: date) -> str:
    return f"{when.day} {when:%B %Y}"


def prose(text: str) -> Markup:
    """Text for the page, with anything in `backticks` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def with_labels(text: str) -> str:
    """`text` with labels for the models and feature sets that it names. Any other code in backticks stays.

    A name that is also a plain word, such as `linear`, counts only in backticks or as the subject of a run's note.
    """

    def labelled(found: re.Match[str]) -> str:
        name = found[0].strip("`")
        if name in _TERMS["feature_sets"]:
            return term(name, "feature_sets").label.removeprefix("+ ")
        return model(name).label if name in _TERMS["models"] else found[0]

    return re.sub(r"`[^`]*`|\b(\w+_\w+|als|auto|covisitation|kmeans|lda)\b|^\w+(?= is skipped)", labelled, text)


def listed(names: Sequence[str], most: int = 4) -> str:
    """Such as `a, b and c`, or `a, b and 7 more`."""
    *first, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(first)} and {last}" if first else last
