"""The rules that keep feature views quick to plan and easy to copy, and that keep tasks apart."""

import re
from pathlib import Path

import pytest
from conftest import ROOT

from newsrec.tasks import TASKS
from newsrec.warehouse.definitions import FEATURE_PREFIX, shipped_definitions, view_files
from newsrec.warehouse.install import installed_views
from newsrec.warehouse.lineage import relations_read, upstream

FAMILIES = [name for name in shipped_definitions() if name.startswith(FEATURE_PREFIX)]


def code(file):
    return re.sub(r"--.*", "", file.read_text(encoding="utf-8"))


@pytest.mark.parametrize("task", TASKS)
def test_no_feature_view_is_more_than_five_views_deep(warehouse, task):
    reads = {name: relations_read(warehouse, d.for_task(task).sql) for name, d in shipped_definitions().items()}
    del reads["stale_inputs"]  # a check on the rows, and no step in making them

    def longest(name):
        return [name, *max((longest(source) for source in reads[name] & reads.keys()), key=len, default=[])]

    assert [chain for name in FAMILIES if len(chain := longest(name)) > 5] == []


def test_every_family_is_guarded_against_stale_state(warehouse):
    views = installed_views(warehouse)
    assert [name for name in FAMILIES for task in TASKS if "stale_inputs" not in upstream(views, name, task)] == []


def test_no_family_needs_to_know_of_folds_eras_or_hashed_ids():
    inner = r"\b(fold|era)\b|hash\([^)]*_id"
    assert [name for name in FAMILIES if re.search(inner, code(view_files()[name]))] == []


def test_every_family_has_a_test_on_its_direct_inputs():
    tests = "".join(file.read_text(encoding="utf-8") for file in Path(__file__).parent.glob("test_*_families.py"))
    assert [name for name in FAMILIES if f'"{name}"' not in tests] == []


@pytest.mark.parametrize("task", TASKS)
def test_only_a_task_tests_its_own_name(task):
    """`rating` and `click` also name a column and kinds of fact, so it is comparisons with a task that are sought."""
    compared = re.compile(rf"""task(\.name)?["'\]]* *(=|==|!=|in|not in) *[(\[]?[^\n]{{0,24}}?["']{task}["']""")
    files = [file for folder in ("newsrec", "sql", "reports") for file in (ROOT / folder).rglob("*.*")]
    own = (ROOT / "sql" / "tasks" / task, ROOT / "sql" / "migrations")
    shared = [f for f in files if f.suffix in (".py", ".sql", ".html") and not any(map(f.is_relative_to, own))]
    assert [file.name for file in shared if compared.search(file.read_text(encoding="utf-8"))] == []


@pytest.mark.parametrize("task", TASKS.values(), ids=TASKS)
def test_a_task_has_all_its_sql(task):
    files = [
        "lists",
        "candidates",
        "truth",
        "period",
        *["counts"] * task.is_ranking,
        *["reads"] * task.ranks_catalogue,
    ]
    assert [file for file in files if task.view(file) not in shipped_definitions()] == []
