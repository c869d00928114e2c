"""`embed`: run a pretrained model on every story, and from then on at each load."""

from pathlib import Path

import polars as pl

from newsrec.embeddings.pretrained import ENTITIES, VECTORS, Purpose
from newsrec.embeddings.results import has_changed, model_in_use, probe, read_new_texts, store_results, unread_texts
from newsrec.embeddings.upkeep import PUBLISHER, fit_embedded, uses_publishers
from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, PathLike
from newsrec.progress import log
from newsrec.state import kept_fresh
from newsrec.warehouse.connection import Connection
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.scope import FileScope

_SUMMARY = """
    select 'vectors' as purpose, coalesce((select model from embedding_basis), 'words') as model, count(*) as stories
    from story_vectors
    union all
    select 'entities', coalesce($1, 'publisher'), count(distinct article_id) from story_entities having count(*) > 0
"""


def embed(
    model: PathLike | None = None,
    *,
    db: PathLike = DEFAULT_DB,
    entities: bool = False,
    tagger: PathLike | None = None,
    remove: bool = False,
) -> pl.DataFrame:
    """Store a pretrained vector for each version of each story. Later loads do so for what they add.

    `model` is a sentence-transformers model's name or folder: by default the one last used, else a multilingual one.
    With `entities`, or a `tagger` to find them with, stories that came without named entities also get those.
    A run that was stopped goes on where it was. `remove` deletes all that models gave, and ends their use.
    Returns a row for the vectors, and one for any entities: whose they are, and how many stories have them.
    """
    if remove and (model or entities or tagger):
        raise NewsrecError("--remove takes no other option.")
    with open_warehouse(db) as warehouse, kept_fresh(warehouse):
        if remove:
            for purpose in (VECTORS, ENTITIES):
                _use_only(warehouse, purpose, None)
        else:
            if uses_publishers(warehouse):
                log.info("Note: the stories came with vectors of their own. Those are used, so no model makes any.")
            else:
                _run(warehouse, VECTORS, model)
            if entities or tagger or model_in_use(warehouse, ENTITIES):
                _run(warehouse, ENTITIES, tagger)
        return warehouse.frame(_SUMMARY, model_in_use(warehouse, ENTITIES))


def embed_new(db: Connection) -> None:
    """After a load is stored, run the models in use on what it added. Nothing that they do can undo the load."""
    if not db.value("select exists (from embeddings) or exists (from pretrained_models)"):
        return
    with kept_fresh(db):
        if not uses_publishers(db):
            if db.value("select exists (from embeddings where starts_with(model, $1))", PUBLISHER):
                log.info("Note: the stories' own vectors are not used, as under half of the newest stories have one.")
            if read_new_texts(db, VECTORS):
                with db.transaction(), FileScope(db) as scope:
                    fit_embedded(scope)
        read_new_texts(db, ENTITIES)


def _run(db: Connection, purpose: Purpose, named: PathLike | None) -> None:
    if not db.value("select exists (from story_contents where text is not null)"):
        raise NewsrecError("No story has any text. Load a list of stories with their titles first.")
    last = "select model from pretrained_models where purpose = $1 order by is_in_use, rowid desc"
    default = purpose.english_model if db.value("select language = 'english' from settings") else purpose.default_model
    model = _model_name(named) if named else db.value(last, purpose.name) or default
    if model != model_in_use(db, purpose) or len(unread_texts(db, purpose, model)):
        run = purpose.load(model)
        with db.transaction():
            if has_changed(db, purpose, model, run):
                log.info("Note: the model %s has changed, so it reads every story again.", model)
                _forget(db, purpose, "model = $2", model)
                db.execute("delete from embedding_basis where model = $1", model)
            if not db.rows("from pretrained_models where purpose = $1 and model = $2", purpose.name, model):
                db.execute("insert into pretrained_models values ($1, $2, false, $3)", purpose.name, model, probe(run))
        store_results(db, purpose, model, run, unread_texts(db, purpose, model))
    _use_only(db, purpose, model)


def _model_name(given: PathLike) -> str:
    """A folder's whole path, so that a load from elsewhere finds it; else the model's whole name on the hub."""
    name, folder = str(given), Path(given).expanduser()
    if folder.is_dir() or isinstance(given, Path) or name.startswith((".", "~")) or name.count("/") > 1:
        return str(folder.resolve())
    return name if "/" in name else f"sentence-transformers/{name}"


def _use_only(db: Connection, purpose: Purpose, model: str | None) -> None:
    with db.transaction(), FileScope(db) as scope:
        _forget(db, purpose, "model is distinct from $2", model)
        db.execute("update pretrained_models set is_in_use = true where purpose = $1", purpose.name)
        fit_embedded(scope)


def _forget(db: Connection, purpose: Purpose, condition: str, model: str | None) -> None:
    chosen = f"from pretrained_models where purpose = $1 and {condition}"
    db.execute(f"delete from {purpose.table} where model in (select model {chosen})", purpose.name, model)
    db.execute(f"delete {chosen}", purpose.name, model)
