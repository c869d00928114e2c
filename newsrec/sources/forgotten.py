"""Recognising forgotten readers, of whom the file keeps only a salted hash."""

import secrets
from collections.abc import Iterable
from hashlib import sha256

import polars as pl

from newsrec.warehouse.connection import Connection

PERSON_COLUMN = r"(?i)user|reader|person|visitor|member|author|by$"  # story columns that may hold a reader's id


class Forgotten:
    def __init__(self, db: Connection) -> None:
        rows = db.rows("select salt, id_hash from forgotten_readers")
        self.salt: str = rows[0][0] if rows else secrets.token_hex(16)
        self.hashes: set[str] = {id_hash for _, id_hash in rows}

    def add(self, users: Iterable[str]) -> None:
        self.hashes.update(map(self._hash, users))

    def among(self, ids: pl.Series) -> pl.Series:
        """Whether each id is a forgotten reader's."""
        return ids.is_in(self._found(ids)).fill_null(False)

    def named_in(self, texts: pl.Series) -> pl.Series:
        """Whether each text has a forgotten reader's id, as a cell or as a word."""
        patterns = (r'[^,;\t|"]+', r"[\w.@+-]+", r"\w+")
        parts = pl.concat_list(texts.str.extract_all(pattern) for pattern in patterns)
        words = pl.select(parts.list.eval(pl.element().str.strip_chars())).to_series()
        return words.list.eval(pl.element().is_in(self._found(words.explode()))).list.any().fill_null(False)

    def _found(self, ids: pl.Series) -> list[str]:
        return [id_ for id_ in ids.drop_nulls().unique() if self._hash(id_) in self.hashes] if self.hashes else []

    def _hash(self, user: str) -> str:
        return sha256(f"{self.salt}{user}".encode()).hexdigest()
