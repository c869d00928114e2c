"""`report`: stored runs as one HTML file that needs no network."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import duckdb
from jinja2 import Environment, FileSystemLoader, StrictUndefined, TemplateError, TemplateSyntaxError
from markupsafe import Markup

from newsrec.errors import NewsrecError
from newsrec.paths import DEFAULT_DB, DEFAULT_REPORT, PathLike, shipped
from newsrec.progress import log, printable, step
from newsrec.reporting import words
from newsrec.reporting.outline import outline
from newsrec.reporting.results import Results, StoredRun, differing
from newsrec.reporting.verdicts import Answer, Verdict
from newsrec.warehouse.definitions import FEATURE_PREFIX
from newsrec.warehouse.file import open_warehouse
from newsrec.warehouse.notebook import as_html
from newsrec.warehouse.outputs import check_output, replacing
from newsrec.warehouse.stored import data_version

# What templates can call, as functions or as filters.
HELPERS = {
    name: getattr(words, name)
    for name in ("term", "model", "metric", "feature", "number", "percent", "count", "day", "prose", "with_labels")
}


@dataclass(frozen=True)
class Report:
    """A written report, and the verdict of each comparison in it."""

    path: Path
    verdicts: list[Verdict]
    is_simulated: bool
    leads: Sequence[Answer] = ()  # what matters more than the verdicts

    def __str__(self) -> str:
        label = ["SIMULATED DATA: these figures say nothing about real readers."] if self.is_simulated else []
        leads = (f"{lead.head}. {lead.detail}" for lead in self.leads)
        return printable("\n\n".join([*label, *leads, *map(str, self.verdicts), f"Report: {self.path}"]))

    def _repr_html_(self) -> str:
        return as_html("Verdicts", *str(self).split("\n\n"))


class _Templates(FileSystemLoader):
    """The user's templates, then the shipped ones. It notes the files that it reads."""

    def __init__(self, folder: PathLike | None) -> None:
        super().__init__([*([folder] if folder else []), shipped("reports")], encoding="utf-8-sig")
        self.used: set[str] = set()

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source = super().get_source(environment, template)
        self.used.add(source[1])
        return source


def report(
    output: PathLike = DEFAULT_REPORT,
    *,
    db: PathLike = DEFAULT_DB,
    runs: Iterable[int] | None = None,
    templates: PathLike | None = None,
    notes: Iterable[str] = (),
) -> Report:
    """Write the report of these runs, or else of the latest run of each kind. Two runs of one kind are compared.

    A file in the folder `templates` takes the place of the template, style sheet or query with the same name.
    `notes` are printed under the verdicts.
    """
    check_paths(output, db, templates)
    files = _Templates(templates)
    with open_warehouse(db, "read") as warehouse, step("Writing the report"):
        if warehouse.value("select published_at from file_info"):
            raise NewsrecError(f"{db} is a published copy, which holds too little. Name the working file with --db.")
        results = Results(warehouse, files)
        chosen = results.runs(list(runs or []))
        is_simulated = warehouse.value("select exists (from sources where is_simulated)")
        try:
            chapters = outline(results, chosen)
            verdicts = [chapter.verdict for chapter in chapters if chapter.verdict]
            leads = [lead for chapter in chapters for part in chapter.sections if (lead := part.variables.get("lead"))]
            page = _environment(files).get_template("report.html")
            html = page.render(
                chapters=chapters,
                verdicts=verdicts,
                leads=leads,
                notes=notes,
                stale=_stale(results, chosen),
                is_simulated=is_simulated,
                database=warehouse.path.name,
                written_at=datetime.now(UTC),
            )
        except (TemplateError, UnicodeDecodeError, duckdb.ProgrammingError, duckdb.DataError) as error:
            where = f" ({error.filename}, line {error.lineno})" if isinstance(error, TemplateSyntaxError) else ""
            raise NewsrecError(f"A template or query of the report failed{where}: {error}") from error
    check_output(output, db, files.used)
    with replacing(output) as file:
        file.write(html.encode())
    return Report(Path(output), verdicts, is_simulated, leads)


def check_paths(
    output: PathLike, db: PathLike, templates: PathLike | None = None, inputs: Iterable[PathLike] = ()
) -> None:
    """Refuse, before any long work, paths that cannot serve. The suffix keeps a slip from overwriting data."""
    path = Path(output)
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise NewsrecError(f"The report must be a file whose name ends in .html; got '{output}'.")
    if not path.parent.is_dir():
        raise NewsrecError(f"There is no folder {path.parent} to write the report in.")
    if templates and not Path(templates).is_dir():
        raise NewsrecError(f"There is no folder of templates at {templates}.")
    names = [file.relative_to(shipped("reports")) for file in shipped("reports").rglob("*.html")]
    folders = [shipped("reports"), *([Path(templates)] if templates else [])]
    check_output(path, db, [*inputs, *(folder / name for folder in folders for name in names)])


def _environment(files: FileSystemLoader) -> Environment:
    environment = Environment(loader=files, autoescape=True, undefined=StrictUndefined)
    environment.filters |= HELPERS
    environment.globals |= HELPERS
    environment.globals["render"] = lambda name, variables: Markup(environment.get_template(name).render(variables))
    return environment


def _stale(results: Results, runs: list[StoredRun]) -> list[str]:
    """Warnings about the runs that were made on other data or views than the file now holds."""
    data, views = data_version(results.db), dict(results.db.rows("select view_name, version from view_catalog"))
    own = {name for (name,) in results.db.rows("select view_name from view_catalog where origin != 'shipped'")}
    runs_by_change: dict[str, list[str]] = {}
    for run in runs:
        changes = ["the data has changed"] if run.data_version != data else []
        # A new view cannot change a run, unless it is a feature.
        names = differing(run.view_versions, views)
        if names := [name for name in names if name in run.view_versions or name.startswith(FEATURE_PREFIX)]:
            yours = [name for name in names if name in own]  # the rest follow from these, or from a new release
            changes.append("views have changed" + (f" (your {words.listed(yours)})" if yours else ""))
        if changes:
            runs_by_change.setdefault(" and ".join(changes), []).append(f"run {run.run_id} ({run.kind})")
    warnings = [f"Since {words.listed(since, most=5)}, {change}." for change, since in runs_by_change.items()]
    for warning in warnings:
        log.info("Note: %s", warning)
    return warnings
