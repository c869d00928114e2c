"""Loaded text cannot steer a terminal, and reaches a pipe unchanged."""

import json
import os
import re
import subprocess
import sys

import pytest
from conftest import ROOT

from newsrec.progress import log

TEXT = "é新\x1b]0;title\x07\x9b2J\x08"
QUERY = f"select '{TEXT}' as \"a\x1b[2J\""
CONTROL = re.compile(r"[\x1b\x07\x9b\x08]")


def on_a_terminal(db, *arguments):
    ours, theirs = pytest.importorskip("pty").openpty()
    subprocess.run([sys.executable, ROOT / "cli.py", *arguments, "--db", db], stdout=theirs, stderr=theirs, check=False)
    shown = os.read(ours, 10_000).decode()
    os.close(ours)
    os.close(theirs)
    return shown


@pytest.mark.parametrize(
    "arguments", [[QUERY], [QUERY, "--format", "csv"], [QUERY, "--format", "csv", "-o", "/dev/stdout"]]
)
def test_rows_are_spelled_out_on_a_terminal(db, arguments):
    shown = on_a_terminal(db, "sql", *arguments)
    assert r"é新\x1b]0;title\x07\x9b2J\x08" in shown
    assert not CONTROL.search(shown)


def test_json_on_a_terminal_keeps_its_values(db):
    shown = on_a_terminal(db, "sql", QUERY, "--format", "json")
    assert json.loads(shown) == [{"a\x1b[2J": TEXT}]
    assert not CONTROL.search(shown)


def test_errors_and_notes_are_spelled_out(db, cli, caplog):
    log.warning("Left out: %s", TEXT)
    for text in (caplog.messages[0], cli("sql", f"select error('{TEXT}')").stderr):
        assert "title" in text
        assert not CONTROL.search(text)


def test_a_pipe_gets_exact_utf8_whatever_the_code_page(db):
    command = [sys.executable, ROOT / "cli.py", "sql", QUERY, "--format", "csv", "--db", db]
    done = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": "cp1252"}, capture_output=True, check=True)
    assert done.stdout.decode() == f"a\x1b[2J\n{TEXT}\n"
