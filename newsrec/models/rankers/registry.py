"""Every ranker, by name."""

from collections.abc import Callable
from functools import partial

from newsrec.models.rankers.als import Als
from newsrec.models.rankers.ard import Ard
from newsrec.models.rankers.base import Ranker
from newsrec.models.rankers.boosting import Boosting
from newsrec.models.rankers.entities import Entities
from newsrec.models.rankers.linear import Linear
from newsrec.models.rankers.linucb import LinUcb
from newsrec.models.rankers.logistic_mf import LogisticMf
from newsrec.models.rankers.micro_profiles import MicroProfiles
from newsrec.models.rankers.minhash import MinHash
from newsrec.models.rankers.per_reader import PerReader
from newsrec.models.rankers.plsi import Plsi
from newsrec.models.rankers.storable import STORABLE
from newsrec.models.reads import READS_MODELS
from newsrec.tasks import Task

FEATURE_LEARNERS = ("linear", "boosting")  # these serve any task

RANKERS: dict[str, Callable[[], Ranker]] = {
    **STORABLE,
    "als": partial(PerReader, Als),
    **{name: partial(PerReader, model) for name, model in READS_MODELS.items()},
    "ard": partial(PerReader, Ard),
    "entities": Entities,
    "linucb": LinUcb,
    "plsi": partial(PerReader, Plsi),
    "minhash": partial(PerReader, MinHash),
    "logistic_mf": partial(PerReader, LogisticMf),
    "micro_profiles": MicroProfiles,
    "linear": Linear,
    "boosting": Boosting,
}


def models_of(task: Task) -> list[str]:
    return [name for name in RANKERS if not task.rivals or name in (*task.rivals, *FEATURE_LEARNERS)]
