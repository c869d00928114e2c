import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from newsrec.state import refresh_if_stale
from newsrec.warehouse.file import open_warehouse

ROOT = Path(__file__).parent.parent


def skip_unless_in_ci(reason):
    """For something that a developer's machine may lack. In CI a skip would hide that those tests never run."""
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(reason, pytrace=False)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def real_data():
    folder = Path(os.environ.get("NEWSREC_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        skip_unless_in_ci(f"no real data at {folder}; set NEWSREC_DATA")
    return folder.resolve()


@pytest.fixture(scope="session")
def _empty_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("empty") / "empty.duckdb"
    with open_warehouse(path, "create") as warehouse:
        refresh_if_stale(warehouse)
    return path


@pytest.fixture
def db(_empty_file, tmp_path):
    """The path of a new file with the views installed and no rows."""
    return Path(shutil.copy(_empty_file, tmp_path / "newsrec.duckdb"))


@pytest.fixture
def warehouse(db):
    with open_warehouse(db) as opened:
        yield opened


@pytest.fixture
def cli(tmp_path):
    """Runs the command in its own process, in the test's folder."""

    def run(*args, stdin=None):
        command = [sys.executable, str(ROOT / "cli.py"), *map(str, args)]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, text=True, check=False)

    return run
