"""The menus, as a table. What a command runs is imported when it is first used, so the window opens fast."""

from collections.abc import Callable
from typing import Any, NamedTuple

from lithoscope.engine.formats.tables.registry import KINDS
from lithoscope.gui.state.workspace import Workspace


class Command(NamedTuple):
    menu: str
    text: str
    target: str
    """Under lithoscope.gui: a function or a dialog class, called with the window and the workspace."""
    needs: str = "wells"
    """What must exist for it to be enabled: wells, a selection, a run, or "" for nothing."""
    shortcut: str = ""
    tip: str = ""
    button: tuple[str, str] | None = None
    """Its icon and its text on the toolbar."""
    arguments: tuple[Any, ...] = ()
    divided: bool = False
    """Whether a line stands above it."""
    pages: tuple[str, ...] = ()
    """Those with a button for it. The Import and Prepare menus stand whole beside the Data page."""
    is_ticked: Callable[[Workspace], bool] | None = None
    """For a command that switches something on and off."""

    @property
    def name(self) -> str:
        """Its text without & or …"""
        return self.text.replace("&", "").rstrip("…")


_OPENING = "actions.opening:"
_PROJECTS = "actions.projects:"
_CLASSIFYING = "actions.classifying:"
_EXPORTING = "actions.exporting:"
_IMPORT = "&File/&Import"
_MANUAL = "views.manual:show_manual"

# fmt: off
COMMANDS = (
    Command("&File", "Open &wells…", _OPENING + "open_files", "", "Ctrl+O",
            "Open LAS files, or a table of logs", ("open", "Open")),
    Command("&File", "Open a &folder…", _OPENING + "open_folder", "", "Ctrl+Shift+O"),
    Command("&File/&Demo (synthetic)", "Carbonate &field", _OPENING + "open_demo", ""),
    Command("&File/&Demo (synthetic)", "Clayey &reservoir", _OPENING + "open_demo", "", arguments=(True,)),
    *(Command(_IMPORT, f"{entry.title}…", _OPENING + "import_table", tip=entry.tip, arguments=(kind,))
      for kind, entry in KINDS.items() if entry.title),
    Command(_IMPORT, "Core from a c&urve…", "dialogs.preparing.core_dialogs:CoreCurveDialog", divided=True),
    Command(_IMPORT, "Core p&hotographs…", "actions.wells:import_photos"),
    Command(_IMPORT, "Core shi&fts…", "actions.wells:import_shifts"),
    Command("&File", "&New project", _PROJECTS + "new_project", "", "Ctrl+N", divided=True),
    Command("&File", "Open a &project…", _PROJECTS + "open_project", ""),
    Command("&File/&Recent projects", "", "", ""),
    Command("&File", "&Save project", _PROJECTS + "save", "", "Ctrl+S"),
    Command("&File", "Save project &as…", _PROJECTS + "save", "", "Ctrl+Shift+S", arguments=(True,)),
    Command("&File", "Open a &model…", _PROJECTS + "open_model", "", divided=True),
    Command("&File", "Save the m&odel…", _PROJECTS + "save_model", "run", pages=("Models",)),
    Command("&Edit", "Re&name the well…", "dialogs.preparing.well_dialogs:RenameDialog", "selection", "F2"),
    Command("&Edit", "&Merge the selected wells…", "dialogs.preparing.well_dialogs:MergeDialog", "selection"),
    Command("&Edit", "&Split the well", "actions.wells:split_selected", "selection"),
    Command("&Edit", "Remove the selected &wells", "actions.wells:remove_wells", "selection"),
    Command("&Edit", "Remove core &photographs", "actions.wells:remove_photos", "selection"),
    Command("&Prepare", "Curves and &roles…", "dialogs.preparing.roles_dialogs:RolesDialog",
            shortcut="Ctrl+R"),
    Command("&Prepare", "Gr&oup curves…", "dialogs.preparing.roles_dialogs:GroupDialog"),
    Command("&Prepare", "Splice r&uns…", "dialogs.preparing.log_dialogs:SpliceDialog"),
    Command("&Prepare", "E&dit a log…", "dialogs.preparing.log_dialogs:EditLogDialog"),
    Command("&Prepare", "&Shift core…", "dialogs.preparing.core_dialogs:CoreShiftDialog", divided=True),
    Command("&Prepare", "&Group core descriptions…", "dialogs.importing.grouping_dialog:GroupingDialog"),
    Command("&Prepare", "Level of the &tops…", "dialogs.preparing.well_dialogs:LevelDialog", divided=True),
    Command("&Prepare", "Edit reference &elevations…", "dialogs.preparing.well_dialogs:ElevationsDialog"),
    Command("&Prepare", "&Calculator…", "dialogs.preparing.calculator:CalculatorDialog", shortcut="Ctrl+K",
            pages=("Crossplots",), divided=True),
    Command("&Prepare", "Rock propert&ies…", "dialogs.preparing.properties_dialog:PropertiesDialog",
            tip="Set up VSH, PHIT, PHIE, SW and PERM as formulas", pages=("Logs",)),
    Command("&Prepare", "Para&meters…", "dialogs.preparing.parameters_dialog:ParametersDialog",
            tip="Numbers by well, zone and facies, for formulas and cut-offs"),
    Command("&Prepare", "&Normalise a log…", "dialogs.preparing.normalise_dialog:NormaliseDialog"),
    Command("&Prepare", "&Leave out samples…", "dialogs.preparing.leave_out_dialog:LeaveOutDialog"),
    Command("F&acies", "&Train…", "dialogs.training.classifier_dialogs:TrainDialog", "wells", "Ctrl+T",
            "Train on the cored wells, and score on wells held out", ("train", "Train")),
    Command("F&acies", "Comparison &study…", "dialogs.training.classifier_dialogs:StudyDialog"),
    Command("F&acies", "Find &electrofacies…", _CLASSIFYING + "find_electrofacies"),
    Command("F&acies", "Edit sc&heme…", "dialogs.preparing.scheme_editor:SchemeEditor", pages=("Models",)),
    Command("F&acies", "&Lump facies…", "dialogs.exporting.lump_dialog:LumpDialog",
            tip="Deliver several facies as one, without training again"),
    Command("F&acies", "&Classify the selected wells", _CLASSIFYING + "classify_selected", "run", "F5",
            button=("classify", "Classify"), divided=True),
    Command("F&acies", "Classify &all wells", _CLASSIFYING + "classify_all", "run", "Shift+F5",
            button=("classify-all", "Classify all")),
    Command("F&acies", "Classify with every &run", _CLASSIFYING + "compare_runs", "run"),
    Command("F&acies", "Classify a &folder, LAS to LAS…", _CLASSIFYING + "classify_folder", "run",
            pages=("Results",)),
    Command("F&acies", "Classify e&verywhere", _CLASSIFYING + "switch_everywhere", "run",
            tip="Also classify outside the zones and depths in which this run's core lay",
            is_ticked=lambda workspace: bool(workspace.run and workspace.run.model.recipe.everywhere)),
    Command("&Prepare", "&Predict a curve…", "dialogs.training.curve_dialog:CurveDialog", divided=True,
            tip="Learn a missing log, an interpretation, or plug porosity and permeability"),
    Command("&File/&Export", "&Facies logs…", "dialogs.exporting.facies_dialog:ExportDialog", "run", "Ctrl+E",
            "Export facies as LAS or as intervals", ("export", "Export")),
    Command("&File/&Export", "&Tops for other programs…", _EXPORTING + "save_tops",
            tip="As CSV, or for Petrel"),
    Command("&File/&Export", "Le&gend of facies…", _EXPORTING + "save_legend"),
    Command("&File/&Export", "&Log plots as PDF…", "dialogs.exporting.figure_dialogs:PlotDialog",
            shortcut="Ctrl+P", pages=("Logs",)),
    Command("&File/&Export", "&Report…", "dialogs.exporting.hand_over_dialog:ReportDialog", "run",
            tip="One PDF to sign: the summation, proportions and each well's CPI", pages=("Results",)),
    Command("&File/&Export", "&Hand over…", "dialogs.exporting.hand_over_dialog:HandOverDialog", "run",
            tip="One folder with all that a geomodeller needs", pages=("Results",), divided=True),
    Command("&Help", "&Manual", _MANUAL, "", "F1"),
    Command("&Help", "What to do about a &poor score", _MANUAL, "",
            arguments=("trust.md#what-to-do-about-a-poor-score",)),
    Command("&Help", "&Glossary", _MANUAL, "", arguments=("glossary.md",)),
    Command("&Help", "&About Lithoscope", "widgets.messages:about", "", divided=True),
)
# fmt: on

