"""The demo's report, which has every kind of run, as a file and in Chromium."""

import html
import json
import re
import shutil
from datetime import datetime
from itertools import combinations, pairwise
from math import dist

import polars as pl
import pytest
from typer.testing import CliRunner

import newsrec
from newsrec.commands._root import app
from newsrec.reporting.outline import COMPARISON, STUDIES
from newsrec.reporting.sections import sample_lists
from newsrec.simulation import Site
from newsrec.warehouse.file import open_warehouse

MARKUP = "<img src=x onerror=alert(1)></svg><script>alert(2)</script>&amp;{{7*7}}" + "W" * 80


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return newsrec.demo(folder / "demo.html", db=folder / "demo.duckdb")


@pytest.fixture(scope="module")
def text(demo):
    return demo.path.read_text(encoding="utf-8")


@pytest.fixture
def copy(demo, tmp_path):
    return shutil.copy(demo.path.with_suffix(".duckdb"), tmp_path)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def visit(browser, path, **options):
    """The page, and a list of whatever it should not do: requests, console messages, errors and dialogs."""
    page, trouble = browser.new_page(**options), []
    page.on("request", lambda request: request.url == path.as_uri() or trouble.append(request.url))
    for event in ("console", "pageerror", "dialog"):
        page.on(event, trouble.append)
    page.goto(path.as_uri())
    return page, trouble


def test_the_demo_shows_every_task_and_both_studies_as_simulated(demo, text):
    assert [verdict.task for verdict in demo.verdicts] == ["rating", "click", "topn", "topn", "next"]
    assert str(demo).startswith("SIMULATED")
    assert text.index("Simulated data.") < text.index("<h1>")
    shown = set(re.findall(r"<h3>(.*?)</h3>", text))
    every = {module.TITLE for module in [*COMPARISON, *STUDIES["ratings"][1], *STUDIES["reads"][1]]}
    assert every - shown == {"Whether your own features help"}
    assert text.count('href="#contents"') == text.count("<h3>")
    assert text.count("by their age when the list was made, and not") == 3
    assert len(text.encode()) < 5_000_000


def test_no_reader_id_or_local_path_is_in_the_report(demo, text):
    assert "Reader 1" in text
    assert not re.search(r"\bU\d+\b", text)
    assert str(demo.path.parent) not in text


def test_every_chart_has_sql_that_runs_as_shown(text, copy):
    assert text.count("<figure>") == len(re.findall(r"</svg></div>\s*</div>\s*<details", text)) > 15
    queries = set(re.findall(r'<details class="sql">.*?<code>(.*?)</code>', text, re.DOTALL))
    assert len(queries) > 25
    for query in map(html.unescape, queries):
        result = CliRunner().invoke(app, ["sql", query, "--db", copy, "--format", "json"], catch_exceptions=False)
        assert result.exit_code == 0, query
        assert json.loads(result.stdout), query


def test_a_second_demo_adds_no_rows(copy, tmp_path, monkeypatch):
    first = newsrec.Run(1, "", None, [])
    for slow in ("compare", "study_ratings", "study_reads"):
        monkeypatch.setattr(f"newsrec.jobs.demonstration.{slow}", lambda *args, db: first)
    assert "out of date" not in newsrec.demo(tmp_path / "again.html", db=copy).path.read_text(encoding="utf-8")


@pytest.mark.parametrize("simulated", [False, True])
def test_the_demo_leaves_the_users_data_alone(db, tmp_path, simulated):
    newsrec.load(Site().events(50), db=db, simulated=simulated)
    before = db.read_bytes()
    with pytest.raises(newsrec.NewsrecError, match=r"holds your own data.*--db"):
        newsrec.demo(tmp_path / "demo.html", db=db)
    assert db.read_bytes() == before


def row_counts(db):
    with open_warehouse(db, "read") as warehouse:
        tables = [name for (name,) in warehouse.rows("select table_name from duckdb_tables()")]
        return {name: warehouse.value(f"select count(*) from {name}") for name in tables if name != "view_versions"}


