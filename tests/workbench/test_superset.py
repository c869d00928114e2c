"""The shipped dashboard, in a real Superset on loopback. It is slow, so it runs only where `NEWSREC_SUPERSET` names a
virtual environment that has Superset, as in `.ci/run`."""

import json
import os
import secrets
import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path
from zipfile import ZipFile

import polars as pl
import pytest
from planted import DAY, clicking, events, fill, returning

import newsrec
from newsrec.warehouse.file import open_warehouse
from newsrec.workbench.superset import DASHBOARD

VENV = os.environ.get("NEWSREC_SUPERSET")
MARKUP = "<b>bold</b>"
# What each chart that is no table should draw: the place on its axis, the series, and the value.
DRAWN = {
    "Readers each day, by loyalty": "select day, loyalty, readers from audience_days",
    "Reads each day, by the logs that cover it": "select day, logs, sum(reads) from daily_section_trends group by all",
    "Seconds spent on a story, by section": "select section, 'Seconds', mean_seconds from section_engagement",
    "Concentration on a few stories": "select day, kind, concentration from daily_variety where log_change is null",
    "Each reader's variety of sections": "select day, kind, reader_variety from daily_variety where log_change is null",
}


@pytest.mark.parametrize("aggregates_only", [False, True])
def test_the_bundle_points_at_the_copy_and_uses_only_its_columns(db, tmp_path, monkeypatch, aggregates_only):
    monkeypatch.chdir(tmp_path)
    newsrec.publish("bi.duckdb", superset="bi.zip", aggregates_only=aggregates_only, db=db)
    with ZipFile("bi.zip") as bundle:
        files = {name: json.loads(bundle.read(name)) for name in bundle.namelist()}
    assert files["newsrec/databases/newsrec.yaml"]["sqlalchemy_uri"] == f"duckdb:///{tmp_path / 'bi.duckdb'}"
    for chart in DASHBOARD["charts"]:
        columns = {c["column_name"] for c in files[f"newsrec/datasets/newsrec/{chart['table']}.yaml"]["columns"]}
        assert columns > {*chart["params"].get("all_columns", []), *chart["params"].get("groupby", [])}


def test_a_bundle_never_takes_the_place_of_data(db, tmp_path):
    for bundle in (db, tmp_path / "log.csv", tmp_path / "bi.zip"):
        with pytest.raises(newsrec.NewsrecError, match="a file of its own"):
            newsrec.publish(tmp_path / "bi.zip", superset=bundle, db=db)
    assert list(tmp_path.iterdir()) == [db]


@contextmanager
def superset(home, bundle, password):
    """Set up as docs/bi.md says. Gives its address."""
    programs = Path(VENV).absolute() / "bin"
    home.mkdir()
    env = os.environ | {"HOME": str(home), "SUPERSET_HOME": str(home), "SUPERSET_SECRET_KEY": secrets.token_hex()}
    admin = f"--username admin --firstname A --lastname A --email a@example.org --password {password}"
    for command in (
        ["db", "upgrade"],
        ["fab", "create-admin", *admin.split()],
        ["init"],
        ["import-dashboards", "-p", bundle, "-u", "admin"],
    ):
        done = subprocess.run([programs / "superset", *command], env=env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr[-3000:]
    with socket.create_server(("127.0.0.1", 0)) as port:
        serve = [programs / "gunicorn", "--bind", f"fd://{port.fileno()}", "--threads", "4", "--timeout", "300"]
        with subprocess.Popen([*serve, "superset.app:create_app()"], env=env, pass_fds=[port.fileno()]) as server:
            try:
                yield f"http://127.0.0.1:{port.getsockname()[1]}"
            finally:
                server.terminate()


def charts_in(page, address):
    """Open the dashboard, and give the rows that Superset sends for each chart, by its title."""
    responses = []
    page.on("response", listener := lambda response: "/chart/data" in response.url and responses.append(response))
    page.goto(f"{address}/superset/dashboard/1/")
    drawn = "document.querySelectorAll('.slice_container canvas, .slice_container thead').length"
    page.wait_for_function(f"() => {drawn} >= {len(DASHBOARD['charts'])} && !document.querySelector('.loading')")
    page.remove_listener("response", listener)
    listed = page.request.get(f"{address}/api/v1/dashboard/1/charts").json()["result"]
    titles = {chart["id"]: chart["slice_name"] for chart in listed}
    return {
        titles[response.request.post_data_json["form_data"]["slice_id"]]: response.json()["result"][0]["data"]
        for response in responses
    }


def points(rows):
    return {(x, series): value for x, series, value in rows if value is not None}


def check(found, db):
    """Every chart against the working file's own views."""
    for chart in DASHBOARD["charts"]:
        rows = found[chart["title"]]
        assert rows
        if chart["type"] == "table":
            where = " and ".join(chart.get("where", ["true"]))
            expected = newsrec.sql(f"select {', '.join(rows[0])} from {chart['table']} where {where}", db=db)
            ours, theirs = (frame.sort(pl.all()).to_dicts() for frame in (expected, pl.DataFrame(rows)))
            assert theirs == [pytest.approx(row) for row in ours]
        else:
            axis = chart["params"].get("x_axis", "day")
            theirs = ((row[axis], series, value) for row in rows for series, value in row.items() if series != axis)
            expected = newsrec.sql(DRAWN[chart["title"]], db=db).with_columns(pl.col(pl.Date).dt.epoch("ms"))
            assert points(theirs) == pytest.approx(points(expected.rows()))


@pytest.mark.skipif(not VENV, reason="NEWSREC_SUPERSET names no environment with Superset; see .ci/run")
def test_superset_draws_the_copys_numbers_and_then_the_next_copys(db, tmp_path):
    from playwright.sync_api import sync_playwright

    with open_warehouse(db) as warehouse:
        fill(warehouse, returning(pull=0.2, readers=400) | {"raw_impressions": clicking(3)["raw_impressions"]})
        warehouse.execute("update raw_articles set title = $1 || article_id", MARKUP)
        warehouse.execute("""
            update raw_events set read_seconds = row_id % 90;
            update raw_impressions set shown_at = shown_at + interval 20 day;
            insert into runs values (1, 'compare click', '2024-01-01', 1, '{}', 0, '', '{}', '{}', '{}', []);
            insert into metrics values (1, 'click', 'auto', 'all', 'all', 'auc', 0.7, 0.6, 0.8, 9)
        """)
    copy, password = newsrec.publish(tmp_path / "bi.duckdb", superset=tmp_path / "bi.zip", db=db), secrets.token_hex()

    with superset(tmp_path / "superset", tmp_path / "bi.zip", password) as address, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 2400})
        page.set_default_timeout(180_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(f"{address}/login/")
        page.fill("#username", "admin")
        page.fill("#password", password)
        page.keyboard.press("Enter")
        page.wait_for_url("**/welcome/**")

        first = charts_in(page, address)
        check(first, db)
        assert page.get_by_text(MARKUP).count() > 0

        with open_warehouse(db) as warehouse:
            fill(warehouse, {"raw_events": events(["late"], ["1"], pl.Series([30 * DAY]))})
        newsrec.publish(copy, db=db)
        second = charts_in(page, address)
        check(second, db)
        assert len(second["Readers each day, by loyalty"]) == len(first["Readers each day, by loyalty"]) + 1
