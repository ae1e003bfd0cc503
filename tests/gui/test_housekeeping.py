"""What keeps memory flat."""

import gc
import weakref

from PySide6.QtGui import QPdfWriter

from hdsb.exchange.report import Line, Section
from hdsb_gui.printing import as_pdf


class Knot:
    def __init__(self):
        self.itself, self.weight = self, [[] for _ in range(100_000)]


def test_garbage_that_refers_to_itself_is_freed_without_waiting_for_python(user):
    user.until(lambda: user.window.read_ahead.idle)
    housekeeping = user.window.housekeeping
    user.settle()
    housekeeping.tidy()
    gc.disable()
    try:
        knot = weakref.ref(Knot())
        assert knot()
        user.until(lambda: knot() is None)
    finally:
        gc.enable()


def test_printing_leaves_no_writer_behind(qapp):
    assert as_pdf([Section("Handover", (Line("Well"),))]).rstrip().endswith(b"%%EOF")
    assert not any(type(each) is QPdfWriter for each in gc.get_objects())
