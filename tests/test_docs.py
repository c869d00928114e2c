"""Runs the manual, and follows its links.

Each page starts in a new folder that holds a small simulated site as `newsrec.duckdb`, and a publisher's files. Its
`sh`, `sql` and `python` blocks run there in order. An `sql` block whose first line is `-- NAME.sql` is saved under that
name and must pass as a feature. A `bash` block is not run: it installs things, or needs data that we may not ship.
"""

import re
import shlex
import shutil
from pathlib import Path

import polars as pl
import pytest
from conftest import ROOT
from typer.testing import CliRunner

import newsrec
from newsrec.commands._root import app
from newsrec.simulation import Site
from newsrec.sources.demo_data import mark_as_demo
from newsrec.warehouse.file import open_warehouse

PAGES = {
    page.relative_to(ROOT).as_posix(): page.read_text(encoding="utf-8")
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
}
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNABLE = {"sh", "sql", "python"}


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder, site = tmp_path_factory.mktemp("manual"), Site(readers=20, stories=100, days=8)
    db, stories, events = folder / "newsrec.duckdb", site.stories(), site.events(300)
    newsrec.load([stories, events, site.impressions(200), site.ratings(200)], db=db, simulated=True)
    with open_warehouse(db) as warehouse:
        mark_as_demo(warehouse)
    newsrec.compare("click", db=db, models="most_read,newest")

    (folder / "exports").mkdir()
    stories.write_excel(folder / "stories.xlsx")
    views = events.join(stories, "article_id").select("url", "timestamp", visitor="user_id")
    for (day,), rows in views.group_by(pl.col("timestamp").dt.date().alias("day")):
        rows.write_csv(folder / "exports" / f"{day}.csv")
    return folder


def run_commands(text):
    for line in text.splitlines():
        program, *words = shlex.split(line, comments=True)
        assert program == "newsrec", f"An sh block holds only newsrec commands; use a bash block for: {line}"
        words, target = (words[:-2], words[-1]) if ">" in words else (words, None)
        done = CliRunner().invoke(app, words, catch_exceptions=False)
        assert done.exit_code == 0, f"{line}\n{done.output}"
        if target:
            Path(target).write_text(done.stdout, encoding="utf-8")


def run_sql(text):
    if named := re.match(r"-- (\w+\.sql)\n", text):
        Path(named[1]).write_text(text, encoding="utf-8")
        assert set(newsrec.feature_add(named[1])["verdict"]) == {"passes"}
    else:
        assert newsrec.sql(text).columns


@pytest.mark.parametrize("page", [page for page, text in PAGES.items() if RUNNABLE & dict(BLOCK.findall(text)).keys()])
def test_the_examples_run(page, start, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(start, tmp_path / "work"))
    monkeypatch.delenv("NEWSREC_DB", raising=False)
    runners = {"sh": run_commands, "sql": run_sql, "python": lambda text: exec(text, {})}
    for language, text in BLOCK.findall(PAGES[page]):
        if language in RUNNABLE:
            runners[language](text)


def anchors(text):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", text), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_resolve(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", PAGES[page])):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target.read_text(encoding="utf-8")), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in PAGES["README.md"]] == []


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^python3 .*pytest.*", PAGES["README.md"], re.MULTILINE)
    assert command in (ROOT / ".ci" / "run").read_text(encoding="utf-8")
