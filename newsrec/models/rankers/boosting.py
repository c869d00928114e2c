"""scikit-learn's gradient-boosted trees, on the same features as `auto`."""

from sklearn.ensemble import HistGradientBoostingClassifier

from newsrec.models.rankers.plugged import Plugged
from newsrec.models.scaling import Scaling
from newsrec.warehouse.runs import SEED


class Boosting(Plugged):
    is_default = False

    def __init__(self) -> None:
        trees = HistGradientBoostingClassifier(
            max_leaf_nodes=15,
            min_samples_leaf=50,
            l2_regularization=50,
            max_features=0.3,
            early_stopping=False,  # it would hold out rows at random, and so judge on lists that it learnt from
            random_state=SEED,
        )
        super().__init__("boosting", trees, Scaling())
