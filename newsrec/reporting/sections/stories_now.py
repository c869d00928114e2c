"""The stories that are rising, and those that deserve more showing."""

from newsrec.reporting.audience import Audience
from newsrec.reporting.results import Row

TITLE = "Stories to act on"


def build(audience: Audience) -> Row | None:
    rising, little_shown = audience.query("audience_rising"), audience.query("audience_little_shown")
    if not (rising.rows or little_shown.rows):
        return None
    return {"rising": rising, "little_shown": little_shown, "audience": audience}
