"""From format 2 to format 3."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lithoscope.engine.base.names import spell_zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.storage.migrations import STILL_CURRENT
from lithoscope.engine.storage.migrations.version_1 import EVERYTHING

if TYPE_CHECKING:
    from lithoscope.engine.storage.parts import Parts
    from lithoscope.engine.storage.records import Record


def upgrade_model(model: Record) -> Record:
    _upgrade_recipe(model["recipe"])
    # A model must go on reading its inputs as it did in training.
    preparation = model["preparation"]
    preparation["settings"] = _take_settings(preparation, as_written=True)
    preparation["selection"] = preparation["selection"] | {"as_written": True}
    model["cored_depths"] = None
    names, digests = model.pop("wells"), model.pop("digests")
    wells = [
        {
            "name": name,
            "uwi": "",
            "digest": digest,
            "fingerprints": [],
            "inputs": _digests(),
            "labels": _digests(),
        }
        for name, digest in zip(names, digests, strict=True)
    ]
    model["training_wells"] = {"items": wells}
    if "target" in model:
        # An expected value needs the held-out errors and the measured values, and format 2 kept neither.
        return model | {"kind": "curve", "id": "", "mean": None}
    if trials := model["predictor"]["net_trials"]:
        trials["predicted"] = None
    for fit in model["predictor"]["fits"]:
        if committee := fit["estimator"].get("committee"):
            del committee["weighting"]["nearby_if_short"]
    for well, uwi, inputs in zip(wells, model.pop("uwis"), model.pop("inputs_digests"), strict=False):
        well.update(uwi=uwi, inputs=_digests(values=inputs))
    wells[0]["fingerprints"] = model.pop("fingerprints").tolist()  # those of all the wells were kept together
    model["kind"] = "facies" if model.pop("from_core") else "clusters"
    model["scheme"]["found_by"] = model["id"] if model["kind"] == "clusters" else ""
    return model


def upgrade_project(project: Record, parts: Parts) -> Record:
    for choices in project["layout"].get("choices", {}).values():  # what each dialog was left with
        if isinstance(choices, dict) and "recipe" in choices:
            _upgrade_recipe(choices["recipe"])
    for scheme in filter(None, [project["scheme"], *project["schemes"]]):
        scheme["found_by"] = ""
    for run_key, run in project["runs"].items():
        has_digests = bool(run["model"]["inputs_digests"])
        run.update(kind="facies run", model=upgrade_model(run["model"]), changed_wells={})
        for log in run["held_out"].values():
            _upgrade_facies_log(log, run["model"])
        for result in steps(project["results"][run_key].values(), "Upgrading the project"):
            _upgrade_review(result["review"])
            # Some logs are now read differently, so the inputs are checked. Those of format 1 cannot be.
            records = result.pop("settings_digest")
            result.update(
                inputs=_digests("" if has_digests else records, result.pop("inputs_digest")), reviewed=""
            )
            if result["log"]:
                parts.rewrite(result["log"], _upgrade_facies_log(parts.read(result["log"]), run["model"]))
    runs = sorted(project["runs"].values(), key=lambda run: run["key"] == project["layout"].get("run"))
    for well in project["wells"].values():
        well["survey"] = well["survey"] and well["survey"] | {"rig_floor": None}
        if plugs := well["core"]["plugs"]:
            plugs["is_left_out"] = None
        for log_set in well["log_sets"]["items"]:
            for heading in log_set["index"], *log_set["headings"].values():
                heading["lineage"] = []
        well["paint"] = _upgrade_paint(well["paint"], {run["model"]["id"]: run["model"] for run in runs})
    _gather_settings(project)
    project["selection"] = project["selection"] | {"as_written": False}
    project["summation"] = _take_summation(project)
    project.update(lumpings=[], hand_over_options=_usual_hand_over_options())
    _move_curve_runs(project)
    _rename_scores_view(project["layout"].get("pages") or {})
    return project


def _rename_scores_view(pages: Record) -> None:
    """Format 2 called the Scores view "Results". The page of that name, in `pages["page"]`, keeps it."""
    for place in pages.keys() & {"beside", "front"}:
        pages[place] = ["Scores" if name == "Results" else name for name in pages[place]]


def _take_settings(owner: Record, as_written: bool = False) -> Record:
    cells = [_marine(zone, marine) for zone, marine in owner.pop("environments").items()]
    formulas = [each | {"as_written": as_written, "fitted_to": ""} for each in owner.pop("formulas")]
    return {
        "parameters": {"cells": cells},
        "formulas": formulas,
        "normalisations": owner.pop("normalisations"),
    }


def _gather_settings(project: Record) -> None:
    """Each well had copies of the project's settings, and perhaps environments of its own."""
    shared, own = project["environments"], []
    for well in project["wells"].values():
        for zone, marine in well.pop("environments").items():
            if shared.setdefault(zone, marine) != marine:
                own.append(_marine(zone, marine, well["name"]))
        del well["formulas"], well["normalisations"]
        well["settings"] = {"parameters": {"cells": []}, "formulas": [], "normalisations": []}
    project["settings"] = _take_settings(project)
    project["settings"]["parameters"]["cells"] += own


