"""Help, completion and the reference page, for every command."""

import os
import re
import shlex
import subprocess
import sys

import pytest
from conftest import ROOT
from typer.main import get_command
from typer.testing import CliRunner

import newsrec
from newsrec.commands._root import app

REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")


def walk(command, words=()):
    yield " ".join(words), command
    for name, child in getattr(command, "commands", {}).items():
        yield from walk(child, (*words, name))


EVERY = dict(walk(get_command(app)))
COMMANDS = {name: command for name, command in EVERY.items() if not hasattr(command, "commands")}


def options(command):
    return {max(parameter.opts, key=len) for parameter in command.params if parameter.opts[0].startswith("-")}


@pytest.mark.parametrize("name", EVERY)
def test_help_has_an_example_that_the_command_accepts(name):
    assert f"Example: newsrec {name}" in CliRunner().invoke(app, [*name.split(), "--help"]).output
    line = EVERY[name].epilog.removeprefix("Example: newsrec ").partition(" > ")[0]
    [used] = [other for other in COMMANDS if f"{line} ".startswith(f"{other} ")]
    COMMANDS[used].make_context(used, shlex.split(line.removeprefix(used)))


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_the_command_its_options_and_its_function(name):
    [row] = re.findall(rf"^\| `{name}[ `].*", REFERENCE.partition("## Common options")[0], re.MULTILINE)
    common = {"--db", "--format", "--threads", "--memory"}
    if "[the rules]" in row:
        [rules] = re.findall(r"^\| `--rules`.*", REFERENCE, re.MULTILINE)
        row += rules
    assert set(re.findall(r"`(-[\w-]+)`", row)) == options(COMMANDS[name]) - common
    assert "--db" in options(COMMANDS[name])
    function = name.replace(" ", "_")
    assert f"`{function}(" in row
    assert function in newsrec.__all__


def test_the_reference_has_every_public_name():
    assert [
        name for name in [*newsrec.__all__, *options(EVERY[""])] if not re.search(rf"\W{name}[`(]", REFERENCE)
    ] == []


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", ROOT / "cli.py", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"\| +(\w+)", done.stderr))
    assert "typer" in imported
    assert not imported & {"duckdb", "polars", "numpy", "scipy", "sklearn", "jinja2", "vl_convert"}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("re", {"recommend", "related", "report"}),
        ("study re", {"reads"}),
        ("compare --te", {"--test-from"}),
        ("compare --task c", {"click"}),
        ("load --dates d", {"day-first"}),
    ],
)
def test_the_shell_completes_commands_options_and_choices(typed, offered):
    words = {"COMP_WORDS": f"newsrec {typed}", "COMP_CWORD": str(len(typed.split()))}
    command = [sys.executable, "-c", "from newsrec.commands._root import app; app(prog_name='newsrec')"]
    environment = os.environ | words | {"_NEWSREC_COMPLETE": "complete_bash"}
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, check=True)
    assert set(done.stdout.split()) == offered
