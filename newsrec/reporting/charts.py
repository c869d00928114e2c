"""Vega-Lite charts, drawn as inline SVG.

Each is about as wide as a phone. Colours are the page's CSS variables, so one drawing serves light, dark and print.
A row's `role` names its colour, which means the same in every chart: see the top of report.css.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import partial
from math import dist
from typing import Any, TypeAlias

from markupsafe import Markup

from newsrec.reporting.results import Query, Row
from newsrec.reporting.words import number

Spec: TypeAlias = dict[str, Any]

WIDTH, HEIGHT, FONT_SIZE = 360, 250, 12
_TEXT = {"labelColor": "var(--ink)", "titleColor": "var(--muted)", "labelFontSize": FONT_SIZE, "titleFontSize": 11}
_CONFIG = {
    "font": "Arial, Helvetica, Liberation Sans, sans-serif",
    "aria": False,
    "background": None,
    "view": {"stroke": None},
    "axis": _TEXT
    | {"titleFontWeight": 400, "titlePadding": 8, "gridColor": "var(--line)", "domain": False, "ticks": False},
    "axisQuantitative": {"tickCount": 4, "labelPadding": 5, "labelColor": "var(--muted)", "labelFlush": False},
    "text": {"color": "var(--ink)", "fontSize": FONT_SIZE},
    "point": {"filled": True, "size": 70, "opacity": 1},
}
_COLOUR = {"field": "colour", "type": "nominal", "scale": None}
_LABEL_AXIS = {"title": None, "labelLimit": 150, "labelPadding": 8}
# In a scatter, in pixels: the longest name in its key, the least plot that the key leaves, and a point's diameter.
_NAME_WIDTH, _LEAST_PLOT, _POINT = 125, 165, 16


@dataclass(frozen=True)
class Figure:
    """A chart, the finding that it shows, and the query that it is drawn from."""

    title: str
    query: Query
    spec: Spec
    labels: Mapping[str, str]  # of the roles

    @property
    def legend(self) -> dict[str, str]:
        used = {row["role"] for row in self.spec["data"]["values"]}
        return {role: label for role, label in self.labels.items() if role in used} if len(used) > 1 else {}

    @property
    def svg(self) -> Markup:
        import vl_convert

        # Vega escapes every label, so the drawing is safe to inline.
        return Markup(vl_convert.vegalite_to_svg(self.spec, allowed_base_urls=[]))


def _chart(rows: Sequence[Row], layers: list[Spec], height: float, **more: object) -> Spec:
    return {
        "data": {"values": [row | {"colour": f"var(--{row['role']})"} for row in rows]},
        "layer": layers,
        "width": WIDTH,
        "height": height,
        "autosize": {"type": "fit-x", "contains": "padding"},
        "config": _CONFIG,
        **more,
    }


def _scale(field: str, title: str, **scale: object) -> Spec:
    return {"field": field, "type": "quantitative", "title": title, "scale": scale}


def _rows(rows: Sequence[Row], axis: str, *, is_bar: bool, signed: bool = False) -> Spec:
    """A line for each row: its `label`, its `value`, any interval from `low` to `high`, and the figure at the right.

    A label that repeats the one above is left blank.
    """
    labels = [row["label"] for row in rows]
    rows = [
        row | {"text": number(row["value"], signed), "place": f"{i:03}{'' if label == above else label}"}
        for i, (row, label, above) in enumerate(zip(rows, labels, [None, *labels], strict=False))
    ]
    x = _scale("value", axis, zero=is_bar or signed, nice=False, padding=0 if is_bar else 6)
    place = {"y": {"field": "place", "type": "nominal", "axis": _LABEL_AXIS | {"labelExpr": "slice(datum.value, 3)"}}}
    mark = {"type": "bar", "height": 12} if is_bar else {"type": "point"}
    interval = {"x": x | {"field": "low"}, "x2": {"field": "high"}}
    layers: list[Spec] = [
        {"mark": mark, "encoding": place | {"x": x, "color": _COLOUR}},
        {
            "mark": {"type": "text", "align": "left", "x": "width", "dx": 8},
            "encoding": place | {"text": {"field": "text"}},
        },
    ]
    if any(row.get("low") is not None for row in rows):
        colour = {"value": "var(--ink)"} if is_bar else _COLOUR
        rule = {"type": "rule", "strokeWidth": 1 if is_bar else 2}
        layers.append({"mark": rule, "encoding": place | interval | {"color": colour}})
    if signed:
        layers.insert(0, {"mark": {"type": "rule", "color": "var(--muted)"}, "encoding": {"x": {"datum": 0}}})
    return _chart(rows, layers, 22 * len(rows))


bars = partial(_rows, is_bar=True)
dots = partial(_rows, is_bar=False)
gains = partial(_rows, is_bar=False, signed=True)  # with a line at zero


def strips(rows: Sequence[Row], axis: str) -> Spec:
    """A line for each `label`, with a point for the `value` of each of its rows."""
    y = {"field": "label", "type": "nominal", "sort": None, "axis": _LABEL_AXIS | {"grid": True}}
    encoding = {"y": y, "x": _scale("value", axis), "color": _COLOUR}
    return _chart(rows, [{"mark": "point", "encoding": encoding}], 17 * len({row["label"] for row in rows}))


def lines(rows: Sequence[Row], x_axis: str, y_axis: str, *, log_x: bool = False, zero: bool = False) -> Spec:
    """A line of `y` against `x` for each `series`. Rows marked `is_thin` are drawn faintly, behind the rest."""
    places = sorted({row["x"] for row in rows})
    x = _scale("x", x_axis, type="log" if log_x else "linear", zero=False, nice=False, padding=8)
    encoding = {
        "x": x | {"axis": {"values": places, "format": ",d", "labelOverlap": "greedy", "labelSeparation": 4}},
        "y": _scale("y", y_axis, zero=zero),
        "color": _COLOUR,
        "detail": {"field": "series"},
    }
    layers: list[Spec] = [
        {"transform": [{"filter": "datum.is_thin"}], "mark": {"type": "line", "strokeWidth": 0.7, "opacity": 0.45}},
        {"transform": [{"filter": "!datum.is_thin"}], "mark": {"type": "line", "strokeWidth": 2.5}},
        {"transform": [{"filter": "!datum.is_thin"}], "mark": {"type": "point", "size": 35}},
    ]
    return _chart(rows, layers, HEIGHT, encoding=encoding)


def daily_bars(rows: Sequence[Row], axis: str, stacking: Sequence[str], marked: Sequence[date]) -> Spec:
    """A bar for each `day`: its rows' `value`s, with the roles in the order of `stacking`. Marked days get a line."""
    tops: dict[date, float] = {}
    bars = []
    for row in sorted(rows, key=lambda row: stacking.index(row["role"])):
        day, bottom = row["day"], tops.get(row["day"], 0)
        tops[day] = bottom + row["value"]
        place = {"day": f"{day - timedelta(days=1)}T14:00Z", "end": f"{day}T10:00Z"}  # around the day's tick
        bars.append(place | {"role": row["role"], "bottom": bottom, "top": tops[day]})
    x = _days(rows)
    encoding = {"x": x, "x2": {"field": "end"}, "y": _scale("top", axis), "y2": {"field": "bottom"}, "color": _COLOUR}
    layers: list[Spec] = [
        {"mark": "rect", "encoding": encoding},
        {
            "data": {"values": [{"day": str(day)} for day in marked]},
            "mark": {"type": "rule", "color": "var(--ink)", "strokeDash": [3, 3]},
            "encoding": {"x": x},
        },
    ]
    return _chart(bars, layers, 200)


