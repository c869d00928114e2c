"""Which languages the stories are in, judged by their stop words."""

import polars as pl
import Stemmer

from newsrec.errors import check_names
from newsrec.names import choices

NO_LANGUAGE = "none"  # no stop words and no stemming
SMALLEST_SHARE = 0.03  # of the stories, for a language to count as one of the collection's

_CODES = {
    "da": "danish",
    "de": "german",
    "en": "english",
    "es": "spanish",
    "fi": "finnish",
    "fr": "french",
    "it": "italian",
    "nl": "dutch",
    "no": "norwegian",
    "pl": "polish",
    "pt": "portuguese",
    "ru": "russian",
    "sv": "swedish",
    "tr": "turkish",
}


def parse(language: str | None) -> list[str]:
    """The languages in a setting such as `english,portuguese` or `da`. Empty if they are yet to be detected."""
    names = list(dict.fromkeys(_CODES.get(name, name) for name in choices(language) if name != "auto"))
    check_names("language", names, [*Stemmer.algorithms(), NO_LANGUAGE])
    return names


def detect(clues: pl.DataFrame, stories: int) -> list[str]:
    """The collection's languages, commonest first, from rows of `language_clues`.

    A story votes for a language if it has two or more of its stop words, and fewer of any other's.
    """
    best = clues.filter(pl.col("clues") == pl.col("clues").max().over("article_id"))
    votes = best.filter(pl.col("clues") >= 2, pl.col("article_id").is_unique()).group_by("language").len()
    common = votes.filter(pl.col("len") >= SMALLEST_SHARE * stories, pl.col("language").is_in(Stemmer.algorithms()))
    return common.sort("len", "language", descending=[True, False])["language"].to_list()


def assign(stories: pl.DataFrame, clues: pl.DataFrame, languages: list[str]) -> pl.DataFrame:
    """Give each story the one of `languages` that it has most stop words of. The earlier language wins a tie."""
    ranked = clues.filter(pl.col("language").is_in(languages)).sort(
        -pl.col("clues"), pl.col("language").cast(pl.Enum(languages))
    )
    chosen = ranked.unique("article_id", keep="first").select("article_id", "language")
    first = pl.lit(languages[0] if languages else None, pl.String)
    return stories.join(chosen, "article_id", "left").with_columns(pl.col("language").fill_null(first))


def stems(language: str, words: pl.Series) -> pl.DataFrame:
    """Rows for `word_stems`."""
    stemmed = Stemmer.Stemmer(language, maxCacheSize=0).stemWords(words.to_list())
    return pl.DataFrame({"language": language, "word": words, "stem": stemmed})
