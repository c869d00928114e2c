"""Keeping languages, stems and vectors in step with the stories: in the file, or privately in a run's scope."""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from newsrec.text import languages
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.scope import Scope

_FINGERPRINT = """
    select concat_ws(' ',
        (select bit_xor(hash(t)) from article_texts as t where is_used),
        (select bit_xor(hash(article_id)) from training_articles),
        (select sum(hash(s)) from stop_words as s),
        (select language from settings),
        (select version from view_catalog where view_name = 'article_tfidf'))
"""
_TEXT_HASHES = """
    select article_id, hash(bit_xor(hash(field, text)), (select language from settings)) as text_hash
    from article_texts group by article_id
"""
_UNSEEN_STORIES = f"from ({_TEXT_HASHES}) anti join article_languages using (article_id, text_hash)"
_UNSEEN_TEXTS = (
    f"select * replace (true as is_used) from article_texts semi join ({_UNSEEN_STORIES}) using (article_id)"
)
_UNSEEN_WORDS = """
    from (select distinct language, word from article_tokens inner join article_languages using (article_id))
    anti join word_stems using (language, word) where language != $1 order by all
"""


def refresh(db: Connection, language: str | None = None) -> None:
    """Bring the file's text tables up to date, inside the caller's transaction and after its settings are stored.

    The languages are detected once. `language` sets them: names separated by commas, `none`, or `auto` to detect anew.
    """
    if language is not None:
        _set_languages(db, languages.parse(language))
    with _shadowed(db, "articles"), _shadowed(db, "training_articles"):  # both scan the logs
        _read_new_stories(db)
        if (fingerprint := db.value(_FINGERPRINT)) != db.value("from text_fit"):
            from newsrec.text.vectors import article_vectors

            db.execute("delete from article_vectors")
            with _shadowed(db, "article_terms"):
                db.append("article_vectors", article_vectors(db))
            db.execute("update text_fit set fingerprint = $1", fingerprint)


def fit_words(scope: Scope, language: str | None = None) -> None:
    """Give a scope its own languages and stems, if `language` is set or the file's are out of date."""
    if language is not None:
        scope.configure(language=",".join(languages.parse(language)) or None)
    if scope.rows(f"{_UNSEEN_STORIES} limit 1"):
        for table in ("settings", "article_languages", "word_stems"):
            scope.replace(table, f"from {table}")
        scope.prepare(["article_texts"])
        _read_new_stories(scope)


def fit_vectors(scope: Scope) -> None:
    """Give a scope its own `article_vectors`, if the file's were fitted on another cut or other text."""
    if (fingerprint := scope.value(_FINGERPRINT)) != scope.value("from text_fit"):
        from newsrec.text.vectors import article_vectors

        fit_words(scope)
        scope.replace("article_vectors", article_vectors(scope))
        scope.replace("text_fit", pl.DataFrame({"fingerprint": [fingerprint]}))


def _read_new_stories(db: Connection) -> None:
    """Find the language and stems of the stories that are new or changed, in every field, used or not."""
    names = languages.parse(db.value("select language from settings"))
    if not names:
        db.execute("delete from article_languages")  # detection looks at every story
    db.execute(f"delete from article_languages where text_hash not in (select text_hash from ({_TEXT_HASHES}))")
    with _shadowed(db, "article_texts", _UNSEEN_TEXTS), _shadowed(db, "article_tokens"):
        clues = db.frame("from language_clues")
        if not names:
            stories = db.value("select count(distinct article_id) from article_texts where field != 'source'")
            names = languages.detect(clues, stories)
            _set_languages(db, names)
        db.execute("delete from article_languages where article_id in (select article_id from article_texts)")
        db.append("article_languages", languages.assign(db.frame(_TEXT_HASHES), clues, names))
        for (language,), words in db.frame(_UNSEEN_WORDS, languages.NO_LANGUAGE).group_by("language"):
            db.append("word_stems", languages.stems(language, words["word"]))


def _set_languages(db: Connection, names: list[str]) -> None:
    db.execute("update settings set language = $1", ",".join(names) or None)


@contextmanager
def _shadowed(db: Connection, view: str, query: str | None = None) -> Iterator[None]:
    """Let a view stand for a query's rows, by default its own, computed once.

    A `Scope` cannot do this here: it is another connection, which does not see the open transaction.
    """
    db.execute(f"create temp table {view} as {query or f'from {view}'}")
    yield
    db.execute(f"drop table temp.{view}")
