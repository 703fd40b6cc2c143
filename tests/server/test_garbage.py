import subprocess
import sys

_SCRIPT = """
import gc, weakref
from pha_core.server.garbage import shorten_pauses

class Cycle:
    def __init__(self):
        self.own = self

gc.set_threshold(100_000)
shorten_pauses()
assert gc.get_threshold()[0] < 10_000
import numpy
gc.collect()
assert len(gc.get_objects()) < 100 < gc.get_freeze_count()

late = Cycle()
gc.collect()
late = weakref.ref(late)
gc.collect()
assert late() is None
"""


def test_imports_are_walked_once_and_garbage_is_still_collected():
    subprocess.run([sys.executable, "-c", _SCRIPT], check=True)
