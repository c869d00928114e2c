"""A task is a module, a folder of SQL and a line. This adds one to a copy of the source: a top ten for each week."""

import json
import shutil
import subprocess
import sys

from conftest import ROOT

USE_IT = """
import json, newsrec
from newsrec.simulation import Site
site = Site(readers=30, stories=120, days=35)
newsrec.load([site.stories(), site.events(1500)], simulated=True)
run = newsrec.compare("weekly", models="most_read,random,auto")
print(json.dumps({
    "models": sorted(run.leaderboard["model"]),
    "weekdays": newsrec.sql("select distinct dayname(occurred_at) from predictions").to_series().to_list(),
    "verdicts": newsrec.audit("weekly")["verdict"].unique().to_list(),
    "report": str(newsrec.report("report.html").verdicts[0]),
}))
"""


def edit(source, target, changes):
    text = source.read_text(encoding="utf-8")
    for old, new in changes.items():
        text = text.replace(old, new)
    target.write_text(text, encoding="utf-8")


def test_a_new_task_is_compared_audited_and_reported(tmp_path):
    for folder in ("newsrec", "sql", "reports"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("__pycache__"))
    tasks, sql = tmp_path / "newsrec" / "tasks", tmp_path / "sql" / "tasks"
    (sql / "weekly").mkdir()
    for name in ("lists", "truth", "period", "counts", "reads"):
        edit(sql / "topn" / f"{name}.sql", sql / "weekly" / f"{name}.sql", {"topn": "weekly"})
    edit(tasks / "topn.py", tasks / "weekly.py", {"topn": "weekly", "every=DAY": "every=7 * DAY"})
    registry = tasks / "__init__.py"
    edit(registry, registry, {"rating, topn": "rating, topn, weekly", "next.TASK)": "next.TASK, weekly.TASK)"})

    done = subprocess.run([sys.executable, "-c", USE_IT], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    found = json.loads(done.stdout)
    assert found.pop("report").startswith("Choosing each reader's top ten, remade every week")
    assert found == {"models": ["auto", "most_read", "random"], "weekdays": ["Monday"], "verdicts": ["passes"]}
