"""On simulated lists, where the slot's true effect is known."""

import numpy as np
import polars as pl
import pytest
from sklearn.neighbors import KNeighborsClassifier

import newsrec
from benchmarks.slot_logs import SlotLog
from newsrec.models.network import ListNetwork
from newsrec.models.rankers.base import Training
from newsrec.models.rankers.linear import Linear
from newsrec.models.rankers.plugged import Plugged
from newsrec.models.slots import SlotEffects


def examples(seed=0, **truth):
    names = {"impression_id": "group_id", "timestamp": "occurred_at", "position": "slot", "clicked": "label"}
    return SlotLog(**truth).frames(seed)[1].rename(names)


@pytest.mark.parametrize("truth", [{}, {"appeal": 0.8}, {"has_one_click": False}])
def test_the_slots_effect_is_told_from_the_appeal_of_the_stories_put_in_it(truth):
    effects = SlotEffects.fit(examples(fall=1, lists=8000, **truth)).effects
    assert np.polyfit(np.log(range(1, 9)), np.log(effects), 1)[0] == pytest.approx(-1, abs=0.12)


def test_shuffled_lists_and_logs_with_no_slots_are_left_alone():
    assert not any(SlotEffects.fit(examples(seed, lists=500)) for seed in range(10))
    assert SlotEffects.fit(examples(fall=2).with_columns(slot=pl.lit(None, pl.Int32))) is None


def test_a_deeper_slot_is_like_the_last_and_a_list_with_no_slots_is_not_weighted():
    slots = SlotEffects(np.array([1, 2, 3]), np.array([1, 0.25, 0.01]))
    rows = pl.DataFrame({"group_id": [1, 1, 1, 1, 2, 2], "slot": [1, 2, 3, 9, 2, None], "label": [1, 1, 1, 0, 1, 0]})
    assert slots.weighted(rows)["weight"].to_list() == pytest.approx([1, 4, 20, 0.2, 1, 1])


def test_learners_give_the_slot_no_credit():
    rows = examples(fall=1.5, lists=1500).with_columns(pl.col("slot").cast(pl.Float32).alias("own.slot"))
    slots = SlotEffects.fit(rows)
    rows = slots.weighted(rows)
    x, top, low = rows.select("own.slot").to_numpy() / 4, *(rows["slot"].is_in(s).to_numpy() for s in ([1, 2], [7, 8]))
    network = ListNetwork().fit(x, rows["label"], rows["group_id"], rows["slot_effect"].log())
    training = Training(rows, ["own.slot"], None, None, slots)
    rankers = Linear(), Plugged("takes no weights", KNeighborsClassifier(99))
    plugged = (ranker.fit(training).score(rows) for ranker in rankers)
    assert rows["label"].filter(top).mean() > 10 * rows["label"].filter(low).mean()
    for scores in network.predict(x, rows["group_id"]), *plugged:
        assert scores[top].mean() < 2 * scores[low].mean()


@pytest.mark.parametrize(("taste", "advice"), [(1, "Keep the site's own order"), (8, "Use Auto")])
def test_only_real_tastes_win(db, tmp_path, monkeypatch, taste, advice):
    monkeypatch.setattr("newsrec.reporting.charts.Figure.svg", "")
    newsrec.load(SlotLog(fall=1.5, taste=taste, lists=1500).frames(0), db=db, simulated=True)
    run = newsrec.compare("click", db=db, models="most_read,auto")
    assert run.leaderboard.filter(model="site_order")["auc"].item() == pytest.approx(0.5, abs=0.1)
    assert newsrec.report(tmp_path / "report.html", db=db).verdicts[0].use.head == advice
