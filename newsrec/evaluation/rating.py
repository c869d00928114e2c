"""The rating protocol."""

import polars as pl

from newsrec.evaluation.request import Request


def compare_raters(request: Request) -> pl.DataFrame:
    raise NotImplementedError
