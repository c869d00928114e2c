"""Printing. Loaded text must not steer a terminal, and what is piped must not depend on the system's code page."""

import io
import sys

import typer

from newsrec.progress import printable


def set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
            if not stream.isatty():
                stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


def echo(text: str) -> None:
    """Print text on stdout: to a pipe or file as it is, and to a terminal with its escapes spelled out."""
    # Typer ends quietly if the pipe is closed.
    typer.echo(printable(text) if sys.stdout.isatty() else text, nl=False, color=True)
