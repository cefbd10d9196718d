"""A new kind of table is one file and one line in the registry."""

import runpy
import sys
from collections import Counter

import pytest

from lithoscope.engine import open_wells
from lithoscope.engine.base.errors import BadFile
from lithoscope.engine.formats.tables import headings, kinds
from lithoscope.engine.formats.tables.registry import KINDS, Entry, all_kinds
from lithoscope.engine.formats.tables.table import TableChoices, columns_chosen
from lithoscope.engine.formats.well_files import guess_kind
from lithoscope.engine.workflows.opening import with_table
from lithoscope.gui.shell import commands

PREAMBLE = """
from dataclasses import replace

from lithoscope.engine.formats.tables.guess import has_fields
from lithoscope.engine.formats.tables.kinds.contract import TableKind
"""
OPERATORS = """
class OperatorsKind(TableKind):
    name = "operators"
    fields = ("well", "uwi", "operator")
    needed = (("operator",),)
    headings = {"operator": ("operator|licensee",)}

    def recognises(self, layout):
        return has_fields(layout, "operator")

    def apply(self, table, rows):
        return [replace(well, notes=tuple(table.texts(own, "operator"))) for well, own in rows.items()]

KIND = OperatorsKind()
"""
CUTOFFS = """
class CutoffsKind(TableKind):
    name = "cutoffs"
    fields = ("zone", "cutoff")
    needed = (fields,)
    headings = {"cutoff": ("cutoff",)}
    numeric_fields = ("cutoff",)
    is_by_well = False

    def recognises(self, layout):
        return has_fields(layout, *self.fields)

    def apply(self, table, rows):
        return []

    def apply_to_project(self, table, project):
        cutoffs = {table.text(row, "zone"): table.number(row, "cutoff") for row in range(len(table.body))}
        return project.with_layout(cutoffs=cutoffs)

KIND = CutoffsKind()
"""


def forget_headings():
    for function in headings.rank_as, headings.is_known, headings.numeric_fields, headings._all_patterns:
        function.cache_clear()


@pytest.fixture
def register(monkeypatch, tmp_path):
    """Gives the program a kind's file and its line, as if it had started with them."""
    (folder := tmp_path / "kinds").mkdir()
    monkeypatch.setattr(kinds, "__path__", [*kinds.__path__, str(folder)])
    names = []

    def add(name, source):
        (folder / f"{name}.py").write_text(PREAMBLE + source)
        KINDS[name] = Entry(name.title())
        names.append(name)
        forget_headings()

    yield add
    for name in names:
        del KINDS[name], sys.modules[f"{kinds.__name__}.{name}"]
    forget_headings()


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).write_text(content)
        return tmp_path / name

    return write


@pytest.fixture
def logs(write):
    return write("logs.csv", "Well,Depth (m),GR\nA-1,900,50\nA-1,901,60\nB-2,900,70\nB-2,901,80\n")


def test_a_new_kind_is_recognised_and_applied_by_the_engine(register, write, logs):
    path = write("owners.csv", "Who drilled them\nLicensee;Wellbore;Rig\nAcme;b 2;Nimbus\n")
    assert guess_kind(path) is None
    register("operators", OPERATORS)
    assert guess_kind(path) == "operators"
    wells = open_wells(logs)
    assert [well.notes for well in with_table(wells, path, "operators")] == [(), ("Acme",)]
    choices = TableChoices(columns_chosen("operators.operator=Rig", "operators"))
    assert with_table(wells, path, "operators", choices)[1].notes == ("Nimbus",)
    with pytest.raises(BadFile, match="no column gives the operator"):
        with_table(wells, logs, "operators")


def test_a_new_kind_is_previewed_and_imported_in_the_window(app, register, write, logs):
    register("operators", OPERATORS)
    app.drop(write("owners.csv", "Licensee,Well,Rig\nAcme,A-1,Nimbus\nAcme,C-3,Cirrus\n"), logs)
    dialog = app.dialog
    assert dialog.windowTitle() == "Import operators from owners.csv"
    assert [dialog.fields[field].value for field in ("well", "uwi", "operator")] == [1, None, 0]
    assert "1 match no open well" in dialog.count.text()
    app.pick(dialog.fields["operator"], 2)
    app.confirm()
    assert {well.name: well.notes for well in app.workspace.wells} == {"A-1": ("Nimbus",), "B-2": ()}
    app.workspace.history.undo()
    assert not any(well.notes for well in app.workspace.wells)


def test_a_new_kind_has_its_item_in_the_import_menu(new_window, register, write, logs, monkeypatch):
    register("operators", OPERATORS)
    monkeypatch.setattr("lithoscope.gui.shell.menus.COMMANDS", runpy.run_path(commands.__file__)["COMMANDS"])
    app = new_window()
    app.drop(logs)
    assert app.window.menus.actions["Operators"] in app.window.menus.menu("&File/&Import").actions()
    app.import_table("Operators", write("owners.csv", "Licensee,Well\nAcme,A-1\n"))
    assert app.well("A-1").notes == ("Acme",)


def test_a_new_kind_may_go_to_the_project_and_not_to_a_well(app, register, write, logs):
    register("cutoffs", CUTOFFS)
    app.drop(logs, write("limits.csv", "Formation;Cut-off\nHazel;0,08\nIvy;0,12\n"))
    assert not app.dialog.well.isVisible()
    app.confirm()
    assert app.workspace.project.layout["cutoffs"] == {"Hazel": 0.08, "Ivy": 0.12}


def test_every_kind_keeps_the_contract():
    assert [kind.name for kind in all_kinds()] == list(KINDS)
    defined = Counter([*headings._PATTERNS, "tvd", "tvdss"])
    defined.update(field for kind in all_kinds() for field in kind.headings)
    assert [field for field, count in defined.items() if count > 1] == []
    for kind in all_kinds():
        assert {field for fields in kind.needed for field in fields} <= set(kind.fields) <= set(defined)
        assert not (kind.needed and kind.is_by_well) or {"well", "uwi"} <= set(kind.fields)


def test_a_dropped_scheme_needs_no_preview(app, tmp_path):
    (tmp_path / "l.csv").write_text("Depth (m),GR,Facies\n1,50,Sand\n2,60,Coal\n")
    (tmp_path / "s.csv").write_text("Code,Name\n1,Sand\n2,Shale\n")
    app.drop(tmp_path / "s.csv", tmp_path / "l.csv")
    assert "now read with the scheme" in app.status and app.workspace.project.scheme.name == "s"
