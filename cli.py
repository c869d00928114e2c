"""The `newsrec` command, run from a checkout: `python cli.py --help`."""

from newsrec.commands.app import main

if __name__ == "__main__":
    main()
