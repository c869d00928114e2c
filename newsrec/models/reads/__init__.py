"""The six models of Srinawakoon and Suteeparuk's "Predicting Preferences", each fitted for every reader."""

from collections.abc import Callable

from newsrec.models.reads.base import ReadsData, ReadsModel
from newsrec.models.reads.bayes import NaiveBayes
from newsrec.models.reads.logistic import L1Logistic, L2Joint, Logistic
from newsrec.models.reads.neighbours import Collaborative, KMeans

__all__ = ["READS_MODELS", "ReadsData", "ReadsModel"]

READS_MODELS: dict[str, Callable[[], ReadsModel]] = {
    "naive_bayes": NaiveBayes,
    "logistic": Logistic,
    "l1_logistic": L1Logistic,
    "l2_joint": L2Joint,
    "kmeans": KMeans,
    "collaborative": Collaborative,
}
