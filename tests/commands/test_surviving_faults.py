"""Commands are really killed, interrupted or denied disk space, and the file keeps its earlier content whole."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

import newsrec
from newsrec.simulation import Site

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")
HERE = Path(__file__).parents[1]
OUTCOMES = {"KILL": (-9, ""), "INT": (130, "Interrupted"), "FULL": (2, "File too large")}
COMMANDS = {
    "load": ["load", "more.csv"],
    "compare": ["compare", "--models", "mean"],
    "forget": ["forget", "gone"],
    "publish": ["publish", "copy.duckdb"],
}


@pytest.fixture(scope="module")
def _prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("faults")
    ratings = Site(readers=20, stories=40, days=6).ratings(visits=300)
    ratings[0, "user_id"] = "gone"
    ratings.tail(100).write_csv(folder / "more.csv")
    newsrec.load(ratings.head(200), db=folder / "newsrec.duckdb")
    newsrec.publish(folder / "copy.duckdb", db=folder / "newsrec.duckdb")
    return folder


@pytest.fixture
def folder(_prepared, tmp_path):
    return shutil.copytree(_prepared, tmp_path, dirs_exist_ok=True)


def content(path):
    with duckdb.connect(path) as con:
        tables = [name for (name,) in con.sql("select table_name from duckdb_tables()").fetchall()]
        return {name: con.sql(f"select count(*), bit_xor(hash(t)) from {name} as t").fetchall() for name in tables}


def run_until(folder, fault, pattern, command):
    arguments = [sys.executable, HERE / "dying.py", fault, pattern, *COMMANDS[command]]
    environment = os.environ | {"PYTHONPATH": str(HERE.parent), "PYTHONDONTWRITEBYTECODE": "1"}
    return subprocess.run(arguments, cwd=folder, env=environment, capture_output=True, text=True, check=False)


@pytest.mark.parametrize(
    ("command", "fault", "pattern"),
    [
        ("load", "KILL", "insert into raw_ratings"),
        ("load", "KILL", "update settings"),
        ("load", "INT", "update settings"),
        ("load", "FULL", "update settings"),
        ("compare", "KILL", "insert into runs"),
        ("compare", "INT", "insert into metrics"),
        ("compare", "FULL", "insert into runs"),
        ("forget", "KILL", "swap"),
        ("forget", "INT", "insert into .*raw_ratings"),
        ("forget", "FULL", "insert into .*raw_ratings"),
        ("publish", "KILL", "swap"),
        ("publish", "INT", "attach"),
        ("publish", "FULL", "attach"),
    ],
)
def test_the_earlier_content_stays_whole(folder, command, fault, pattern):
    before = content(folder / "newsrec.duckdb"), (folder / "copy.duckdb").read_bytes()
    result = run_until(folder, fault, pattern, command)
    code, message = OUTCOMES[fault]
    assert (result.returncode, message in result.stderr, "Traceback" in result.stderr) == (code, True, False)
    assert (content(folder / "newsrec.duckdb"), (folder / "copy.duckdb").read_bytes()) == before


def test_forget_removes_the_copy_that_a_killed_run_left(folder):
    run_until(folder, "KILL", "swap", "forget")
    assert len(list(folder.iterdir())) == 5  # with the copy, and an empty spill folder
    newsrec.forget("gone", db=folder / "newsrec.duckdb")
    assert sorted(path.name for path in folder.iterdir()) == ["copy.duckdb", "more.csv", "newsrec.duckdb"]
