"""From format 1 to format 2. Format 1 stored named tuples as lists, and one depth axis a well."""

import hashlib
import math
from collections import namedtuple
from typing import Any

import numpy as np

from lithoscope.engine.base.names import name_key, zone_key
from lithoscope.engine.base.progress import steps
from lithoscope.engine.formats.las.header import Header
from lithoscope.engine.storage.migrations import STILL_CURRENT
from lithoscope.engine.storage.parts import Parts
from lithoscope.engine.storage.records import Record

_METRES = {"m": 1.0, "ft": 0.3048, "0.1in": 0.00254}
_UNITS = {
    "GR": "API", "PHI": "%", "N-D": "%", "PE": "b/e", "Rta": "ohm.m", "DT": "us/ft", "RHOB": "g/cm3",
    "NPHI": "v/v", "DPHI": "v/v", "Th": "ppm", "K": "%", "U": "ppm", "Rm": "ohm.m", "Rs": "ohm.m",
    "DTS": "us/ft", "SP": "mV", "CALI": "in", "DRHO": "g/cm3", "NM-M": "", "RPos": "",
}  # fmt: skip
_ROLES = {"PHI": ["NPHI", "DPHI"], "N-D": ["NPHI", "DPHI"], "Rta": ["RT"], "NM-M": [], "RPos": []}
EVERYTHING: Record = {
    "wells": [],
    "zones": [],
    "depths": [],
    "where": "",
    "lasso": None,
    "depth_unit": "",
    "curve_units": [],
}
"""The selection of all samples, as format 2 stores it."""


def upgrade_model(model: Record) -> Record:
    model["recipe"].update(scales={}, selection=EVERYTHING, decision="likeliest", costs=None)
    model["recipe"].update(target="", target_scale="")
    model["recipe"]["groups"] = 0 if model["from_core"] else len(model["class_codes"])
    model["predictor"].update(costs=None, held_out=[], fewest_logs=2, net_trials=None)
    model.update(uwis=[], inputs_digests=[], fingerprints=np.zeros(0, np.int64), unused_curves=[])
    model.update(log_checks=None, expectation=None, held_out_scores=[])
    model["stratigraphy"] = {"zones": model["preparation"]["zones"], "columns": []}
    _upgrade_preparation(model["preparation"])
    _upgrade_scheme(model["scheme"])
    for fit in model["predictor"]["fits"]:
        bits = range(len(model["preparation"]["definitions"]))
        fit["inputs"] = np.array([fit["inputs"] >> bit & 1 for bit in bits], bool)
        if fit["estimator"].get("method") in ("ann", "hybrid"):
            fit["estimator"]["settings"]["optimiser"] = "lbfgs"
        if ensemble := fit["estimator"].get("ensemble"):
            ensemble["trees"] = _name_values(ensemble["trees"], "columns thresholds scores")
            ensemble["coding"] = _name_values(ensemble["coding"], "centre gain telltales")
            ensemble["network"] = _name_values(ensemble["network"], "hidden output")
    return model


def upgrade_project(project: Record, parts: Parts) -> Record:
    project.setdefault("tables", [])
    project.update(formulas=[], selection=EVERYTHING)
    project.update(curve_runs={}, curve_reviews={})
    for scheme in filter(None, [project["scheme"], *project["schemes"]]):
        _upgrade_scheme(scheme)
    for normalisation in project["normalisations"]:
        normalisation.update(counts_left_out=False, only_zones=[], only_depths=[])
    wells, runs = project["wells"], project["runs"]
    for run_key, results in project["results"].items():
        for well_key, result in steps(results.items(), "Upgrading the project"):
            _upgrade_result(result, wells[well_key], runs[run_key]["model"], parts)
    for run in runs.values():
        _upgrade_run(run, wells, parts)
    for well in steps(wells.values(), "Upgrading the project"):
        _upgrade_well(well, [run["model"] for run in runs.values()], parts)
    zones = {name for well in wells.values() for name, _ in well["tops"]}
    for owner in project, *wells.values():
        _upgrade_environments(owner["environments"], zones)
    return project


def _upgrade_environments(environments: Record, zones: set[str]) -> None:
    """Format 1 kept each zone's environment under its letters and digits alone."""
    for zone in sorted(zones):
        if name_key(zone) in environments:
            environments[zone_key(zone)] = environments[name_key(zone)]


def _upgrade_scheme(scheme: Record) -> None:
    """Format 1 matched core labels by their letters and digits alone."""
    scheme["ignores_signs"] = True


def _upgrade_preparation(preparation: Record) -> None:
    names, log10 = preparation.pop("inputs"), preparation.pop("log10")
    preparation["definitions"] = [_define_input(name) for name in names]
    preparation["logarithms"] = [name for name in names if log10 and name in ("GR", "Rta", "Rm", "Rs")]
    preparation.update(formulas=[], selection=EVERYTHING, aliases=[], ignores_signs=True)
    preparation["bad_hole"] = {"zones": [], "ranges": [], "washout": None, "density_correction": None}
    preparation["bad_hole"].update(bit_sizes=[], screen=False)
    for normalisation in preparation["normalisations"]:
        normalisation.update(counts_left_out=True, only_zones=[], only_depths=[])


