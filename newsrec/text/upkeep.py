"""Keeping languages, stems and vectors in step with the stories.

In a `FileScope` that changes the file. In a run's scope it makes private copies, if the file's do not serve.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import polars as pl

from newsrec.embeddings.upkeep import fit_embedded
from newsrec.text import languages
from newsrec.warehouse.definitions import STORED_PREFIX
from newsrec.warehouse.scope import Scope

_FINGERPRINT = """
    select
        hash(
            bit_xor(hash(t)) filter (article_id in (from training_articles)),
            (select bit_xor(hash(article_id)) from training_articles),
            (select version from view_catalog where view_name = 'article_tfidf')
        )::varchar,
        hash(bit_xor(hash(t)))::varchar
    from article_terms as t
"""
_TEXT_HASHES = """
    select article_id, hash(bit_xor(hash(field, text)), (select language from settings)) as text_hash
    from article_texts group by article_id
"""
_OUT_OF_DATE = f"""
    select article_id from ({_TEXT_HASHES}) as now full join article_languages as seen using (article_id)
    where now.text_hash is distinct from seen.text_hash
"""
_UNSEEN_WORDS = """
    from (select distinct language, word from article_tokens inner join article_languages using (article_id))
    anti join word_stems using (language, word) where language != $1 order by all
"""


def fit_words(scope: Scope, language: str | None = None) -> None:
    """Find the language and stems of the stories that are new or changed, in every field, used or not.

    The languages are detected once. `language` sets them: names separated by commas, `none`, or `auto` to detect anew.
    """
    if language is not None:
        _set_languages(scope, languages.parse(language))
    if not _find_unseen(scope, _OUT_OF_DATE):
        return
    if not _languages(scope):  # detection looks at every story
        _find_unseen(scope, "select article_id from article_texts union select article_id from article_languages")
    with _tokens_of_unseen(scope) as clues:
        if not _languages(scope):
            _set_languages(scope, _detected(scope, clues))
        _store_words(scope, clues)


def extend_words(scope: Scope, stories: str) -> bool:
    """As `fit_words`, when only the stories in this table can have changed. `article_texts` need hold no others.

    Returns False, with nothing done, if they give reason to detect the languages.
    """
    if not _find_unseen(scope, f"from ({_OUT_OF_DATE}) semi join {stories} using (article_id)"):
        return True
    with _tokens_of_unseen(scope) as clues:
        if not _languages(scope) and _detected(scope, clues):
            return False
        _store_words(scope, clues)
    return True


def fit_vectors(scope: Scope) -> None:
    """Bring `story_vectors` into step with the scope's cut and text."""
    fit_words(scope)
    place_stories(scope)
    fit_embedded(scope)


def keep_fitted_text(scope: Scope) -> None:
    """From here on the scope reads the file's fitted text as it is, whatever its own cut. The state must be fresh."""
    fitted = [name for name in scope.views if "training_articles" in {name, *scope.inputs_of(name)}]
    for name in fitted:
        if scope.views[name].definition.is_stored:
            scope.redefine(name, f"from {scope.in_file(STORED_PREFIX + name)}")


def place_stories(scope: Scope, changed: str | None = None) -> None:
    """Give stories their vectors. The SVD is fitted again only if the training stories' terms are not what they were.

    `changed` names a table of the only stories whose terms can have changed, if those are known.
    """
    scope.materialise("article_terms", "training_articles")
    [fingerprint], recorded = scope.rows(_FINGERPRINT), tuple(scope.value("from text_fit").split())
    if fingerprint == recorded:
        return
    from newsrec.text import vectors

    is_fitted = fingerprint[:1] == recorded[:1]
    placed = f"article_id in (select article_id from {changed})" if changed and is_fitted else "true"
    with scope.editing("article_vectors", "term_directions", "text_fit"):
        if changed and is_fitted:
            scope.replace("article_terms", f"from article_terms where {placed}")
        scope.materialise("article_tfidf")
        if not is_fitted:
            scope.execute("delete from term_directions")
            scope.append("term_directions", vectors.term_directions(scope))
        scope.execute(f"delete from article_vectors where {placed}")
        scope.append("article_vectors", vectors.article_vectors(scope))
        scope.execute("update text_fit set fingerprint = $1", " ".join(fingerprint))
        if changed and is_fitted:
            scope.restore("article_terms")


def _find_unseen(scope: Scope, query: str) -> bool:
    scope.materialise("article_texts")
    scope.replace("unseen_stories", query)
    return bool(scope.rows("from unseen_stories limit 1"))


@contextmanager
def _tokens_of_unseen(scope: Scope) -> Iterator[pl.DataFrame]:
    """Inside the block the texts and tokens are those of `unseen_stories`, in every field. Gives their clues."""
    every_field = "select * replace (true as is_used) from article_texts semi join unseen_stories using (article_id)"
    scope.replace("article_texts", every_field)
    scope.replace("article_tokens", "from article_tokens")
    yield scope.frame("from language_clues")
    scope.restore("article_tokens")
    scope.restore("article_texts")


def _store_words(scope: Scope, clues: pl.DataFrame) -> None:
    with scope.editing("article_languages", "word_stems"):
        scope.execute("delete from article_languages where article_id in (from unseen_stories)")
        scope.append("article_languages", languages.assign(scope.frame(_TEXT_HASHES), clues, _languages(scope)))
        for (name,), words in scope.frame(_UNSEEN_WORDS, languages.NO_LANGUAGE).group_by("language"):
            scope.append("word_stems", languages.stems(name, words["word"]))


def _detected(scope: Scope, clues: pl.DataFrame) -> list[str]:
    stories = scope.value("select count(distinct article_id) from article_texts where field != 'source'")
    return languages.detect(clues, stories)


def _languages(scope: Scope) -> list[str]:
    return languages.parse(scope.value("select language from settings"))


def _set_languages(scope: Scope, names: list[str]) -> None:
    scope.configure(language=",".join(names) or None)
