"""The ranking protocol."""

import polars as pl

from newsrec.evaluation.request import Request


def compare_rankers(request: Request) -> pl.DataFrame:
    raise NotImplementedError
