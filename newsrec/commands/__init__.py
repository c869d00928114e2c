"""The command line. Each public module here holds a Typer `app`; commands parse options and call the library."""
