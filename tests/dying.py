"""Runs the command line, and sends it a signal on the way: dying.py SIGNAL PATTERN ARGUMENTS...

The signal comes just after the first SQL statement that matches the pattern, or, for the pattern `swap`, just before
a finished copy is renamed into place. The signal FULL lets no file grow from then on, as a full disk would.
"""

import os
import re
import resource
import signal
import sys
from pathlib import Path

from newsrec.commands.app import main
from newsrec.warehouse.connection import Connection

name, pattern = sys.argv.pop(1), sys.argv.pop(1)


def strike():
    if name == "FULL":
        resource.setrlimit(resource.RLIMIT_FSIZE, (1, 1))
    else:
        os.kill(os.getpid(), signal.Signals[f"SIG{name}"])


def execute(self, query, *params, real=Connection.execute):
    real(self, query, *params)
    if re.search(pattern, query):
        strike()


def append(self, table, frame, real=Connection.append):
    real(self, table, frame)
    if re.search(pattern, f"insert into {table}"):
        strike()


def replace(self, target, real=Path.replace):
    if pattern == "swap":
        strike()
    return real(self, target)


Connection.execute, Connection.append, Path.replace = execute, append, replace
main()
