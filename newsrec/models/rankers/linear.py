"""scikit-learn's logistic regression, on the same features as `auto`."""

from sklearn.linear_model import LogisticRegression

from newsrec.models.rankers.plugged import Plugged
from newsrec.models.scaling import Scaling


class Linear(Plugged):
    is_default = False

    def __init__(self) -> None:
        super().__init__("linear", LogisticRegression(C=0.01, solver="newton-cholesky"), Scaling())
