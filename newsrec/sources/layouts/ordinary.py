"""Any table of ratings, events, impressions, stories or readers, known by its column names."""

from dataclasses import replace

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.sources.event_types import USUAL
from newsrec.sources.fields import FIELDS_OF, USUAL_NAMES, find, find_all, plain
from newsrec.sources.formats.table import Table
from newsrec.sources.layouts._kinds import is_list_with_authors, kind_of, lacking
from newsrec.sources.options import Options
from newsrec.sources.personal import is_dropped
from newsrec.sources.plan import Plan, present
from newsrec.sources.values import flags, texts
from newsrec.sources.vector_columns import holds_vectors

_OF_READERS = ("email", "email_address", "plan", "subscription", "first_name", "last_name", "phone")
# A column with one of these names says what happened only if its values do. It may be the kind of story instead.
_VAGUE_TYPES = ("type", "kind", "activity", "verb", "hit_type")
_OTHER_TYPES = r"(?i)^(track|identify|alias)$|impression|scroll|ping|subscri|sent$|shown$|log_?in"


def plan(table: Table, options: Options) -> Plan:
    found = _fields(table, options)
    kind = kind_of(table, found, options)
    if kind == "stories" and "timestamp" in found:
        found.setdefault("published_at", found["timestamp"])
    if kind == "events" and "clicked_at" in found:
        found.setdefault("timestamp", found["clicked_at"])
    columns = {field: column for field, column in found.items() if field in FIELDS_OF[kind]}
    result = Plan("table", kind, table, columns)
    if kind in ("stories", "readers"):
        return result
    if "timestamp" not in columns and "timestamp" not in options.map:
        _check_for_times(table, columns)
    if "timestamp" in columns and "timestamp" not in options.map:
        result = _with_date_and_clock(result)
    if kind == "ratings":
        declared = {"implicit_feedback": options.implicit, "explicit_feedback": options.explicit}
        return replace(result, bundles={name: present(table, names) for name, names in declared.items()})
    if kind == "impressions" and not columns.keys() & {"impression_id", "timestamp"}:
        raise lacking(table, "says which list a story was shown in", "impression_id")
    return _with_call_types(result) if kind == "events" and "event_type" not in options.map else result


def _fields(table: Table, options: Options) -> dict[str, str]:
    chosen = find_all(table.columns, {field: column for field, column in options.map.items() if column})
    taken = set(map(plain, options.columns))
    free = [name for name in table.columns if plain(name) not in taken and not is_dropped(name, options.drop)]
    usual = {field: column for field, names in USUAL_NAMES.items() if (column := find(free, names))}
    if "event_type" in usual and plain(usual.get("clicked", "")) == "label":
        del usual["clicked"]  # an event's label is text
    if "event_type" not in usual and (column := find(free, _VAGUE_TYPES)) and _names_events(table, column, options):
        usual["event_type"] = column
    if "published_at" in usual and flags(table.sample[usual["published_at"]]).count():
        del usual["published_at"]  # it says whether, not when
    if "vector" in usual and not holds_vectors(table.sample[usual["vector"]]):
        del usual["vector"]
    if not usual.keys() & {"user_id", "article_id", "url", "title"} and find(free, _OF_READERS) and find(free, ["id"]):
        usual["user_id"] = find(free, ["id"]) or ""
    found = {field: column for field, column in usual.items() if options.map.get(field) != ""} | chosen
    own_id = find(free, ["id"])
    # In a log, `id` is the row's own. Beside it, a story list's `user_id` is the author.
    is_log = found.keys() & {"user_id", "cookie_id"} and not is_list_with_authors(table, found, own_id)
    if story := found.get("article_id") or (None if is_log else own_id) or found.get("url"):
        found["article_id"] = story
    if options.map.get("article_id") == "":
        found.pop("article_id", None)
    return found if is_log else {field: column for field, column in found.items() if field not in FIELDS_OF["readers"]}


def _names_events(table: Table, column: str, options: Options) -> bool:
    types = texts(table.sample[column])
    known = USUAL.and_also(options.reads, options.strong).classify(types)["is_read"]
    return 2 * int((known | types.str.contains(_OTHER_TYPES)).sum()) > len(types)


def _check_for_times(table: Table, columns: dict[str, str]) -> None:
    """A log read without its times could not be tested on its future, so an unknown time column is not passed over."""
    first = table.sample.head(100)
    for name in (name for name in table.columns if name not in columns.values()):
        text = texts(first[name]).drop_nulls()
        if len(text) and text.str.contains(r"^(\d{1,4}[-/.]\d\d?[-/.]\d{2}|1[0-9]{9}(\d{3}){0,3}$)").all():
            raise NewsrecError(
                f"{table.file} has no column named as a time, but '{name}' looks like one. "
                f"Add --map 'timestamp={name}', or --map timestamp= to load it without times."
            )


def _with_date_and_clock(plan: Plan) -> Plan:
    """Join a `date` and a `time` column. A `time` that has its own date stays as it is."""
    date, clock = find(plan.table.columns, ["date", "event_date"]), plan.columns["timestamp"]
    if date is None or plain(clock) not in ("time", "eventtime"):
        return plan

    def join(batch: pl.DataFrame) -> pl.DataFrame:
        day = texts(batch[date]).str.replace(r"[ T]00:00:00.*", "").str.replace(r"^(\d{4})(\d\d)(\d\d)$", "$1-$2-$3")
        time = texts(batch[clock]).str.replace(r"^1899-12-3[01] ", "")  # Excel's day zero
        joined = pl.when(time.str.contains(r"^\d\d?:")).then(day + " " + time).otherwise(time)
        return batch.with_columns(joined.alias(f"{date} + {clock}"))

    return replace(plan, columns=plan.columns | {"timestamp": f"{date} + {clock}"}, prepare=join, used=(date, clock))


def _with_call_types(plan: Plan) -> Plan:
    """Segment and its like name only a `track` call in `event`. Any other goes by its `type`, such as `page`."""
    name, call = plan.columns.get("event_type"), find(plan.table.columns, ["type"])
    if not name or not call or not texts(plan.table.sample[call]).is_in(["page", "track"]).any():
        return plan

    def prepare(batch: pl.DataFrame) -> pl.DataFrame:
        return plan.prepare(batch).with_columns(texts(batch[name]).fill_null(texts(batch[call])))

    return replace(plan, prepare=prepare)
