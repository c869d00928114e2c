"""A reader's tastes at this time of day (Baltrunas and Amatriain)."""

from newsrec.models.rankers.rules import Rule


class MicroProfiles(Rule):
    is_default = False

    def __init__(self) -> None:
        super().__init__("daypart.section_share", needs="reads with times, and stories with sections")
