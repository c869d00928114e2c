"""WordPress: the posts of its REST API, whose texts are HTML."""

import re

import polars as pl
from selectolax.lexbor import LexborHTMLParser

from newsrec.sources.fields import find_all
from newsrec.sources.formats.table import Table
from newsrec.sources.options import Options
from newsrec.sources.plan import Plan, has_columns, present, require
from newsrec.sources.values import tag_lists, texts

_MARKUP = {"title": "title.rendered", "abstract": "excerpt.rendered", "body": "content.rendered"}
_UTC = {"published_at": "date_gmt", "updated_at": "modified_gmt"}
_LOCAL = {"published_at": "date", "updated_at": "modified"}
_BREAK = re.compile(r"(?i)<(br|/(p|div|li|h\d|td|th|blockquote|figcaption))\b")


def plan(table: Table, options: Options) -> Plan | None:
    if not has_columns(table, "id", "title.rendered"):
        return None
    found = find_all(table.columns, {"article_id": "id", "url": "link"} | _MARKUP | _LOCAL)
    found |= find_all(table.columns, _UTC)
    columns = require(table, "WordPress", found | options.map)
    terms = [] if "classes" in options.map else present(table, ["categories", "tags"])

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        plain_texts = [_without_markup(batch[name]) for name in present(table, _MARKUP.values())]
        times = [texts(batch[name]).str.replace(r"(:\d\d)$", "${1}Z") for name in present(table, _UTC.values())]
        batch = batch.with_columns(*plain_texts, *times)
        if terms:
            batch = batch.with_columns(classes=pl.concat_list(pl.lit(tag_lists(batch[t])).fill_null([]) for t in terms))
        return batch

    columns |= {"classes": "classes"} if terms else {}
    return Plan("wordpress", "stories", table, columns, prepare=prepare, used=tuple(terms))


def _without_markup(values: pl.Series) -> pl.Series:
    return pl.Series(values.name, [html and _text(html) for html in texts(values)], pl.String)


def _text(html: str) -> str:
    page = LexborHTMLParser("<body>" + _BREAK.sub(r"\n\g<0>", html))
    page.strip_tags(["script", "style"])
    return re.sub(r"\s*\n\s*", "\n", page.text()).strip()
