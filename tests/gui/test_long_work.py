"""Each job that can take long shows that it is under way, and can be cancelled."""

import threading
from contextlib import contextmanager

import pytest

from hdsb_gui.learning import dialog as learning
from hdsb_gui.modelling import commands as networks
from hdsb_gui.modelling import sense_tab, tornado_tab
from hdsb_gui.teaching import commands as teaching
from hdsb_gui.work import ProgressDialog
from tests.clinic import ward_network
from tests.gui.modeller import Modeller
from tests.learning.clinic_table import saved


class Impatient(Modeller):
    """Does not wait for work to end while `hurried`."""

    hurried = False

    def _idle(self):
        return self.hurried or super()._idle()


@pytest.fixture
def user_class():
    return Impatient


@pytest.fixture
def held(user, monkeypatch):
    """Within it, a module's function does not start its work."""

    @contextmanager
    def hold(module, name):
        function, go = getattr(module, name), threading.Event()
        monkeypatch.setattr(module, name, lambda *given: go.wait(60) and function(*given))
        user.hurried = True
        try:
            yield
        finally:
            user.hurried = False
            go.set()

    return hold


@pytest.fixture
def endless(user, monkeypatch):
    """Makes a module's function report 3 of 10 until it is stopped, which sets the event."""

    def replace(module, name):
        ended = threading.Event()

        def work(*given, progress=None, **_):
            try:
                while not ended.wait(0.005):
                    (progress or given[-1])(3, 10)
            finally:
                ended.set()

        monkeypatch.setattr(module, name, work)
        return ended

    return replace


def test_opening_a_network_can_be_cancelled(user, held):
    with held(networks, "load"):
        user.edit(ward_network())
        assert isinstance(user.dialog, ProgressDialog)
        user.press("Cancel")
        assert user.dialog is None
    user.menu("Network", "Export")
    user.press("Continue")
    assert (user.dialog.windowTitle(), user.editors) == ("Export", [])


@pytest.mark.parametrize(
    ("module", "job", "key", "rows"),
    [(sense_tab, "sense_check", "Ctrl+3", "lines"), (tornado_tab, "tornado", "Ctrl+4", "bars")],
)
def test_an_analysis_shows_how_far_it_is_and_can_be_stopped_and_started_again(
    user, endless, monkeypatch, module, job, key, rows
):
    user.edit(ward_network())
    work, ended, user.hurried = getattr(module, job), endless(module, job), True
    user.keys(key)
    tab = user.editor.tabs.currentWidget()
    user.until(lambda: tab.progress.bar.isVisible() and tab.progress.bar.text() == "30%")
    user.press("Stop")
    assert ended.wait(20)
    assert not tab.progress.bar.isVisible()
    assert not getattr(tab, rows).rows
    user.hurried = False
    monkeypatch.setattr(module, job, work)
    user.press("Start again")
    assert getattr(tab, rows).rows
    assert not tab.progress.isVisible()


def test_an_edit_ends_the_analysis_of_a_tab_that_is_out_of_sight(user, endless):
    user.edit(ward_network())
    ended, user.hurried = endless(sense_tab, "sense_check"), True
    user.keys("Ctrl+3")
    user.until(lambda: user.editor.sense.progress.bar.text() == "30%")
    user.keys("Ctrl+T")
    user.enter("0.123")
    user.until(ended.is_set)
    assert user.editor.document.unsaved


def test_gathering_a_class_shows_how_far_it_is_and_cancel_ends_it(user, endless, tmp_path):
    ended = endless(teaching, "gather")
    user.menu("Teach", "Gather a class")
    user.pick_file(tmp_path)
    user.until(lambda: user.dialog.bar.text() == "30%")
    user.press("Cancel")
    assert ended.wait(20)
    assert user.dialog is None


def test_variants_stop_being_written_on_cancel(user, tmp_path):
    worker = user.window.teaching.commands.worker
    user.menu("Teach", "Generate variants")
    user.dialog.networks.setCurrentText("asia")
    user.until(lambda: worker.idle)
    user.dialog.count.setValue(1_000_000)
    user.press("Choose a folder…")
    user.pick_file(tmp_path)
    user.until(lambda: user.dialog.bar.maximum() == 1_000_000)
    user.press("Cancel")
    after = []
    worker.ask("next", lambda: "free", after.append, after.append)
    user.until(lambda: after == ["free"])
    assert user.dialog.windowTitle() == "Generate variants"


def test_refitting_shows_how_far_it_is_and_stop_ends_it(user, endless, tmp_path):
    ended = endless(learning, "refit")
    table = saved(tmp_path, [["Flu", "Cough"], *[["yes", "yes"], ["no", "no"]] * 20])
    user.window.modelling.commands.learn(user.window, table, ward_network(), refit=True)
    user.settle()
    user.hurried = True
    user.press("Learn")
    user.until(lambda: user.dialog.bar.text() == "30%")
    user.press("Stop")
    assert ended.wait(20)
    assert user.dialog.setup.isEnabled()
