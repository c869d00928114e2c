"""Models for the ranking tasks. Add one with a file here and a line in `registry`.

The registry loads on first use, as it imports scikit-learn, and serving a stored model does not need that.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
