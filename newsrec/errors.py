"""The one exception that newsrec raises on purpose."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class NewsrecError(Exception):
    """Something that the user can put right. The message names the cause and what to do."""


def check_names(what: str, given: Iterable[str], known: Collection[str]) -> None:
    """Refuse the first name in `given` that is not `known`, suggesting the nearest."""
    for name in given:
        if name not in known:
            hint = "".join(f" Did you mean '{near}'?" for near in get_close_matches(name, known, n=1))
            choices = f" Choose from: {', '.join(known)}." if 0 < len(known) <= 30 else ""
            raise NewsrecError(f"There is no {what} named '{name}'.{hint}{choices}")


@contextmanager
def writing(file: object) -> Iterator[None]:
    """Turn the system's refusal to write `file` into a message that names it."""
    try:
        yield
    except OSError as error:
        raise NewsrecError(f"{file} cannot be written: {error.strerror or error}.") from error