def _marine(zone: str, is_marine: bool, well: str = "") -> Record:
    zone = spell_zone_key(zone)
    return {"name": "MARINE", "value": float(is_marine), "well": well, "zone": zone, "facies": "", "unit": ""}


def _move_curve_runs(project: Record) -> None:
    """Format 2 kept them apart, and removed a prediction as soon as it was stale."""
    reviews = project.pop("curve_reviews")
    for key, run in project.pop("curve_runs").items():
        run.update(kind="curve run", model=upgrade_model(run["model"]), fitted_shifts=[], changed_wells={})
        if samples := run["held_out"]:
            samples["mean"] = samples["predicted"] * float("nan")
        project["runs"][key], project["results"][key] = run, {}
        for well_key, review in reviews.get(key, {}).items():
            _upgrade_review(review)
            inputs = _digests("" if review["problem"] else STILL_CURRENT)
            project["results"][key][well_key] = {
                "review": review,
                "inputs": inputs,
                "reviewed": "",
                "log": None,
            }


def _digests(records: str = "", values: str = "") -> Record:
    return {"records": records, "values": values}


def _upgrade_recipe(recipe: Record) -> None:
    recipe.update(everywhere=False, selection=recipe["selection"] | {"as_written": False})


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
        elif layer["can_train"]:
            scheme = None
        else:
            scheme = _scheme_of_names({label for *_, label in layer["beds"]["items"]}, layer["model_id"])
        new = {"scheme": scheme, "beds": layer["beds"]}
        upgraded = [*(other for other in upgraded if other != new), new]
    return upgraded


def _take_summation(project: Record) -> Record:
    """Format 2 kept the choices in the window's layout, with net facies under a spelling of their scheme."""
    pay = project["layout"].pop("pay", {})
    known = [
        project["scheme"],
        *project["schemes"],
        *(run["model"]["scheme"] for run in project["runs"].values()),
    ]
    net = []
    for spelling, names in pay.get("net", {}).items():
        schemes = [scheme for scheme in known if scheme and _spell_facies(scheme) == spelling]
        net += [{"scheme": scheme, "names": names} for scheme in schemes]
        if names and not schemes:
            net.insert(0, {"scheme": _scheme_of_names(set(names), ""), "names": names})
    options = {
        "net": [],
        "selection": project["selection"],  # which pay followed, as the charts did
        "porosity": pay.get("porosity", ""),
        "permeability": pay.get("permeability", ""),
        "depth": pay.get("depth", "MD"),
        "zone_thickness": pay.get("zone_thickness", 0.0),
        **dict.fromkeys(["reservoir", "pay", "saturation", "shale", "water_contact", "gas_contact"], ""),
        "min_bed": 0.0,
        "recorded": [],
    }
    return {"net": net, "options": options}


def _usual_hand_over_options() -> Record:
    selection = EVERYTHING | {"as_written": False}
    report = {"title": "", "author": "", "date": "", "leave_out": [], "scale": 0}
    return report | {"selection": selection, "names": {}, "curves": [], "layers": 10}


def _spell_facies(scheme: Record) -> str:
    def spell(facies: Record) -> str:
        code, name = facies["code"], facies["name"]
        return (name if name.endswith(f" {code}") else f"{code} {name}") + (" (key)" if facies["key"] else "")

    return "; ".join(map(spell, scheme["facies"]))


def _scheme_of_names(names: set[str], found_by: str) -> Record:
    """Stands in for a scheme that the project no longer has. Its codes are unknown, so it matches by name."""
    look = {"colour": "#95a5a6", "pattern": "none", "neighbours": [], "key": False, "merges": []}
    facies = [{"code": -number, "name": name, **look} for number, name in enumerate(sorted(names), 1)]
    return {"name": "", "facies": facies, "ignores_signs": False, "found_by": found_by}
