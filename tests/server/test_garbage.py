import subprocess
import sys

_SCRIPT = """
import gc, weakref
from pha_core.server.garbage import shorten_pauses

class Cycle:
    def __init__(self):
        self.own = self

shorten_pauses()
early = Cycle()
import numpy
gc.collect()
assert len(gc.get_objects()) < 100 < gc.get_freeze_count()

late = Cycle()
gc.collect()
early, late = weakref.ref(early), weakref.ref(late)
gc.collect()
assert late() is None

gc.unfreeze()
gc.collect()
assert early() is None and len(gc.get_objects()) < 100
"""


def test_imports_are_walked_once_and_garbage_is_still_collected():
    subprocess.run([sys.executable, "-c", _SCRIPT], check=True)
