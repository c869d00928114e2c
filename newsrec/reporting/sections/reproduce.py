"""The command and the versions behind each run."""

import shlex

from newsrec.reporting.results import Results, Row, StoredRun

TITLE = "How to reproduce this"


def build(results: Results, runs: list[StoredRun]) -> Row:
    database = results.db.path.name
    commands = [*map(_command, runs), ["report", *(word for run in runs for word in ("--run", str(run.run_id)))]]
    lines = [shlex.join(["newsrec", *command, "--db", database]) for command in commands]
    return {"runs": runs, "database": database, "commands": lines}


def _command(run: StoredRun) -> list[str]:
    is_study = run.kind.startswith("study")
    command = run.kind.split() if is_study else ["compare", "--task", run.task]
    options = {} if is_study else {name: run.settings[name] for name in ("test_from", "replay", "models", "features")}
    for name, value in options.items():
        if value and (name != "test_from" or run.settings["is_temporal"]):
            command += [f"--{name.replace('_', '-')}", ",".join(value) if isinstance(value, list) else str(value)]
    return command
