"""newsrec and the peers in turn, with accuracy beside each time."""

import io
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.peers.ratings_pandas import CHECKSUM_SQL
from benchmarks.timing import Command, Timing, header, newsrec, row, script, timed


def run(data: Path, ebnerd: Path | None, scratch: Path, repeats: int) -> None:
    db = scratch / "peers.duckdb"
    header("work", "newsrec s", "GB", "result", "peer s", "GB", "result", "speed")

    def race(
        work: str,
        ours: Sequence[Command],
        peer: Command,
        figure: Callable[[str], str],
        pattern: str,
        fresh: bool = True,
    ) -> None:
        """The median of alternating runs. `figure` reads our result from the output, and `pattern` finds the peer's."""
        laps: list[tuple[Timing, Timing]] = []
        for _ in range(repeats):
            if fresh:
                db.unlink(missing_ok=True)
            laps.append((timed(*ours), timed(peer)))
        one, other = (sorted(side, key=lambda lap: lap.seconds)[repeats // 2] for side in zip(*laps, strict=True))
        theirs = " ".join(re.findall(pattern, other.output))
        speed = f"{other.seconds / one.seconds:.2f}x"
        row(work, one.seconds, one.peak_gb, figure(one.output), other.seconds, other.peak_gb, theirs, speed)

    def files_to_result(path: Path, *options: str) -> list[Command]:
        compare = newsrec("compare", "--models", "auto", "--format", "csv", "--db", db, *options)
        return [newsrec("load", path, "--db", db), compare]

    for replay in ("live", "exposure", "frozen") if ebnerd else ():
        ours = files_to_result(ebnerd, "--task", "click", "--replay", replay)
        race(
            f"EB-NeRD demo AUC, {replay}",
            ours,
            script("peers.click_lightgbm", ebnerd, replay),
            _metric("auc"),
            r"auc (\S+)",
        )

    ours = files_to_result(data / "deskdrop", "--task", "topn", "--test-from", "2016-12-01")
    peer = script("peers.topn_als", data / "deskdrop" / "users_interactions.csv.gz")
    race("Deskdrop nDCG@10", ours, peer, _metric("ndcg@10"), r"first: .*ndcg@10 (\S+)")

    workbook = data / "yow" / "yow_userstudy_raw.xls"
    ours = files_to_result(workbook, "--task", "rating")
    race(
        "YOW MSE, four feature sets",
        ours,
        script("peers.rating_lightgbm", workbook),
        _metric("mse"),
        r"LightGBM.*mse (\S+)",
    )

    scores = _random_scores(scratch / "scores.parquet")
    ours = [script("metrics_sql", db, scores)]
    race("Metrics, 70,000 impressions", ours, script("peers.metrics_loop", scores), str.strip, "auc.*", fresh=False)

    ratings = _million_ratings(workbook, scratch / "million.parquet")
    load, query = newsrec("load", ratings, "--db", db), newsrec("sql", CHECKSUM_SQL, "--format", "csv", "--db", db)
    peer, last_line = script("peers.ratings_pandas", ratings), lambda output: output.split()[-1]
    race("Cleaning, JCP and MCP, 1 million rows, with load", [load, query], peer, last_line, r"\n(\d.*)")
    race("The same, once loaded", [query], peer, last_line, r"\n(\d.*)", fresh=False)


def _metric(name: str) -> Callable[[str], str]:
    def figure(output: str) -> str:
        values = pl.read_csv(io.StringIO(output)).filter(metric=name)["value"].sort(descending=True)
        return " ".join(f"{value:.3f}" for value in values)

    return figure


def _random_scores(path: Path) -> Path:
    """Simulated lists of MIND's length, each with a click and a non-click."""
    rng = np.random.default_rng(0)
    group = np.repeat(np.arange(70_000), 2 + rng.negative_binomial(3, 3 / 38, 70_000))
    place = pl.int_range(pl.len()).over("group_id")
    label = ((place == 0) | ((place > 1) & pl.Series(rng.random(len(group)) < 0.015))).cast(pl.Float64)
    rows = pl.DataFrame({"group_id": group}).with_columns(label=label)
    rows.with_columns(score=pl.col("label") + rng.normal(0, 1.5, len(group))).write_parquet(path)
    return path


def _million_ratings(workbook: Path, path: Path) -> Path:
    """YOW a hundred times over, each copy with readers of its own."""
    rows = pl.read_excel(workbook)
    copies = (rows.with_columns(pl.col("user_id") + 100 * n, pl.col("log_id") + 10**5 * n) for n in range(100))
    pl.concat(copies).write_parquet(path)
    return path
