"""Keeping a test from seeing edits that were made to its stories afterwards, such as a tag for the most read."""

from newsrec.warehouse.definitions import statement
from newsrec.warehouse.scope import Scope


def hide_later_edits(scope: Scope) -> list[str]:
    """From here on the scope sees each story as it was at the cut, or when it came out if later. Returns notes."""
    if not scope.value("select is_temporal from settings"):
        return []
    scope.materialise("story_basics")
    scope.replace("stories_at_the_cut", statement("upkeep/stories_at_the_cut"))
    [(edited, too_late)] = scope.rows(
        "select count(*) filter (is_edited), count(*) filter (is_too_late) from stories_at_the_cut"
    )
    notes = []
    if edited:
        scope.replace("raw_articles", statement("upkeep/unedited_stories"))
        notes.append(f"Stories edited after the cut are tested as they were before the edit: {edited:,} of them.")
    if too_late:
        notes.append(
            f"Stories known only as they were after a later edit: {too_late:,}. If edits follow a story's success, as "
            "a tag for the most read does, scores are too high. Load story lists often to keep the earlier versions."
        )
    return notes
