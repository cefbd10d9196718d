import threading

import pytest
from driver import Driver, private_application

from lithoscope.engine import Project, classify_wells
from lithoscope.gui.shell.window import Window
from lithoscope.gui.widgets.theme import apply_theme


@pytest.fixture
def application(qapp, qtbot):
    """qtbot fails the test on an exception in a slot."""
    with private_application():
        qapp.setOrganizationName("Lithoscope")
        qapp.setStyle("Fusion")
        apply_theme("Light")
        yield qapp


@pytest.fixture
def new_window(application):
    drivers = []

    def make():
        drivers.append(Driver(Window()))
        drivers[-1].size()
        return drivers[-1]

    yield make
    for driver in drivers:
        left_open = driver.dialog and getattr(driver.dialog, "text", driver.dialog.windowTitle)()
        driver.close()
        driver.window.deleteLater()
        driver.settle()
        assert not left_open
    assert not [
        thread for thread in threading.enumerate() if thread.name.startswith(("job", "view", "spare", "fit"))
    ]


@pytest.fixture
def app(new_window):
    return new_window()


@pytest.fixture
def classified(app, field, run, scheme):
    """The synthetic field with a bayes run, every well classified, and the last (uncored) well selected."""
    project = Project(scheme=scheme).with_wells(field).with_runs([run])
    app.workspace.begin(project.with_results(run.key, classify_wells(run.model, field)), None)
    app.select(field[9].name)
    return app
