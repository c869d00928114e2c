"""The tasks. Add one with a module here, a folder in sql/tasks, and a line in TASKS."""

from newsrec.tasks import click, next, rating, topn
from newsrec.tasks.base import Task

# The most particular first: a file's default task is the first that its data supports.
TASKS: dict[str, Task] = {task.name: task for task in (rating.TASK, click.TASK, topn.TASK, next.TASK)}
# The task whose candidates `recommend` ranks, and on whose reads the reads study runs.
LISTS_FOR_READERS = topn.TASK
# The task whose candidates `related` ranks.
LISTS_FOR_STORIES = next.TASK
# The task whose lists `predict` scores.
SHOWN_LISTS = click.TASK
# The task whose data the ratings study needs.
RATINGS = rating.TASK

__all__ = ["LISTS_FOR_READERS", "LISTS_FOR_STORIES", "RATINGS", "SHOWN_LISTS", "TASKS", "Task"]
