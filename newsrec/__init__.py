"""News recommendation analytics in SQL, on one DuckDB file.

Each command has a function here. It opens the file named by `db`, does its work and closes the file again.
The names are listed in `__init__.pyi` and load on first use, which keeps `newsrec --help` quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