def test_real_data_replaces_the_demo_and_keeps_what_the_user_made(copy, db, tmp_path):
    (tmp_path / "hour.sql").write_text("select example_id, hour(occurred_at) as h from examples")
    (tmp_path / "bots.sql").write_text(
        "select 'crawler' as user_id, null::timestamp as flagged_at, 9 as busiest_day_reads"
    )
    titles = ["Der Bär ist in der Stadt", "Die Stadt und der Bär", "Das ist nicht der Bär"]
    stories = pl.DataFrame({"article_id": ["a", "b", "c"], "title": titles})
    newsrec.experiment_start("trial", ["old=most_read", "new=newest"], db=copy)
    newsrec.recommend(["U1"], db=copy, experiment="trial")
    newsrec.related("N1", db=copy, model="most_read")
    for file in (copy, db):  # the same steps, with and without a demo before them
        newsrec.feature_add(tmp_path / "hour.sql", tasks=["rating"], db=file)
        newsrec.views_override("bots", tmp_path / "bots.sql", db=file)
        newsrec.aliases_add("footy", "football", db=file)
        newsrec.sql("create table mine as select 1 as run_id, 1 as source_id", db=file, write=True)
        notes = newsrec.load([stories, Site(seed=1).events(50)], db=file).notes
        assert any("replaces the demo" in note for note in notes) == (file == copy)
    assert row_counts(copy) == row_counts(db)
    for query in ("from settings", "from bots", "from mine", "from class_aliases order by all"):
        assert newsrec.sql(query, db=copy).equals(newsrec.sql(query, db=db))
    assert "features_hour" in newsrec.views_list(db=copy)["view_name"]


def test_a_dry_run_or_a_failed_load_keeps_the_demo(copy):
    before = row_counts(copy)
    newsrec.load(Site().events(50), db=copy, dry_run=True)
    with pytest.raises(newsrec.NewsrecError):
        newsrec.load([Site().events(50), pl.DataFrame({"nothing": [1]})], db=copy)
    assert row_counts(copy) == before


@pytest.mark.parametrize(("width", "scheme"), [(1200, "light"), (360, "dark")])
def test_the_page_is_quiet_legible_and_fits_the_screen(browser, demo, width, scheme):
    page, trouble = visit(browser, demo.path, viewport={"width": width, "height": 740}, color_scheme=scheme)
    first = page.locator(".verdict").first.bounding_box()
    assert first["y"] + first["height"] < 740
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.links].every(link => document.querySelector(link.hash))")
    assert page.evaluate("[...document.querySelectorAll('main section')].every(part => part.children.length > 2)")
    scales = page.evaluate("[...document.querySelectorAll('svg')].map(svg => svg.getScreenCTM().a)")
    assert min(scales) > 0.88  # so 12-pixel labels stay above 10
    ink = page.evaluate("getComputedStyle(document.body).color")
    assert page.evaluate("getComputedStyle(document.querySelector('.role-mark text')).fill") == ink
    assert trouble == []


def test_no_internal_name_or_bare_zero_reaches_the_reader(browser, demo):
    page, _ = visit(browser, demo.path)
    page.evaluate("document.querySelectorAll('details, pre, code').forEach(part => part.remove())")
    prose = page.locator("body").inner_text() + " ".join(page.locator("svg text").all_text_contents())
    assert "Joint L2" in prose
    assert re.findall(r"\w+_\w+|\b(?:kmeans|lda|als|auto|None|nan)\b|\(s\)|`|\bfor 0(?![\d.]\d| of)", prose) == []


def test_a_group_that_gains_but_scores_badly_is_named_in_the_title(copy, tmp_path, monkeypatch):
    monkeypatch.setattr("newsrec.reporting.charts.Figure.svg", "")
    where = "where task = 'click' and slice = 'story: 1-7 days old'"
    with open_warehouse(copy) as warehouse:
        warehouse.execute(f"update metrics set value = 0.084, low = 0.05, high = 0.12, n = 400 {where}")
        warehouse.execute(f"update metric_differences set value = 0.05, low = 0.02, high = 0.08, n = 400 {where}")
    page = newsrec.report(tmp_path / "groups.html", db=copy, runs=[2]).path.read_text(encoding="utf-8")
    assert "scores worst for stories 1-7 days old: AUC 0.084 on 400 lists, worse than a coin toss</h4>" in page
    assert re.search(r"Stories 1-7 days old</bdi></th><td>400</td><td>0.084</td>\s*<td>a clear gain", page)
    assert "when the list was made" not in page.partition("Stories 1-7")[0]


