"""Matching stories to readers by the people, places and organisations that they name."""

from newsrec.models.rankers.rules import Rule


class Entities(Rule):
    is_default = False

    def __init__(self) -> None:
        super().__init__("entities.share", needs="named entities, from a story list or from `newsrec embed --entities`")
