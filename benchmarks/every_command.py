"""Every command on each real data set, and a filtered query on each dashboard view of the published copy."""

import time
from pathlib import Path

import duckdb

from benchmarks.timing import ROOT, header, newsrec, row, timed

DASHBOARD_VIEWS = sorted(file.stem for file in (ROOT / "sql" / "dashboards").glob("*.sql"))


def run(data: Path, ebnerd: Path | None, scratch: Path) -> None:
    sets = {name: data / name for name in ("yow", "deskdrop", "nemig")} | ({"ebnerd": ebnerd} if ebnerd else {})
    columns = [_seconds(path, scratch / name) for name, path in sets.items()]
    header("seconds", *sets)
    for work in dict.fromkeys(work for column in columns for work in column):
        row(work, *(column.get(work, "") for column in columns))
    header("work", "seconds")
    row("--help", timed(newsrec("--help")).seconds)
    row("demo", timed(newsrec("demo", "--db", scratch / "demo.duckdb", "-o", scratch / "demo.html")).seconds)


def _seconds(path: Path, stem: Path) -> dict[str, float]:
    db, copy = stem.with_suffix(".duckdb"), stem.with_suffix(".published.duckdb")

    def command(*args: object) -> float:
        return timed(newsrec(*args, "--db", db)).seconds

    found = {"run": command("run", path, "-o", stem.with_suffix(".html"))}
    db.unlink()
    found |= {"load": command("load", path), "load again": command("load", path)}
    with duckdb.connect(db, read_only=True) as con:
        tasks = [task for (task,) in con.execute("select task from task_periods order by 1").fetchall()]
        [(reader,)] = con.execute("select max(user_id) from readers").fetchall()
    found |= {f"compare --task {task}": command("compare", "--task", task) for task in tasks}
    if "topn" in tasks:
        study = "ratings" if "rating" in tasks else "reads"
        found[f"study {study}"] = command("study", study)
    return found | {
        "report": command("report", "-o", stem.with_suffix(".html")),
        "audit": command("audit"),
        "recommend --all, fitting first": command("recommend", "--all", "--format", "csv"),
        "recommend one reader": command("recommend", reader),
        "sql": command("sql", "select count(*) from articles"),
        "views list": command("views", "list"),
        "publish": command("publish", copy),
        "slowest dashboard query": slowest_query(copy, DASHBOARD_VIEWS),
        "forget": command("forget", reader),
    }


def slowest_query(copy: Path, views: list[str]) -> float:
    """Of one query on each view, filtered on the first value of its first column."""
    seconds = []
    with duckdb.connect(copy, read_only=True) as con:
        for view in views:
            column = '"' + con.sql(f"from {view}").columns[0] + '"'
            first = con.execute(f"select {column} from {view} limit 1").fetchall()
            where = f"{column} = ?" if first else f"{column} is not null"
            started = time.perf_counter()
            con.execute(f"from {view} where {where} limit 1000", first[0] if first else []).fetchall()
            seconds.append(time.perf_counter() - started)
    return max(seconds)
