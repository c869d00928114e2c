"""What a send and a live test add to `recommend`: earlier lists, and arms."""

import polars as pl

from newsrec.errors import NewsrecError
from newsrec.experiments.assignment import assign
from newsrec.progress import log
from newsrec.rules.options import Rules
from newsrec.serving.model import Choice
from newsrec.serving.server import Server
from newsrec.warehouse.connection import literal

LONGEST_NAME = 100

# What was withheld from a cookie, or sent to it, was so for its reader too.
_WITHHELD = """
    select coalesce(o.reader, w.user_id) as user_id, w.article_id
    from (from excluded_for_readers union all {sent}) as w left join cookie_owners as o on w.user_id = o.cookie_id
"""
_SENT = """
    select s.user_id as asked_as, s.* exclude (user_id), a.title, a.url
    from sends as s left join articles as a using (article_id)
    where s.send = $1 and s.sent_at = $2 and s.user_id in (select asked_as from wanted) order by s.user_id, s.rank
"""


def name_of(send: str | None, experiment: str | None, model: Choice) -> str | None:
    """The send that records the lists, if any. A live test's lists are always recorded, by default under its name."""
    if experiment is not None and model is not None:
        raise NewsrecError("--experiment gives each reader their arm's model, so it cannot go with --model.")
    if (name := experiment if send is None else send) is None:
        return None
    if not 0 < len(name.strip()) <= LONGEST_NAME:
        raise NewsrecError(f"A send's name must have from 1 to {LONGEST_NAME} characters.")
    return name.strip()


def sent_already(server: Server, send: str, lists: pl.DataFrame, experiment: str | None) -> pl.DataFrame:
    """The lists that this send has recorded for these readers at this very time. A job's retry repeats them."""
    if not server.occasion.last_at:
        raise NewsrecError("--send and --experiment need data with times, and this data has none.")
    with server.warehouse.lend(lists.select("asked_as"), "wanted"):
        sent = server.warehouse.frame(_SENT, send, server.occasion.as_of)
    if sent["experiment"].ne_missing(experiment).any():
        raise NewsrecError(
            f"The send '{send}' has lists for {server.occasion.as_of} that were made with another --experiment, or "
            "with none. Give another --send, or a later --at."
        )
    if count := sent["asked_as"].n_unique():
        log.info("Note: %s reader(s) have had '%s' for this time, and get the same lists again.", f"{count:,}", send)
    return sent


def withhold(server: Server, excluded: pl.DataFrame, send: str | None) -> None:
    """Keep from each reader the stories that are `excluded` for them, and all that the send has given them."""
    sent = f"select user_id, article_id from sends where send = {literal(send) if send else 'null'}"
    server.scope.replace("excluded_for_readers", excluded)
    server.scope.redefine("withheld_stories", _WITHHELD.replace("{sent}", sent.replace("{", "{{").replace("}", "}}")))


def arms(server: Server, experiment: str, lists: pl.DataFrame) -> list[tuple[str | None, Choice, Rules, pl.DataFrame]]:
    """Each arm's name, model and rules, and its share of the lists. The readers are recorded when their lists are."""
    with server.warehouse.transaction(keep=False):
        assigned = assign(server.warehouse, experiment, lists["asked_as"], server.occasion.as_of)
    lists = lists.join(assigned, left_on="asked_as", right_on="user_id", maintain_order="left")
    return [
        (arm, model, Rules.parse(rules or "", f"the arm {arm}"), theirs.drop("arm", "model", "rules"))
        for (arm, model, rules), theirs in lists.group_by("arm", "model", "rules", maintain_order=True)
    ]
