"""Recognising forgotten readers and their cookies, of which the file keeps only a salted hash."""

import re
import secrets
from collections.abc import Iterable
from hashlib import sha256
from urllib.parse import unquote

import polars as pl

from newsrec.sources.fields import USUAL_NAMES, plain
from newsrec.sources.parsing import Parsed
from newsrec.warehouse.connection import Connection

ERASED = "forgotten"  # stands in a text for a forgotten reader's id

_ID_NAMES = {*USUAL_NAMES["user_id"], *USUAL_NAMES["cookie_id"]}
_PERSON = re.compile(r"(?i)user|reader|person|visitor|member|author|subscriber|customer|profile|e?mail|\buid|by$")
# What may be an id inside a text: an address, a whole value or path segment, or a word.
_PIECES = (r"[\w.+%-]+(?:@|%40|%2540)[\w.-]*\w", r"""[^\s/?&=#;,|"'<>()\[\]{}:]+""", r"\w+")
_LABEL = re.compile(r"""([\w-]+)["']?\s*[=/:]\s*["']?$""")


def holds_readers(column: str) -> bool:
    """Whether a column's name says that its values are readers or cookies."""
    name = plain(column)
    return name in _ID_NAMES or name.endswith(("userid", "readerid", "cookieid", "visitorid"))


def is_telling(id_: str) -> bool:
    """Whether the id could be nothing else. A number or a plain word could also be a story, a year or a section."""
    return "@" in id_ or bool(len(id_) >= 6 and re.search(r"\d", id_) and re.search(r"[^\d-]", id_))


class Forgotten:
    def __init__(self, db: Connection) -> None:
        rows = db.rows("select salt, id_hash from forgotten_readers")
        self.salt: str = rows[0][0] if rows else secrets.token_hex(16)
        self.hashes: set[str] = {id_hash for _, id_hash in rows}
        self._new_cookies: set[str] = set()

    def add(self, ids: Iterable[str]) -> None:
        self.hashes.update(map(self._hash, ids))

    def among(self, ids: pl.Series) -> pl.Series:
        """Whether each id is a forgotten reader's."""
        return ids.is_in(self._found(ids)).fill_null(False)

    def named_in(self, texts: pl.Series) -> pl.Series:
        """Whether each line of a file has a forgotten reader's id, as a cell or as a word."""
        parts = pl.concat_list(texts.str.extract_all(pattern) for pattern in (r'[^,;\t|"]+', *_PIECES))
        words = pl.select(parts.list.eval(pl.element().str.strip_chars())).to_series()
        return words.list.eval(pl.element().is_in(self._found(words.explode()))).list.any().fill_null(False)

    def erased_from(self, text: str, column: str = "") -> str:
        """The text without forgotten ids. One that is not telling goes only where it is labelled as a person."""

        def erased(found: re.Match[str]) -> str:
            id_ = unquote(unquote(found[0]))
            if not self._is_forgotten(id_):
                return found[0]
            label = _LABEL.search(found.string[max(found.start() - 50, 0) : found.start()])
            name = column if found[0] == found.string else label[1] if label else ""
            return ERASED if is_telling(id_) or _PERSON.search(name) else found[0]

        if _PERSON.search(column) and self._is_forgotten(text):
            return ERASED
        for pattern in _PIECES:
            text = re.sub(pattern, erased, text)
        return text

    def taken_out_of(self, parsed: Parsed) -> Parsed:
        """A batch without forgotten readers' rows, and without their ids in those of others."""
        rows, rejected = parsed.rows, parsed.rejected.filter(~self.named_in(parsed.rejected["text"]))
        if "user_id" in rows:
            if "cookie_id" in rows:  # a login shows another of their cookies
                cookies = set(rows["cookie_id"].filter(self.among(rows["user_id"])).drop_nulls())
                self._new_cookies |= {cookie for cookie in cookies if not self._is_forgotten(cookie)}
                self.add(cookies)
                rows = rows.with_columns(rows["cookie_id"].set(self.among(rows["cookie_id"]), None))
            rows = rows.filter(~self.among(rows["user_id"]))
        rows = rows.with_columns(
            self._erased(rows[name]) for name in ("url", "page", "story_page", "on_page") if name in rows
        )
        if "extra" in rows:
            rows = rows.with_columns(extra=pl.DataFrame(map(self._erased, rows["extra"].struct.unnest())).to_struct())
        count = parsed.rows.height - rows.height + parsed.rejected.height - rejected.height
        reasons = pl.Series(parsed.left_out.name, ["a forgotten reader"] * count, pl.String)
        return Parsed(rows, rejected, pl.concat([parsed.left_out, reasons]))

    def store_new_cookies(self, db: Connection) -> None:
        """Keep out the cookies that a load has shown to be forgotten readers'. `load_forgotten` lists them."""
        db.execute("create temp table if not exists load_forgotten (id varchar)")
        if cookies := sorted(self._new_cookies):
            db.append("forgotten_readers", pl.DataFrame({"salt": self.salt, "id_hash": list(map(self._hash, cookies))}))
            db.append("load_forgotten", pl.DataFrame({"id": cookies}))

    def _erased(self, texts: pl.Series) -> pl.Series:
        """The pieces are hashed together first, since few texts have any that is forgotten."""
        distinct = texts.drop_nulls().unique()
        if not _PERSON.search(texts.name):
            distinct = distinct.filter(distinct.str.contains(r"[@/=:%]"))
        changed = {text: self.erased_from(text, texts.name) for text in distinct.filter(self.named_in(distinct))}
        return texts.replace(changed) if changed else texts

    def _found(self, ids: pl.Series) -> list[str]:
        if not self.hashes:
            return []
        return [id_ for id_ in ids.drop_nulls().unique() if self._is_forgotten(id_) or self._is_encoded(id_)]

    def _is_encoded(self, id_: str) -> bool:
        return "%" in id_ and self._is_forgotten(unquote(unquote(id_)))

    def _is_forgotten(self, id_: str) -> bool:
        return self._hash(id_) in self.hashes or ("@" in id_ and self._hash(id_.lower()) in self.hashes)

    def _hash(self, id_: str) -> str:
        return sha256(f"{self.salt}{id_}".encode()).hexdigest()
