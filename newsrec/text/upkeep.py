"""Keeping languages, stems and vectors in step with the stories.

In a `FileScope` that changes the file. In a run's scope it makes private copies, if the file's do not serve.
"""

from newsrec.text import languages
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
_IS_OUT_OF_DATE = f"""
    select count(*) > 0 from ({_TEXT_HASHES}) as now full join article_languages as seen using (article_id)
    where now.text_hash is distinct from seen.text_hash
"""
_UNSEEN_TEXTS = (
    f"select * replace (true as is_used) from article_texts semi join ({_UNSEEN_STORIES}) using (article_id)"
)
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
    scope.materialise("article_texts")
    if not scope.value(_IS_OUT_OF_DATE):
        return
    names = languages.parse(scope.value("select language from settings"))
    with scope.editing("article_languages", "word_stems"):
        if not names:
            scope.execute("delete from article_languages")  # detection looks at every story
        scope.execute(f"delete from article_languages where text_hash not in (select text_hash from ({_TEXT_HASHES}))")
        scope.replace("article_texts", _UNSEEN_TEXTS)
        scope.replace("article_tokens", "from article_tokens")
        clues = scope.frame("from language_clues")
        if not names:
            stories = scope.value("select count(distinct article_id) from article_texts where field != 'source'")
            names = languages.detect(clues, stories)
            _set_languages(scope, names)
        scope.execute("delete from article_languages where article_id in (select article_id from article_texts)")
        scope.append("article_languages", languages.assign(scope.frame(_TEXT_HASHES), clues, names))
        for (name,), words in scope.frame(_UNSEEN_WORDS, languages.NO_LANGUAGE).group_by("language"):
            scope.append("word_stems", languages.stems(name, words["word"]))
        scope.restore("article_tokens")
        scope.restore("article_texts")


def fit_vectors(scope: Scope) -> None:
    """Make `article_vectors` anew, if it was fitted on another cut or other text."""
    scope.materialise("article_texts", "training_articles")
    if scope.value(_FINGERPRINT) != scope.value("from text_fit"):
        from newsrec.text.vectors import article_vectors

        fit_words(scope)
        scope.materialise("article_tfidf")
        with scope.editing("article_vectors", "text_fit"):
            scope.execute("delete from article_vectors")
            scope.append("article_vectors", article_vectors(scope))
            scope.execute("update text_fit set fingerprint = $1", scope.value(_FINGERPRINT))


def _set_languages(scope: Scope, names: list[str]) -> None:
    scope.configure(language=",".join(names) or None)
