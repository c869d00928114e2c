"""An output never takes an input's place, and is swapped in whole."""

import os
import subprocess
import sys
from zipfile import ZipFile

import pytest
from conftest import ROOT
from typer.testing import CliRunner

import newsrec
from newsrec import NewsrecError
from newsrec.commands._root import app
from newsrec.warehouse.outputs import replacing

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX links, modes and limits")
LOG = "user_id,article_id,timestamp\nu,a,2024-01-0{} 10:00\n"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    (folder / "new").mkdir()
    (folder / "templates").mkdir()
    for day, name in enumerate(["views.csv", "views.html", "new/shown.csv", "new/more.html"], start=1):
        (folder / name).write_text(LOG.format(day))
    for name in ("ids.csv", "query.sql", "templates/report.html"):
        (folder / name).write_text("select 1")
    for name in ("logs.zip", "new/test.zip"):
        with ZipFile(folder / name, "w") as archive:
            archive.writestr("day/views.csv", LOG.format(5))
    newsrec.load([folder / name for name in ("views.csv", "views.html", "logs.zip")], db=folder / "newsrec.duckdb")
    (folder / "soft.csv").symlink_to(folder / "views.csv")
    (folder / "hard.csv").hardlink_to(folder / "views.csv")
    return folder


@posix
@pytest.mark.parametrize(
    "command",
    [
        *(f"sql query.sql --format csv -o {name}" for name in ("views.csv", "soft.csv", "hard.csv", "logs.zip")),
        *(f"sql query.sql --format csv -o {name}" for name in ("query.sql", "newsrec.duckdb", "newsrec.duckdb.wal")),
        "sql --write from'i*.csv' -o ids.csv",
        "recommend --users ids.csv -o new/../ids.csv",
        "recommend --all --exclude ids.csv -o ids.csv",
        "predict new -o new/shown.csv",
        "predict new/*.zip -o new/test.zip",
        "run new/more.html -o new/more.html",
        "report -o views.html",
        "demo -o views.html",
        "report --templates templates -o templates/report.html",
        "publish views.csv",
    ],
)
def test_an_input_is_left_alone(folder, monkeypatch, command):
    monkeypatch.chdir(folder)
    before = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
    with pytest.raises(NewsrecError, match=r"is an input|has been loaded|database itself"):
        CliRunner().invoke(app, command.split(), catch_exceptions=False)
    assert {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()} == before


def test_the_python_functions_refuse_too(folder):
    with pytest.raises(NewsrecError, match="is an input"):
        newsrec.predict(folder.glob("new/*.zip"), folder / "new/test.zip", db=folder / "newsrec.duckdb")


@posix
@pytest.mark.parametrize("name", ["out.csv", "out.parquet"])
def test_a_full_disk_leaves_yesterdays_file(db, tmp_path, name):
    import resource

    (tmp_path / name).write_text("yesterday")
    done = subprocess.run(
        [sys.executable, "-B", ROOT / "cli.py", "sql", "select hash(range) from range(50000)", "-o", name],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
    )
    assert (done.returncode, f"{name} cannot be written" in done.stderr) == (2, True), done.stderr
    assert (tmp_path / name).read_text() == "yesterday"
    assert {path.name for path in tmp_path.iterdir()} == {db.name, name}


@posix
def test_a_replaced_file_keeps_its_mode_and_its_links(tmp_path):
    (tmp_path / "real.csv").write_text("old")
    (tmp_path / "real.csv").chmod(0o640)
    (tmp_path / "link.csv").symlink_to("real.csv")
    with replacing(tmp_path / "link.csv") as file:
        file.write(b"new")
        file.flush()
        assert (tmp_path / "real.csv").read_text() == "old"
    assert (tmp_path / "link.csv").is_symlink()
    assert ((tmp_path / "real.csv").read_text(), (tmp_path / "real.csv").stat().st_mode & 0o777) == ("new", 0o640)


@posix
def test_stdout_and_pipes_are_written_to(db, tmp_path):
    (tmp_path / "log.txt").write_text("before\n")
    command = [sys.executable, ROOT / "cli.py", "sql", "select 1 as n", "--format", "csv", "-o", "/dev/stdout"]
    with (tmp_path / "log.txt").open("a") as log:
        subprocess.run(command, cwd=tmp_path, stdout=log, check=True)
    assert (tmp_path / "log.txt").read_text() == "before\nn\n1\n"

    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    with replacing(tmp_path / "pipe") as file:
        file.write(b"rows")
    assert os.read(reader, 10) == b"rows"
    os.close(reader)
