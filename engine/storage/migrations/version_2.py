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
    return model


def upgrade_project(project: Record, parts: Parts) -> Record:
    for choices in project["layout"].get("choices", {}).values():  # what each dialog was left with
        if isinstance(choices, dict) and "recipe" in choices:
            _upgrade_recipe(choices["recipe"])
    for run in project["curve_runs"].values():
        upgrade_model(run["model"])
    for reviews in project["curve_reviews"].values():
        for review in reviews.values():
            _upgrade_review(review)
    for run_key, run in project["runs"].items():
        upgrade_model(run["model"])
        for log in run["held_out"].values():
            _upgrade_facies_log(log)
        for result in steps(project["results"][run_key].values(), "Upgrading the project"):
            _upgrade_review(result["review"])
            if result["log"]:
                parts.rewrite(result["log"], _upgrade_facies_log(parts.read(result["log"])))
    return project


def _upgrade_recipe(recipe: Record) -> None:
    recipe["everywhere"] = False


def _upgrade_review(review: Record) -> None:
    review["why_outside"] = ""


def _upgrade_facies_log(log: Record) -> Record:
    log.update(outside=None, why_outside="")
    return log
