"""The command and the versions behind each run."""

import shlex

from newsrec.reporting.results import Results, Row, StoredRun

TITLE = "How to reproduce this"
OPTIONS = {
    "compare": ("test_from", "replay", "models", "features", "by"),
    "study": ("test_from", "test_days", "clusters", "language"),
}


def build(results: Results, runs: list[StoredRun]) -> Row:
    database = results.db.path.name
    commands = [*map(_command, runs), ["report", *(word for run in runs for word in ("--run", str(run.run_id)))]]
    lines = [shlex.join(["newsrec", *command, "--db", database]) for command in commands]
    return {"runs": runs, "database": database, "commands": lines}


def _command(run: StoredRun) -> list[str]:
    verb = run.kind.split()[0]
    if verb == "experiment":
        return run.settings["command"]
    command = [verb, run.task] if verb == "study" else [verb, "--task", run.task]
    for name in OPTIONS[verb]:
        value = run.settings.get(name)
        if value and (name != "test_from" or run.settings.get("is_temporal", True)):
            command += [f"--{name.replace('_', '-')}", ",".join(value) if isinstance(value, list) else str(value)]
    if run.schedule:
        command += shlex.split(run.schedule.flags)
    for name, given in (run.settings.get("rules") or {}).items():
        values = ["FILE"] if name == "exclude" else given if isinstance(given, list) else [given]
        command += [word for value in values for word in (f"--{name.replace('_', '-')}", value)]
    return command
