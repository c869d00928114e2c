"""Storing a model's results for the texts that it has not read, a few at a time so that a killed run can go on."""

import json
import time

import numpy as np
import polars as pl

from newsrec.embeddings.pretrained import Model, Purpose
from newsrec.errors import NewsrecError
from newsrec.progress import log
from newsrec.warehouse.connection import Connection

TEXTS_AT_ONCE = 256
SECONDS_BETWEEN_NOTES = 10
_PROBE = "Ada Lovelace wrote from London about the Analytical Engine."


def model_in_use(db: Connection, purpose: Purpose) -> str | None:
    return db.value("select model from pretrained_models where purpose = $1 and is_in_use", purpose.name)


def unread_texts(db: Connection, purpose: Purpose, model: str) -> pl.DataFrame:
    """In order of length, as a batch takes as long as its longest text."""
    query = f"""
        select distinct text_key as content_key, text from story_contents
        where text is not null and {purpose.wanted}
            and text_key not in (select content_key from {purpose.table} where model = $1)
        order by length(text), text
    """
    return db.frame(query, model)


def probe(run: Model) -> str:
    return json.dumps(run([_PROBE])[0].to_list())


def has_changed(db: Connection, purpose: Purpose, model: str, run: Model) -> bool:
    """Whether the stored results under this name came from another model, and so cannot stand beside new ones."""
    stored = db.value("select probe from pretrained_models where purpose = $1 and model = $2", purpose.name, model)
    if stored is None:
        return False
    before, now = (np.array(json.loads(text)) for text in (stored, probe(run)))
    if before.shape == now.shape and before.dtype == now.dtype == float:  # machines differ in the last digits
        return bool(np.linalg.norm(before - now) > 0.01 * np.linalg.norm(before))
    return not np.array_equal(before, now)


def store_results(db: Connection, purpose: Purpose, model: str, run: Model, texts: pl.DataFrame) -> None:
    started = noted = time.perf_counter()
    done = 0
    for some in texts.iter_slices(TEXTS_AT_ONCE):
        results = run(some["text"].to_list()).alias(purpose.column)
        db.append(purpose.table, some.select("content_key", results, model=pl.lit(model)))
        done, now = done + len(some), time.perf_counter()
        if now - noted > SECONDS_BETWEEN_NOTES or done == len(texts):
            progress = f"{done:,} of {len(texts):,} texts, {done / (now - started):,.0f} a second"
            log.info("%s: %s.", purpose.name.capitalize(), progress)
            noted = now


def read_new_texts(db: Connection, purpose: Purpose) -> bool:
    """Run any model in use on the texts that are new, and say whether there were any. A failure is only a warning."""
    if not (model := model_in_use(db, purpose)) or (texts := unread_texts(db, purpose, model)).is_empty():
        return False
    try:
        run = purpose.load(model)
        if has_changed(db, purpose, model, run):
            raise NewsrecError(f"The model {model} is not the one that read the other stories.")
        store_results(db, purpose, model, run, texts)
    except NewsrecError as error:
        log.warning("New stories have no %s until `newsrec embed` runs. %s", purpose.name, error)
    return True
