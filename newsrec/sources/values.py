"""Ids, numbers, yes or no, and lists, as people write them. A value that cannot be read becomes null."""

import json

import polars as pl

_MISSING = ["", "-", "null", "NULL", "Null", "NaN", "nan", "None", "NA", "N/A", "n/a", "#N/A", "NaT", "<NA>", "\\N"]
_NOBODY = r"(?i)^(\(not set\)|\(?none\)?|null|undefined|unknown|anon(ymous)?|guest|0{8}(-0+){4})$"
_PLACEHOLDER = r"^(-1|0+|false)$"
LARGEST_NUMBER = 1e15  # beyond this, sums of squares no longer fit the models' floats
_FLAGS = dict.fromkeys(["1", "1.0", "1,0", "true", "t", "yes", "y", "x", "clicked", "ja", "wahr", "vrai"], True)
_FLAGS |= dict.fromkeys(["0", "0.0", "0,0", "false", "f", "no", "n", "not clicked", "nein", "falsch", "faux"], False)


class AmbiguousError(Exception):
    """A column can be read in two ways. `index` is a row that shows it."""

    def __init__(self, index: int, advice: str) -> None:
        self.index, self.advice = index, advice


def texts(values: pl.Series) -> pl.Series:
    """Trimmed text, null if blank. Nested values become JSON, and bytes hexadecimal."""
    if values.dtype.is_nested():
        encoded = values.alias("v").to_frame().to_struct().struct.json_encode().str.slice(len('{"v":')).str.head(-1)
        return encoded.replace("null", None).alias(values.name)
    if values.dtype == pl.Binary:
        return values.bin.encode("hex")
    text = (values.dt.to_string() if values.dtype == pl.Duration else values.cast(pl.String)).str.strip_chars()
    return _null_if(text, text == "")


def present(values: pl.Series) -> pl.Series:
    """The values, with null for each way of writing that there is none."""
    if values.dtype.is_float():
        return values.fill_nan(None)
    if values.dtype in (pl.String, pl.Categorical, pl.Enum, pl.Null):
        text = values.cast(pl.String, strict=False).str.strip_chars()
        return _null_if(text, text.is_in(_MISSING))
    return values


def _null_if(values: pl.Series, condition: pl.Series) -> pl.Series:
    return values.set(condition.fill_null(False), None) if condition.any() else values


def ids(values: pl.Series) -> pl.Series:
    """`present` values as text, with every digit. A nested id, or one that a float has rounded, cannot be read."""
    if values.dtype.is_float():
        exact = 2**24 if values.dtype == pl.Float32 else 2**53
        values = _null_if(values, values.abs() > exact)
    text = values if values.dtype == pl.String else texts(values)
    if values.dtype.is_integer() or not text.str.contains(r'[."]').any():
        return text
    return _null_if(text, text.str.contains(r'^-?\d\.\d+[eE]\+?\d\d$|^\{"')).str.replace(r"^(-?\d+)\.0$", "$1")


def somebody(readers: pl.Series, has_cookies: bool) -> pl.Series:
    """The ids, less what tools write for an unknown reader. Where there are cookies too, 0 and -1 are such."""
    return _null_if(readers, readers.str.contains(f"{_NOBODY}|{_PLACEHOLDER}" if has_cookies else _NOBODY))


def numbers(values: pl.Series, separator: str | None = None) -> pl.Series:
    """Floats. The column's own values tell a decimal comma from a thousands separator."""
    if values.dtype.is_numeric() or values.dtype == pl.Boolean:
        result = values.cast(pl.Float64)
    else:
        result = (text := texts(values)).cast(pl.Float64, strict=False)
        if result.null_count() > text.null_count() or separator == ";":
            result = _written_numbers(text, separator)
    return _null_if(result, ~result.is_finite() | (result.abs() > LARGEST_NUMBER))


def _written_numbers(text: pl.Series, separator: str | None) -> pl.Series:
    text = text.str.replace_all(r"[\s'’]", "").str.replace("−", "-")
    has_comma = text.str.contains(r"^[-+]?(\d*,(\d{1,2}|\d{4,})|(0|\d{4,}),\d+|\d+(\.\d{3})+,\d+|\d+(\.\d{3}){2,})$")
    has_point = text.str.contains(r"^[-+]?(\d*\.(\d{1,2}|\d{4,})|(0|\d{4,})\.\d+|\d+(,\d{3})+\.\d+|\d+(,\d{3}){2,})$")
    unsure = text.str.contains(r"^[-+]?\d{1,3}\.\d{3}$" if separator == ";" else r"^[-+]?\d{1,3},\d{3}$")
    if unsure.any() and has_comma.any() == has_point.any():
        advice = "may have decimals or a thousands separator. Save the file without thousands separators"
        raise AmbiguousError(unsure.arg_true()[0], advice)
    is_comma = has_comma | (~has_point & (has_comma.any() or (separator == ";" and not has_point.any())))
    with_comma = text.str.replace_all(r"\.(\d{3})", "$1").str.replace(",", ".")
    plain = pl.when(is_comma).then(with_comma).otherwise(text.str.replace_all(r",(\d{3})", "$1"))
    return pl.select(plain).to_series().cast(pl.Float64, strict=False)


def slots(values: pl.Series) -> pl.Series:
    found = numbers(values)
    return _null_if(found, found != found.round()).cast(pl.Int32, strict=False)


def flags(values: pl.Series) -> pl.Series:
    return texts(values).str.to_lowercase().replace_strict(_FLAGS, default=None, return_dtype=pl.Boolean)


def tag_lists(values: pl.Series) -> pl.Series:
    """Lists of text: as they are, from JSON or Python's notation, or split at the first of | ; , in the column."""
    if values.dtype in (pl.List, pl.Array) and not values.dtype.inner.is_nested():  # type: ignore[attr-defined]
        lists = values.cast(pl.List(pl.String))
    elif (text := texts(values)).str.contains(r"(?s)^\[.*\]$").all():
        lists = pl.Series([item and _bracketed(item) for item in text], dtype=pl.List(pl.String))
    else:
        lists = text.str.split(next((mark for mark in "|;" if text.str.contains(mark, literal=True).any()), ","))
    return lists.list.eval(pl.element().str.strip_chars()).list.filter(pl.element() != "")


def _bracketed(text: str) -> list[str]:
    try:
        return [str(item) for item in json.loads(text) if item is not None]
    except (json.JSONDecodeError, RecursionError):
        return [item.strip(" '\"") for item in text[1:-1].split(",")]
