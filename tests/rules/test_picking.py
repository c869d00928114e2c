"""The picker fills many lists at once. The oracle fills one list with a plain loop."""

from collections import Counter

import numpy as np
import pytest

from newsrec.rules.picking import Limit, Minimum, ranks

LISTS, SIZE, K = 30, 12, 5
LIST_OF = np.arange(LISTS).repeat(SIZE)


def one_by_one(rows, section, is_paid, is_local, twin_of, is_pinned):
    """At most 2 of a section, at most 1 paid, at least 2 local, no twins."""
    chosen = []
    while len(chosen) < K:
        allowed = [
            row
            for row in rows
            if row not in chosen
            and twin_of[row] not in chosen
            and (
                is_pinned[row]
                or ((section[chosen] == section[row]).sum() < 2 and not (is_paid[row] and is_paid[chosen].any()))
            )
        ]
        if 2 - is_local[chosen].sum() >= K - len(chosen):
            allowed = [row for row in allowed if is_local[row] or is_pinned[row]] or allowed
        if not allowed:
            break
        chosen.append(allowed[0])
    return chosen


@pytest.mark.parametrize("seed", range(5))
def test_it_picks_as_a_loop_over_each_list_would(seed):
    rng, rows = np.random.default_rng(seed), np.arange(LISTS * SIZE)
    section, (is_paid, is_local) = rng.integers(0, 3, len(rows)), rng.random((2, len(rows))) < [[0.4], [0.2]]
    is_pinned, twin_of = (rows % SIZE == 0) & (LIST_OF % 2 == 0), np.where(rows % SIZE < 4, rows ^ 1, -1)
    limits = [
        Limit(3 * LIST_OF + section, np.full(3 * LISTS, 2)),
        Limit(np.where(is_paid, LIST_OF, -1), np.full(LISTS, 1)),
    ]
    twins = rows[twin_of >= 0], twin_of[twin_of >= 0]
    placed = ranks(LIST_OF, K, is_pinned, rng.random(len(rows)), limits, [Minimum(is_local, 2, K)], twins)
    for own in rows.reshape(LISTS, SIZE):
        picked = sorted(own[placed[own] > 0], key=placed.__getitem__)
        assert picked == one_by_one(own, section, is_paid, is_local, twin_of, is_pinned)


def test_a_story_with_little_room_goes_to_the_lists_that_want_it_most():
    story, priority = np.tile(np.arange(SIZE), LISTS), LIST_OF.astype(float)
    placed = ranks(LIST_OF, 2, np.zeros(len(story), bool), priority, [Limit(story, np.full(SIZE, 6))])
    assert Counter(story[placed > 0].tolist()) == dict.fromkeys(range(10), 6)
    assert LIST_OF[(placed > 0) & (story == 0)].tolist() == [24, 25, 26, 27, 28, 29]
    assert set(Counter(LIST_OF[placed > 0].tolist()).values()) == {2}
