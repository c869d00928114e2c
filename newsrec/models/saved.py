"""Checks on the numbers of a stored model, which may be damaged or come from someone else's file."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

LARGEST = 1e60  # sums and products of a few such numbers stay finite


def require(condition: object, what: str) -> None:
    if not condition:
        raise ValueError(f"The stored model's {what} cannot be right.")


def numbers(values: object, *shape: int, low: float = -LARGEST) -> NDArray[np.float64]:
    """`values` as an array of this shape, in which each is a number from `low` to `LARGEST`."""
    array = np.array(values, np.float64)
    require(array.shape == shape and ((array >= low) & (array <= LARGEST)).all(), "numbers")
    return array


def positions(values: Any, length: int) -> NDArray[np.int32]:
    """`values` as a list of places in something of this length."""
    array = numbers(values, len(values), low=0)
    require(((array < length) & (array % 1 == 0)).all(), "positions")
    return array.astype(np.int32)
