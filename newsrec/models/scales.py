"""What `Scaling` learns. A stored model scales its inputs with this alone, without importing scikit-learn."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from newsrec.models.saved import numbers, positions

WIDEST = 4  # standard deviations
# Inputs are rounded to this fraction of a standard deviation, so that a feature's last digit cannot steer a fit.
GRAIN = 64
SMALLEST = 1e-30

Array = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Scales:
    units: Array
    centres: Array
    spreads: Array
    with_gaps: NDArray[np.integer]  # the columns that get a second input

    def applied(self, x: Array) -> Array:
        units, centres, spreads = np.array([self.units, self.centres, self.spreads], np.float32)
        with np.errstate(over="ignore"):
            values = np.arcsinh(x / units)
            values -= centres
            values *= GRAIN / spreads
        np.rint(values, out=values).clip(-WIDEST * GRAIN, WIDEST * GRAIN, out=values)
        values /= GRAIN
        is_gap = np.isnan(values)
        values[is_gap] = 0
        return np.hstack([values, np.float32(2) * is_gap[:, self.with_gaps]])

    @property
    def sources(self) -> NDArray[np.intp]:
        """The number of the column behind each input."""
        return np.r_[np.arange(len(self.units)), self.with_gaps]

    def saved(self) -> dict[str, Any]:
        return {name: values.tolist() for name, values in vars(self).items()}

    @classmethod
    def restored(cls, saved: Mapping[str, Any], columns: int) -> Self:
        """Raises an error unless `saved` is sound for this many columns."""
        units, spreads = numbers([saved["units"], saved["spreads"]], 2, columns, low=SMALLEST)
        return cls(units, numbers(saved["centres"], columns), spreads, positions(saved["with_gaps"], columns))