def test_an_example_list_is_dated_whole_and_explained(browser, demo, copy):
    page, _ = visit(browser, demo.path)
    daily = page.locator("article", has_text="Choosing each reader's daily top ten")
    sample = daily.locator(".sample").last
    day = datetime.strptime(sample.locator("h4").inner_text(), "Reader 3 · %A %d %B %Y, %H:%M UTC")
    assert sample.locator("ol").first.locator("li .reason").count() == 10

    shown = daily.locator("[id$=sample_lists] details code").last.text_content()
    group = newsrec.sql(shown, db=copy)["group_id"][-1]
    reader = newsrec.sql(f"select user_id from predictions where group_id = {group}", db=copy)["user_id"][0]
    reads = newsrec.sql("from first_reads inner join articles using (article_id)", db=copy).filter(user_id=reader)
    before, that_day = reads.filter(pl.col("read_at") < day), reads.filter(pl.col("read_at").dt.date() == day.date())
    usual, opened = sample.locator(".columns > div").all()
    assert f"{len(before)} stories before this list: {before['section'].unique_counts().max()} in" in usual.inner_text()
    assert len(that_day) <= sample_lists.MOST_OPENED
    assert sorted(opened.locator("bdi").all_inner_texts()) == sorted(that_day["title"])


def test_on_a_phone_a_wide_table_says_so_and_keeps_each_heading_over_its_column(browser, demo):
    page, _ = visit(browser, demo.path, viewport={"width": 360, "height": 740})
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    tables = page.evaluate("""[...document.querySelectorAll('.scroll')].map(box => {
        box.scrollLeft = 60;
        const left = row => row.firstElementChild.getBoundingClientRect().left;
        return {
            is_wide: box.scrollWidth > box.clientWidth,
            says_so: getComputedStyle(box, '::before').content.includes('Scroll'),
            slip: left(box.querySelector('thead tr')) - left(box.querySelector('tbody tr:not(.group)')),
        };
    })""")
    assert {(table["is_wide"], table["says_so"], table["slip"]) for table in tables} == {
        (True, True, 0),
        (False, False, 0),
    }


def test_nothing_in_a_scatter_hides_anything_else(browser, demo):
    page, _ = visit(browser, demo.path)
    scatters = page.locator("[id$=tradeoffs] svg").all()
    assert len(scatters) > 3
    boxes = "parts => parts.map(part => part.getBoundingClientRect().toJSON())"
    for svg in scatters:
        points = svg.locator(".mark-symbol path").evaluate_all(boxes)
        names = svg.locator(".role-mark.mark-text").last.locator("text").evaluate_all(boxes)
        assert len(points) == len(names) > 1
        for one, other in combinations(points, 2):
            assert dist((one["x"], one["y"]), (other["x"], other["y"])) >= one["width"]
        assert all(above["bottom"] <= below["top"] for above, below in pairwise(names))
        assert max(point["right"] for point in points) <= min(name["left"] for name in names)


def test_markup_in_users_text_stays_text(browser, copy, tmp_path):
    with open_warehouse(copy) as warehouse:
        for change in [
            "update raw_articles set title = $1",
            "update topic_words set word = $1",
            "update sources set path = replace($1, '/', '')",
            "update runs set notes = [$1]",
            "update study_findings set evidence = $1",
            "update feature_importance set family = $1",
            "update rating_study_statistics set variable = $1",
            "update metrics set slice = 'section: ' || $1 where slice = 'section: sport'",
            "update metrics set model = $1 where model = 'kmeans'",
        ]:
            warehouse.execute(change, MARKUP)
    written = newsrec.report(tmp_path / "markup.html", db=copy)
    page, trouble = visit(browser, written.path, viewport={"width": 360, "height": 740})
    assert page.locator("img, script").count() == 0
    for place in (".lists li", ".topics li", ".notes li", ".findings li", "figure h4", "tbody th", "figure th"):
        assert page.locator(place, has_text=MARKUP).count(), place
    assert page.locator("svg text", has_text="<img src=x").count()
    assert "the data has changed" in page.locator("header").inner_text()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert trouble == []