def _define_input(name: str) -> Record:
    roles = _ROLES.get(name, [name.upper()])
    return {
        "name": name,
        "source": "role" if roles else "tops",
        "description": "",
        "unit": _UNITS[name],
        "scale": "log" if _UNITS[name] == "ohm.m" else "linear",
        "requires": roles,
        "floor": 0.01,
        "categories": [],
    }


def _upgrade_run(run: Record, wells: Record, parts: Parts) -> None:
    upgrade_model(run["model"])
    run["fitted_shifts"] = []
    for well_key, log in run["held_out"].items():
        _upgrade_facies_log(log, wells.get(well_key), parts)


def _upgrade_result(result: Record, well: Record, model: Record, parts: Parts) -> None:
    figures = "expected expected_low expected_high correct commonest key_correct"
    result["review"].update(dict.fromkeys(figures.split(), math.nan), scored_on="", correction=None)
    is_current = result.pop("signature") == _settings_digest(well, model)
    result["settings_digest"] = STILL_CURRENT if is_current else ""
    result["inputs_digest"] = result.pop("basis")
    if result["log"]:
        log = parts.read(result["log"])
        _upgrade_facies_log(log, well, parts)
        parts.rewrite(result["log"], log)


def _upgrade_facies_log(log: Record, well: Record | None, parts: Parts) -> None:
    """Format 1 matched a log to its well by its length."""
    _upgrade_scheme(log["scheme"])
    count = len(log["codes"])
    log.update(well_key="", well_digest="", depth=np.full(count, np.nan))
    if well and well["data"]["rows"] == count:
        depth = parts.read(well["data"]["part"])["depth"]
        log.update(well_key=well["key"], well_digest=well["data"]["digest"], depth=depth)


def _upgrade_well(well: Record, models: list[Record], parts: Parts) -> None:
    header = Header([parts.read(well["data"]["part"])["header"].encode()])
    well["depth_unit_guessed"] = any(note.startswith("No depth unit is stated") for note in well["notes"])
    log_set = {
        "index": _upgrade_heading(well.pop("index")),
        "headings": {name: _upgrade_heading(curve) for name, curve in well.pop("curves").items()},
        "data": well.pop("data"),
        "name": "",
        "source": "",
        "parameters": [each._asdict() for each in header.parameters],
    }
    well["log_sets"] = {"items": [log_set], "metres": _METRES[well["depth_unit"]]}
    for role, assignment in well["roles"].items():
        well["roles"][role] = _name_values(assignment, "curve unit matrix by_user")
    if well["location"]:
        well["location"] = _name_values(well["location"], "x y geographic")
    well.update(formulas=[], splices={}, log_edits=[], aliases=[], tables=[])
    well["exclusions"].update(bit_sizes=[], screen=True)
    for normalisation in well["normalisations"]:
        normalisation.update(counts_left_out=False, only_zones=[], only_depths=[])
    well.update(tops_unit_assumed=False, tops_faults=[], levels={}, level="", survey=None, elevation=None)
    _upgrade_core(well)
    _upgrade_paint(well, models)


def _upgrade_core(well: Record) -> None:
    shifts = []
    if shift := well.pop("core_shift"):
        shifts.append({"top": -math.inf, "base": math.inf, "shift": shift, "fitted": False})
    well["core"] = {
        "descriptions": well["core"],
        "curve": well.pop("core_curve"),
        "plugs": None,
        "photos": [],
        "shifts": shifts,
    }


def _upgrade_paint(well: Record, models: list[Record]) -> None:
    """Format 1 laid a well's paint over every run, so each run keeps it."""
    beds, well["paint"] = well.pop("edits"), []
    if beds["items"]:
        can_train = {"": True} | {model["id"]: model["from_core"] for model in models}
        well["paint"] = [{"model_id": id, "beds": beds, "can_train": can} for id, can in can_train.items()]


def _upgrade_heading(curve: list[str]) -> Record:
    return _name_values([*curve, "file"], "mnemonic unit description legend origin")


def _name_values(values: list[Any], keys: str) -> Record:
    return dict(zip(keys.split(), values, strict=True))


def _settings_digest(well: Record, model: Record) -> str:
    """As format 1 worked it out: from the text of the Python objects, hence these names."""
    make_type: Any = namedtuple
    assignment = make_type("Assignment", "curve unit matrix by_user")
    top = make_type("Top", "name depth")
    exclusions = make_type("Exclusions", "zones ranges washout density_correction")
    rules = well["exclusions"]
    ranges = tuple(map(tuple, rules["ranges"]))
    settings = (
        well["data"]["digest"],
        {role: assignment(*values) for role, values in well["roles"].items()},
        well["core_curve"],
        tuple(top(*values) for values in well["tops"]),
        well["environments"],
        exclusions(tuple(rules["zones"]), ranges, rules["washout"], rules["density_correction"]),
    )
    text = repr((settings, tuple(model["class_codes"])))
    return hashlib.sha1(text.encode(), usedforsecurity=False).hexdigest()