def daily_shares(rows: Sequence[Row], axis: str) -> Spec:
    """A line of `value`, as a percentage, against `day` for each role."""
    encoding = {"x": _days(rows), "y": _scale("value", axis) | {"axis": {"format": ".2~p"}}, "color": _COLOUR}
    layer = {"mark": {"type": "line", "strokeWidth": 2, "strokeJoin": "round"}, "encoding": encoding}
    return _chart([row | {"day": str(row["day"])} for row in rows], [layer], 170)


def _days(rows: Sequence[Row]) -> Spec:
    days = sorted({row["day"] for row in rows})
    ticks = [str(day) for day in days[:: len(days) // 5 + 1]]
    axis = {"values": ticks, "format": "%-d %b", "grid": False, "labelColor": "var(--muted)", "labelPadding": 5}
    return {"field": "day", "type": "temporal", "title": None, "scale": {"type": "utc"}, "axis": axis}


def scatter(rows: Sequence[Row], x_axis: str, y_axis: str) -> Spec:
    """A numbered point for each row's `x` and `y`, and a key at the right with its `label`, the highest first.

    Rows that would overlap share the point of the first, whose `others` are the labels of the rest.
    """
    x_domain, y_domain = _padded([row["x"] for row in rows], 0.1), _padded([row["y"] for row in rows], 0.02)
    points: dict[tuple[float, float], Row] = {}
    for row in rows:
        place = _LEAST_PLOT * _share(row["x"], x_domain), HEIGHT * (1 - _share(row["y"], y_domain))
        if (near := next((taken for taken in points if dist(taken, place) < _POINT), None)) is None:
            points[place] = row | {"others": []}
        else:
            points[near]["others"].append(row["label"])
    drawn = sorted(points.values(), key=lambda row: -row["y"])
    for place_in_key, row in enumerate(drawn, start=1):
        more = f" +{len(row['others'])}" if row["others"] else ""
        row |= {"number": place_in_key, "name": f"{place_in_key} {row['label']}{more}"}
    position = {
        "x": _scale("x", x_axis, domain=x_domain, nice=False, zero=False),
        "y": _scale("y", y_axis, domain=y_domain, nice=False, zero=False),
    }
    ring = {"type": "point", "filled": False, "fill": "var(--page)", "size": (_POINT - 2) ** 2, "strokeWidth": 2}
    key = {"type": "text", "x": "width", "dx": 8, "align": "left", "fontSize": 11, "limit": _NAME_WIDTH}
    layers: list[Spec] = [
        {"mark": ring, "encoding": position | {"stroke": _COLOUR}},
        {"mark": {"type": "text", "fontSize": 10, "dy": 1}, "encoding": position | {"text": {"field": "number"}}},
        {"mark": key | {"y": {"expr": "15 * datum.number - 8"}}, "encoding": {"text": {"field": "name"}}},
    ]
    return _chart(drawn, layers, HEIGHT)


def _padded(values: Sequence[float], least_span: float) -> list[float]:
    """An axis for these values. `least_span` keeps a trifling difference from filling the chart."""
    span = max(values) - min(values)
    margin = max(0.08 * span, (least_span - span) / 2)
    return [min(values) - margin, max(values) + margin]


def _share(value: float, domain: Sequence[float]) -> float:
    return (value - domain[0]) / (domain[1] - domain[0])
