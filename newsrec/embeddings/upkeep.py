"""Keeping `embedded_stories` in step with the stories.

In a `FileScope` that changes the file. In a run's scope it makes private copies, if the file's do not serve.
"""

import polars as pl

from newsrec.embeddings.basis import Basis
from newsrec.embeddings.pretrained import VECTORS
from newsrec.embeddings.results import model_in_use, read_new_texts, unread_texts
from newsrec.progress import log
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.scope import FileScope, Scope

PUBLISHER = "publisher:"  # and the dimension: the `model` of a loaded column's vectors
FEWEST_TO_FIT, MOST_TO_FIT = 256, 4096
STORIES_AT_ONCE = 20_000

_HAS_ANY = "select exists (from embeddings) or exists (from embedding_basis)"
_SEES_THE_FUTURE = "select fitted_until >= test_from from embedding_basis, settings"
# The earliest stories, as they come before most cuts and later loads seldom change them.
_TO_FIT_ON = f"""
    select model, content_key, min(available_at) as available_at from chosen_embeddings
    where available_at < (select test_from from settings)
    group by all order by available_at, content_key limit {MOST_TO_FIT}
"""
_DROP_UNLOADED = """
    delete from embeddings
    where starts_with(model, $1) and not exists (from story_contents where vector_key = content_key)
"""
_WITH_VECTORS = "from lent_rows inner join embeddings using (model, content_key) order by content_key"


def fit_embedded(scope: Scope) -> None:
    """Project the vectors that are new. The basis is kept while it serves, so a small load changes no other story."""
    if not scope.value(_HAS_ANY):
        return
    is_private = not isinstance(scope, FileScope)
    has_own_stories = is_private and "raw_articles" in scope.replaced
    if is_private and not has_own_stories and not scope.value(_SEES_THE_FUTURE):
        return
    if has_own_stories:
        _read_own_stories(scope)
    if not is_private:
        scope.execute(_DROP_UNLOADED, PUBLISHER)
    scope.replace("chosen_embeddings", "from chosen_embeddings")
    model, sample = scope.value("select model from chosen_embeddings limit 1"), scope.frame(_TO_FIT_ON)
    sample = sample if len(sample) >= FEWEST_TO_FIT else sample.clear()
    with scope.editing("embedding_basis", "embedded_stories"):
        if is_private or not _serves(scope, model, sample):
            _fit_basis(scope, model, sample)
        _project_new(scope)
    scope.restore("chosen_embeddings")


def uses_publishers(db: Connection) -> bool:
    return bool(db.value("select starts_with(model, $1) from embedding_basis", PUBLISHER))


def shadow_embeddings(db: Connection) -> None:
    """From here on, vectors that this connection adds are not stored in the file."""
    db.execute("create temp table if not exists embeddings as from embeddings")


def _read_own_stories(scope: Scope) -> None:
    """Such as those that come with the impressions of `predict`."""
    model = model_in_use(scope, VECTORS)
    if model and not uses_publishers(scope) and len(unread_texts(scope, VECTORS, model)):
        shadow_embeddings(scope)
        read_new_texts(scope, VECTORS)


def _serves(db: Connection, model: str | None, sample: pl.DataFrame) -> bool:
    """Whether the stored basis is this model's, and knew over half of the stories that a new one would."""
    for stored, keys in db.rows("select model, content_keys from embedding_basis"):
        is_alike = 2 * sample["content_key"].is_in(keys).sum() > len(sample) if keys else sample.is_empty()
        return stored == model and is_alike and not db.value(_SEES_THE_FUTURE)
    return model is None


def _fit_basis(scope: Scope, model: str | None, sample: pl.DataFrame) -> None:
    if model != scope.value("select model from embedding_basis") and isinstance(scope, FileScope):
        log.info("Note: stories' vectors now come from %s.", _describe(model))
        scope.execute("delete from stored_models")  # they learnt from other vectors
    scope.execute("delete from embedding_basis; delete from embedded_stories")
    if model:
        with scope.lend(sample):
            basis = Basis.fit(scope.frame(_WITH_VECTORS)["vector"])
        row = {"model": model, "content_keys": sample["content_key"].to_list(), **vars(basis)}
        types = {"content_keys": pl.List(pl.String), "centre": pl.List(pl.Float32)}
        types["directions"] = pl.List(pl.List(pl.Float32))
        stored = pl.DataFrame([row], schema_overrides=types)
        scope.append("embedding_basis", stored.with_columns(sample.select(fitted_until=pl.max("available_at"))))


def _project_new(db: Connection) -> None:
    key = "article_id, content_key"
    db.execute(f"delete from embedded_stories where ({key}) not in (select {key} from chosen_embeddings)")
    new = db.frame(f"select {key}, model from chosen_embeddings anti join embedded_stories using ({key})")
    for some in new.iter_slices(STORIES_AT_ONCE):
        basis = Basis(*db.rows("select centre, directions from embedding_basis")[0])
        with db.lend(some):
            rows = db.frame(_WITH_VECTORS)
        db.append("embedded_stories", basis.project(rows.drop("model")))


def _describe(model: str | None) -> str:
    return "their own column" if model and model.startswith(PUBLISHER) else model or "their words"
