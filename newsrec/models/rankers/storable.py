"""The rankers that can be stored in the file. None needs scikit-learn to score, so serving them starts quickly."""

from collections.abc import Callable
from functools import partial

from newsrec.models.rankers.auto import Auto
from newsrec.models.rankers.base import Ranker
from newsrec.models.rankers.rules import MostRead, Random, Rule, SimilarText, Transitions, newest
from newsrec.models.rankers.unpersonalised import Unpersonalised

STORABLE: dict[str, Callable[[], Ranker]] = {
    "random": Random,
    "newest": newest,
    "most_read": MostRead,
    "covisitation": partial(Rule, "covisitation.covisits", needs="readers who opened two stories or more"),
    "interest_trend": partial(Rule, "probability.interest_trend", needs="stories with classes or sections"),
    "transitions": Transitions,
    "similar_text": SimilarText,
    "unpersonalised": Unpersonalised,
    "auto": Auto,
}
