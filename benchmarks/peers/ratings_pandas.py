# /// script
# dependencies = ["pandas", "pyarrow"]
# ///
"""The ratings paper's cleaning and its published JCP and MCP, in vectorised pandas.

usage: ratings_pandas.py FILE.parquet  (in the YOW layout)

It prints the same checksum as `newsrec sql --format csv` does for CHECKSUM_SQL once the file is loaded.
"""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd

CHECKSUM_SQL = """
    select count(*) as rows, round(avg(ln(jcp)), 6) as log_jcp, round(avg(mcp), 6) as mcp,
        round(avg(relevant + novelty + readability + authority + mouse_seconds + page_seconds), 6) as feedback
    from paper_leaking_features
"""
ALIASES = Path(__file__).parents[2] / "newsrec" / "warehouse" / "defaults" / "class_aliases.csv"
FLOORS = {"relevant": 1, "novelty": 1, "readability": 0, "authority": 0, "TimeOnMouse": 0, "TimeOnPage": 0}


def letters(spelling: str) -> str:
    return re.sub(r"[\W_]+", "", spelling.lower())


def checksum(path: str) -> tuple[int, float, float, float]:
    rows = pd.read_parquet(path, columns=["user_like", "classes", *FLOORS])
    rows = rows[(rows["user_like"] > 0) & rows["classes"].notna()]

    typed = rows["classes"].str.split("|").explode()
    codes, spellings = pd.factorize(typed)
    aliases = dict(pd.read_csv(ALIASES).map(letters).to_numpy())
    classes, _ = pd.factorize(pd.Series([aliases.get(name, name) or None for name in map(letters, spellings)]))
    tokens = pd.DataFrame({"row": typed.index, "token": classes[codes]}).query("token >= 0").drop_duplicates()
    tokens = tokens[tokens.groupby("token")["row"].transform("size") > 1]

    rows = rows.loc[tokens["row"].unique()]
    feedback = rows[list(FLOORS)].fillna(FLOORS).clip(lower=pd.Series(FLOORS), axis=1).astype(float)
    feedback[["TimeOnMouse", "TimeOnPage"]] /= 1000

    tokens["rating"] = rows["user_like"].reindex(tokens["row"]).to_numpy()
    together = tokens.groupby(["token", "rating"])["row"].transform("size")
    by_row = (together / tokens["rating"].map(rows["user_like"].value_counts())).groupby(tokens["row"])
    return len(rows), np.log(by_row.prod()).mean(), by_row.mean().mean(), feedback.sum(axis=1).mean()


if __name__ == "__main__":
    print("rows,log_jcp,mcp,feedback")
    print(*(round(figure, 6) for figure in checksum(sys.argv[1])), sep=",")
