"""Which comparison speaks for the lists that are being made, and what it advised."""

import json
from dataclasses import dataclass

from jinja2 import FileSystemLoader

from newsrec.paths import shipped
from newsrec.reporting.contest import Contest
from newsrec.reporting.results import Results
from newsrec.serving.occasion import Occasion
from newsrec.tasks import Task
from newsrec.tasks.schedule import Schedule
from newsrec.warehouse.file import Warehouse


@dataclass(frozen=True)
class Advice:
    schedule: Schedule | None  # of the lists that the model should learn from
    run_id: int | None = None  # the latest comparison of such lists
    model: str | None = None  # the one that its verdict names
    other: str = ""  # if there is no such comparison, why the latest is none

    @classmethod
    def of(cls, warehouse: Warehouse, task: Task, occasion: Occasion) -> "Advice":
        query = "select run_id, settings from runs where kind = $1 order by run_id desc"
        other = ""
        for run_id, settings in warehouse.rows(query, f"compare {task.name}"):
            schedule = Schedule.of_run(json.loads(settings), task.every) if task.every else None
            if schedule is None or occasion.suits(schedule):
                [run] = Results(warehouse, FileSystemLoader(shipped("reports"))).runs([run_id])
                advised = Contest(run).advised
                return cls(schedule, run_id, advised and advised[0])
            other = other or f"The verdict of run {run_id} is for lists made {schedule}, and these are not."
        return cls(occasion.schedule(task.every) if task.every else None, other=other)

    def remark(self, task: Task, used: str, is_named: bool) -> str:
        """How the model that was used stands to the verdict."""
        if self.run_id is None:
            options = self.schedule.flags if self.schedule else ""
            return f"{self.other} Test them with `newsrec compare --task {task.name} {options}`.".replace(" `.", "`.")
        if self.model is None:
            return f"Run {self.run_id} compared such lists, and gave no verdict."
        if self.model == used:
            return f"It is the choice of run {self.run_id}."
        why = "you named another" if is_named else f"{used} is the default: follow it with --model {self.model}"
        return f"The verdict of run {self.run_id} is for {self.model}, but {why}."
