"""Persistent Homology Alignment: cluster and align proteins by their ESM-2 embeddings.

>>> from pha_core import Analysis, make_sequences
>>> sequences = make_sequences({"a": "MKTAYIAKQRQISFVKSHFSRQ", "b": "MKTAYIAKQRQISFVKSHF"})
>>> Analysis(sequences, model="8M").alignment.rows
('MKTAYIAKQRQISFVKSHFSRQ', 'MKTAYIAKQRQISFVKSHF---')
"""

import lazy_loader

# Names are loaded on first use, so that `import pha_core` and `pha --help` are quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
