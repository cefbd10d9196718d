"""The stages of the work, how far each has got, and which comes next."""

from typing import NamedTuple

from lithoscope.engine.base.names import list_first_few
from lithoscope.engine.wells.parameters import MARINE
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.forms import count_text


class Stage(NamedTuple):
    title: str
    state: str
    """What there is, and what is missing."""
    is_done: bool
    commands: dict[str, str]
    """The texts of its buttons, by command. The first is the usual one."""
    is_optional: bool = False


def list_stages(workspace: Workspace) -> list[Stage]:
    """It loads no samples, so that it is quick however many wells there are."""
    project, wells, run, results = workspace.project, workspace.wells, workspace.run, workspace.results
    total = count_text(len(wells), "well")
    unknown = [well.name for well in wells if not well.roles]
    without_tops = [well.name for well in wells if not well.tops]
    has_tops = len(without_tops) < len(wells)
    has_zones = MARINE.casefold() in project.settings.parameters.columns
    cored = sum(bool(well.core.descriptions) for well in wells)
    plugged = sum(bool(well.core.plugs) for well in wells)
    noted = sum(bool(well.notes) for well in wells)
    classified = sum(bool(result.log) for result in results.values())

    logs = f"{total} open."
    if unknown:
        logs += f" No log is recognised in {list_first_few(unknown, 3)}."
    if noted:
        logs += f" Something was assumed or repaired in {noted:,}."
    tops = "None. With tops, a model can use the position in a zone, and summaries go by zone."
    if has_tops:
        tops = f"Missing in {list_first_few(without_tops, 3)}." if without_tops else "Every well has tops."
        tops += "" if has_zones else " No zone is marked marine or nonmarine."
    core = f"{cored:,} of {total} cored." if cored else "No well has core facies to learn from."
    model = f"{run.name} is in use." if run else "No model is trained yet."
    facies = f"{classified:,} of {total} classified."
    if len(results) > classified:
        facies += f" {len(results) - classified:,} failed."
    curves = f"{plugged:,} of {total} with plugs." if plugged else "No well has plugs."
    if project.curve_runs:
        curves += f" {count_text(len(project.curve_runs), 'model')} of a curve trained."
    else:
        curves += " A missing log, or plug porosity and permeability, can be predicted."
    curve_commands = {
        "Predict a curve": "Predict a curve…",
        "Core plugs": "Import plugs…",
        "Shift core": "Shift core…",
    }
    return [
        Stage(
            "Logs",
            logs,
            bool(wells),
            {"Open wells": "Open wells…", "View Inventory": "Inventory", "View Assumptions": "Assumptions"},
        ),
        Stage("Tops", tops, has_tops, {"Tops": "Import tops…", "Zones": "Import zones…"}, is_optional=True),
        Stage(
            "Curves",
            curves,
            bool(project.curve_runs),
            curve_commands,
            is_optional=bool(cored or run or not plugged),
        ),
        Stage(
            "Core",
            core,
            bool(cored),
            {
                "Core": "Import core…",
                "Core from a curve": "Core from a curve…",
                "Find electrofacies": "Do without: electrofacies…",
            },
            is_optional=bool(run),
        ),
        Stage("Model", model, bool(run), {"Train": "Train…", "Open a model": "Open a model…"}),
        Stage(
            "Facies",
            facies,
            bool(wells) and len(results) == len(wells),
            {"Classify all wells": "Classify all", "View Review": "Review"},
        ),
        Stage(
            "Export",
            "The facies can be handed over." if classified else "There is nothing to hand over yet.",
            False,
            {"Facies logs": "Export facies…", "Hand over": "Hand over…", "Report": "Report…"},
        ),
    ]


def next_stage(stages: list[Stage]) -> Stage:
    return next(stage for stage in stages if not stage.is_done and not stage.is_optional)
