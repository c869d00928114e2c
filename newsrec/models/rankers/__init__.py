"""Models for the click and topn tasks. Add one with a file here and a line in RANKERS."""

from collections.abc import Callable
from functools import partial

from newsrec.models.rankers.als import Als
from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Ranker
from newsrec.models.rankers.boosting import Boosting
from newsrec.models.rankers.linear import Linear
from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.rankers.rules import MostRead, Random, Rule, newest
from newsrec.models.rankers.unpersonalised import Unpersonalised
from newsrec.models.reads import READS_MODELS

BASELINE = "most_read"

RANKERS: dict[str, Callable[[], Ranker]] = {
    "random": Random,
    "newest": newest,
    BASELINE: MostRead,
    "covisitation": partial(Rule, "covisitation.covisits", needs="readers who opened two stories or more"),
    "interest_trend": partial(Rule, "probability.interest_trend", needs="stories with classes or sections"),
    "transitions": partial(Rule, "covisitation.transition", needs="readers who opened two stories or more"),
    "als": partial(PerReader, Als),
    **{name: partial(PerReader, model) for name, model in READS_MODELS.items()},
    "linear": Linear,
    "boosting": Boosting,
    "unpersonalised": Unpersonalised,
    "auto": Auto,
}
