"""Rules made ready for one file: the stories that each is about, and how they shape a batch of lists."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Self

import numpy as np
import polars as pl

from newsrec.errors import NewsrecError
from newsrec.progress import log
from newsrec.rules import picking
from newsrec.rules.conditions import matching
from newsrec.rules.offer import Offer
from newsrec.rules.options import LONGEST_LIST, Rules
from newsrec.warehouse.scope import Scope

TOP = 10  # a minimum is met within this many places, so that a longer list starts with the shorter one
DEEPEST = 4 * LONGEST_LIST  # no list looks further into the queue

_NOT_OUT = "select article_id from story_basics where withdrawn_at <= $1 or published_at > $1"
_IN_LIST = ["group_id", "article_id"]


@dataclass(frozen=True)
class Editor:
    rules: Rules
    k: int
    offer: Offer  # of the first candidates
    shortlist: int  # how many those are
    stories: pl.DataFrame  # `article_id`, `section`, `boost`, and whether it meets `at_least N` or `at_most N`

    @classmethod
    def of(cls, scope: Scope, rules: Rules, k: int, shortlist: int, shown_at: datetime | None = None) -> Self:
        """For lists of `k`. With `shown_at`, they hold only the stories that are out then, whenever they are made."""
        if rules.max_age is not None and not scope.value("select is_temporal from settings"):
            raise NewsrecError("--max-age needs data with times, and this data has none.")
        _check_room(rules, k)
        scope.materialise("story_basics")
        is_about_stories = rules.where or rules.max_per_section or rules.at_least or rules.at_most or rules.boost
        stories = scope.frame(f"select article_id, section from story_basics {'' if is_about_stories else 'limit 0'}")

        def meets(condition: str, option: str) -> pl.Series:
            return stories["article_id"].is_in(matching(scope, condition, option).implode())

        barred = {*rules.exclude, *(scope.frame(_NOT_OUT, shown_at).to_series() if shown_at else ())}
        excluded = barred.union(*(stories["article_id"].filter(~meets(where, "--where")) for where in rules.where))
        boost = pl.lit(1.0)
        for factor, condition in rules.boost:
            boost *= pl.when(meets(condition, "--boost")).then(factor).otherwise(1)
        stories = stories.with_columns(
            boost.alias("boost"),
            *(meets(c.condition, "--at-least").alias(f"at_least {n}") for n, c in enumerate(rules.at_least)),
            *(meets(c.condition, "--at-most").alias(f"at_most {n}") for n, c in enumerate(rules.at_most)),
        )
        offer = Offer(tuple(sorted(excluded)), _pins(scope, rules.pin, barred), rules.max_age)
        return cls(rules, k, offer, shortlist, stories)

    def required_offers(self) -> Iterator[Offer]:
        """The shortlist, and the best stories for each minimum, which may not be on it."""
        yield self.offer
        for n, clause in enumerate(self.rules.at_least):
            yield self._spare(
                ~pl.col(f"at_least {n}"), stories=max(3 * int(clause.number), self.shortlist if self.rules.cap else TOP)
            )

    def wider_offers(self) -> Iterator[Offer]:
        """For a list that its limits have left short: stories that they do not bar."""
        if self.rules.max_per_section:
            yield self._spare(stories=3 * self.rules.max_per_section, by_section=True)
        if self.rules.at_most:
            yield self._spare(pl.any_horizontal(pl.col("^at_most .*$")))

    def deeper_offers(self) -> Iterator[Offer]:
        """For a list that is still short: ever longer stretches of the queue."""
        skip = self.shortlist
        while skip < DEEPEST:
            yield self._spare(skip=skip, stories=skip)
            skip *= 2

    def _spare(
        self, unwanted: pl.Expr | None = None, skip: int = 0, stories: int | None = None, by_section: bool = False
    ) -> Offer:
        more = () if unwanted is None else self.stories.filter(unwanted)["article_id"]
        excluded = (*self.offer.excluded, *more)
        return replace(self.offer, excluded=excluded, pinned=(), skip=skip, stories=stories, by_section=by_section)

    def boosted(self, scored: pl.DataFrame) -> pl.DataFrame:
        """Scored examples with the columns of `stories`. A boost raises a negative score too."""
        score, boost = pl.col("score").cast(pl.Float64), pl.col("boost").fill_null(1)
        joined = scored.join(self.stories, "article_id", "left", maintain_order="left")
        return joined.with_columns(pl.when(score > 0).then(score * boost).otherwise(score / boost))

    def picks(self, ordered: pl.DataFrame, twins: pl.DataFrame, batch: pl.DataFrame) -> pl.DataFrame:
        """The lists, with a `rank` from 1. `ordered` has their candidates, from `boosted`, each list's best first."""
        pins = {story: place for place, story in enumerate(self.offer.pinned)}
        pin = pl.col("article_id").replace_strict(pins, default=None, return_dtype=pl.Int64)
        rows = ordered.sort("group_id", pin, nulls_last=True, maintain_order=True) if pins else ordered
        rows = rows.with_columns(list=pl.col("group_id").rle_id().cast(pl.Int64))
        places = min(self.k, max(TOP, sum(int(clause.number) for clause in self.rules.at_least) + len(pins)))
        minima = [
            picking.Minimum(rows[f"at_least {n}"].to_numpy(), int(clause.number), places)
            for n, clause in enumerate(self.rules.at_least)
        ]
        ranks = picking.ranks(
            rows["list"].to_numpy(),
            self.k,
            rows["article_id"].is_in([*pins]).to_numpy(),
            rows.select(pl.col("score") / pl.col("score").abs().sum().over("list")).to_series().to_numpy(),
            [*self._limits(rows, batch)],
            minima,
            _twin_rows(rows, twins),
        )
        return rows.drop("list").with_columns(rank=ranks).filter(pl.col("rank") > 0).sort("group_id", "rank")

    def _limits(self, rows: pl.DataFrame, batch: pl.DataFrame) -> Iterator[picking.Limit]:
        def limit(room: pl.Expr, *cell: str, where: pl.Expr) -> picking.Limit:
            numbered = rows.select(
                cell=pl.when(where).then(pl.struct(cell)).rank("dense").cast(pl.Int64) - 1, room=room
            )
            rooms = numbered.drop_nulls("cell").unique("cell").sort("cell")["room"].cast(pl.Int64)
            return picking.Limit(numbered["cell"].fill_null(-1).to_numpy(), rooms.to_numpy())

        if most := self.rules.max_per_section:
            yield limit(pl.lit(most), "list", "section", where=pl.col("section").is_not_null())
        for n, clause in enumerate(self.rules.at_most):
            yield limit(pl.lit(clause.number), "list", where=pl.col(f"at_most {n}"))
        if self.rules.cap:
            rooms = batch.group_by("occurred_at").agg(pl.sum("allowance"))
            room = pl.col("occurred_at").replace_strict(rooms["occurred_at"], rooms["allowance"])
            yield limit(room, "occurred_at", "article_id", where=pl.lit(True))

    def with_allowances(self, lists: pl.DataFrame, readers: int | None = None) -> pl.DataFrame:
        """Shares the cap out among each moment's lists, so that it holds however they are cut into batches.

        Where the lists are for only some of the `readers`, as in a test or an arm, they get their share of a cap.
        """
        if not (cap := self.rules.cap):
            return lists
        share = pl.lit(cap.most) if cap.is_share else cap.most / (pl.len() if readers is None else pl.lit(readers))
        most = (share * pl.len() + 1e-9).floor().clip(1).cast(pl.Int64)
        nth = pl.int_range(pl.len())
        return lists.with_columns(allowance=((nth + 1) * most // pl.len() - nth * most // pl.len()).over("occurred_at"))

    def unmet(self, picks: pl.DataFrame) -> dict[str, int]:
        """For each minimum, how many of these lists fall short of it."""
        return {
            str(clause): picks.group_by("group_id")
            .agg(pl.sum(f"at_least {n}"))[:, 1]
            .lt(clause.number)
            .arg_true()
            .len()
            for n, clause in enumerate(self.rules.at_least)
        }


def _check_room(rules: Rules, k: int) -> None:
    if not 1 <= k <= LONGEST_LIST:
        raise NewsrecError(f"-k must be from 1 to {LONGEST_LIST:,}; got {k}.")
    if len(rules.pin) > k:
        raise NewsrecError(f"{len(rules.pin)} stories are pinned, and a list holds only {k}.")
    for clause in rules.at_least:
        if clause.number > k:
            raise NewsrecError(f'--at-least "{clause}" asks for more than the {k} stories that a list holds.')


def _pins(scope: Scope, pins: tuple[str, ...], barred: set[str]) -> tuple[str, ...]:
    if not pins:
        return ()
    known = scope.frame("select article_id from story_basics where list_contains($1, article_id)", [*pins]).to_series()
    for story in pins:
        if story not in known:
            raise NewsrecError(f"The pinned story '{story}' is not in the file. Load a story list that has it.")
        if story in barred:
            log.info("Note: the pinned story %s is left out, as it is excluded, withdrawn or not yet out.", story)
    return tuple(story for story in pins if story not in barred)


def _twin_rows(rows: pl.DataFrame, twins: pl.DataFrame) -> tuple[picking.Numbers, picking.Numbers] | None:
    if twins.is_empty():
        return None
    numbered = rows.select(*_IN_LIST).with_row_index()
    pairs = numbered.join(twins, "article_id").join(numbered, left_on=["group_id", "twin_id"], right_on=_IN_LIST)
    return pairs["index"].to_numpy().astype(np.int64), pairs["index_right"].to_numpy().astype(np.int64)
