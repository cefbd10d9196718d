"""From format 2 to format 3."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lithoscope.engine.base.progress import steps

if TYPE_CHECKING:
    from lithoscope.engine.storage.parts import Parts
    from lithoscope.engine.storage.records import Record


def upgrade_model(model: Record) -> Record:
    _upgrade_recipe(model["recipe"])
    if "target" not in model:
        model["cored_depths"] = None
        model["scheme"]["found_by"] = "" if model["from_core"] else model["id"]
    return model


def upgrade_project(project: Record, parts: Parts) -> Record:
    for choices in project["layout"].get("choices", {}).values():  # what each dialog was left with
        if isinstance(choices, dict) and "recipe" in choices:
            _upgrade_recipe(choices["recipe"])
    for scheme in filter(None, [project["scheme"], *project["schemes"]]):
        scheme["found_by"] = ""
    for run in project["curve_runs"].values():
        upgrade_model(run["model"])
    for reviews in project["curve_reviews"].values():
        for review in reviews.values():
            _upgrade_review(review)
    for run_key, run in project["runs"].items():
        upgrade_model(run["model"])
        for log in run["held_out"].values():
            _upgrade_facies_log(log, run["model"])
        for result in steps(project["results"][run_key].values(), "Upgrading the project"):
            _upgrade_review(result["review"])
            if result["log"]:
                parts.rewrite(result["log"], _upgrade_facies_log(parts.read(result["log"]), run["model"]))
    runs = sorted(project["runs"].values(), key=lambda run: run["key"] == project["layout"].get("run"))
    for well in project["wells"].values():
        well["paint"] = _upgrade_paint(well["paint"], {run["model"]["id"]: run["model"] for run in runs})
    return project


def _upgrade_recipe(recipe: Record) -> None:
    recipe["everywhere"] = False


def _upgrade_review(review: Record) -> None:
    review["why_outside"] = ""


def _upgrade_facies_log(log: Record, model: Record) -> Record:
    log.update(outside=None, why_outside="")
    log["scheme"]["found_by"] = model["scheme"]["found_by"]
    return log


def _upgrade_paint(layers: list[Record], models: dict[str, Record]) -> list[Record]:
    """Format 2 kept paint by model. Where two models of one scheme differ, the last of `models` is on top."""
    ranks = {model_id: rank for rank, model_id in enumerate(models)}
    upgraded: list[Record] = []
    for layer in sorted(layers, key=lambda layer: ranks.get(layer["model_id"], -1)):
        if model := models.get(layer["model_id"]):
            scheme = model["scheme"]
        else:
            scheme = None if layer["can_train"] else _scheme_of_lost_electrofacies(layer)
        new = {"scheme": scheme, "beds": layer["beds"]}
        upgraded = [*(other for other in upgraded if other != new), new]
    return upgraded


def _scheme_of_lost_electrofacies(layer: Record) -> Record:
    """Their model is not in the project, so their codes are unknown, and they are matched by name."""
    names = sorted({label for *_, label in layer["beds"]["items"]})
    look = {"colour": "#95a5a6", "pattern": "none", "neighbours": [], "key": False, "merges": []}
    facies = [{"code": -number, "name": name, **look} for number, name in enumerate(names, 1)]
    return {"name": "Electrofacies", "facies": facies, "ignores_signs": False, "found_by": layer["model_id"]}
