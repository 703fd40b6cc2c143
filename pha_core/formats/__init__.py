"""Files in and out. One reader recognises every sequence format by its content."""

import lazy_loader

# Names are loaded on first use, so that the command line starts without NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
