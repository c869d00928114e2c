"""The `newsrec` command: turns a user's mistake into one message and exit 2."""

import gc
import logging
import signal
import sys
from threading import Event

from newsrec.errors import NewsrecError
from newsrec.progress import log, printable


def main() -> None:
    gc.set_threshold(100_000)  # libraries make objects by the million on import, and little of it is garbage
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    interrupted = Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, interrupt)
    try:
        from newsrec.commands._root import app  # only now, so that Ctrl-C during the import is handled too
        from newsrec.commands._screen import set_up_streams

        set_up_streams()
        app()
    except BaseException as error:
        if interrupted.is_set():  # libraries pass Ctrl-C on as errors of their own
            print("Interrupted. Unfinished work was not stored.", file=sys.stderr)
            sys.exit(130)
        if isinstance(error, NewsrecError | OSError):
            print(printable(f"Error: {error}"), file=sys.stderr)
            sys.exit(2)
        raise