PAGES = {
    "Data": "What is there, what is missing, and what the readers assumed",
    "Logs": "Log plots and correlation, with any view beside them",
    "Crossplots": "Crossplots, histograms and statistics",
    "Models": "Train models, and read their scores",
    "Results": "Review the classified wells, and sum them up",
}
PANES = {
    "Wells": ("views.browser:Browser", "left"),
    "Overview": ("views.data.overview:Overview", "Data"),
    "Inventory": ("views.data.inventory:Inventory", "Data"),
    "Header": ("views.data.values:HeaderPane", "Data"),
    "Values": ("views.data.values:ValuesPane", "Data"),
    "Assumptions": ("views.data.assumptions:AssumptionsPane", "Data"),
    "Logs": ("views.logs.log_view:LogView", "Logs"),
    "Correlation": ("views.correlation:Correlation", "Logs"),
    "Crossplot": ("views.charts.crossplot:Crossplot", "Crossplots"),
    "Matrix": ("views.charts.crossplot:CrossplotMatrix", "Crossplots"),
    "Plugs": ("views.charts.plug_plot:PlugPlot", "Crossplots"),
    "Histograms": ("views.charts.histograms:Histograms", "Crossplots"),
    "Statistics": ("views.charts.histograms:Statistics", "Crossplots"),
    "Scores": ("views.results.scores:ScoresPane", "Models"),
    "Predicted curves": ("views.predicted_curves:PredictedCurves", "Models"),
    "Electrofacies": ("views.electrofacies:Workbench", "Models"),
    "Membership": ("views.charts.membership:Membership", "Models"),
    "Self-organising map": ("views.charts.som_map:SomMap", "Models"),
    "Review": ("views.results.review:ReviewPane", "Results"),
    "Against core": ("views.results.core_scores:CoreScoresPane", "Results"),
    "Why": ("views.results.why:WhyPane", "beside"),
    "Pay": ("views.charts.pay:PayPane", "Results"),
    "Geomodel": ("views.results.geomodel:GeomodelPane", "Results"),
    "Map": ("views.charts.well_map:WellMap", "Results"),
}
"""Each view's class, and its page. One whose page is "beside" opens beside the logs."""
