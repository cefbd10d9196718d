"""The short text that says what each file and curve of a hand-over is."""

import textwrap
from collections.abc import Collection, Mapping
from importlib.metadata import version

from lithoscope.engine.project.hand_over_options import CURVES
from lithoscope.engine.workflows.hand_over.checks import count_findings
from lithoscope.engine.workflows.hand_over.folder import CHECKSUMS
from lithoscope.engine.workflows.hand_over.study import Study
from lithoscope.engine.workflows.pay import describe_pay

FILES = {
    "las/": "A LAS 2.0 file for each well, with the curves below, against measured depth",
    "intervals.csv": "The same facies as beds, with zone, thickness, TVDSS, source and confidence",
    "legend.csv": "The code, name, colour and pattern of each facies",
    "zones.csv": "The code of each zone",
    "tops.csv": "The top and base of each zone in each well",
    "tops_petrel.txt": "The same tops, in Petrel's well tops format",
    "well_heads.csv": "Each well's location, and the elevation from which its depths are measured (KB)",
    "surveys.csv": "Deviation surveys. TVD is below KB",
    "core_shifts.csv": "Each cored interval at core depth, and its shift, which the facies here already have",
    "parameters.csv": "The numbers that formulas and cut-offs read. An empty Well, Zone or Facies means all",
    "tables.xlsx": "The summation and its basis; facies fractions, vertical proportions, beds and properties",
    "report.pdf": "The report",
}
_WIDTH = 100
_MOST_FINDINGS = 20
_MOST_FORMULAS = 12


def write_readme(study: Study, files: Mapping[str, str], curves: Collection[str], notes: list[str]) -> str:
    """`files` has the name that each of `FILES` was given, and `curves` the mnemonics in use."""
    options, run, findings = study.project.hand_over_options, study.run, study.findings
    about = [study.date, options.author, f"Lithoscope {version('lithoscope')}", f"{len(study.wells):,} wells"]
    listed = {files[usual]: text for usual, text in FILES.items() if usual in files}
    listed[CHECKSUMS] = "By these, a later hand-over to this folder knows which files it may replace"
    if absent := [usual for usual in FILES if usual not in files]:
        notes = [f"There is nothing to put in {', '.join(absent)}.", *notes]
    described = {
        options.name_of(usual): text
        for usual, text in (
            CURVES | dict.fromkeys(options.curves, "As in the project, with any edits")
        ).items()
        if usual == "PROB_" or options.name_of(usual) in curves
    }
    basis = [
        f"The prediction is by {run.name}. {run.describe_validation()}.",
        *(f"{each.name} = {each.expression}" for each in study.wells[0].formulas[:_MOST_FORMULAS]),
        f"The facies are lumped: {study.lumping}. Flags and properties go by the whole scheme."
        if study.lumping
        else "",
        describe_pay(study.summer, run.model) if study.summer else "",
        f"Only the rock {study.limit} is handed over." if study.limit else "",
        "Porosity, shale volume and saturation are fractions, and permeability is in mD. A null is unknown, "
        "and never 0. So is the TVDSS of a well that has no survey or elevation.",
    ]
    open_points = [count_findings(findings), *map(str, findings[:_MOST_FINDINGS])]
    if findings[_MOST_FINDINGS:]:
        open_points.append(f"The sheet Checks of {files['tables.xlsx']} lists them all.")
    parts = [
        f"{study.title}\n{', '.join(filter(None, about))}",
        "FILES\n" + _two_columns(listed) + "".join(f"\n{_wrap(note)}" for note in notes),
        "CURVES\n" + _two_columns(described),
        "BASIS\n" + "\n".join(map(_wrap, filter(None, basis))),
        "STALE, FAILED OR NOT YET CHECKED\n" + "\n".join(map(_wrap, open_points)),
    ]
    return ("\n\n".join(parts) + "\n").replace("\n", "\r\n")


def _two_columns(texts: Mapping[str, str]) -> str:
    width = max(map(len, texts)) + 2
    return "\n".join(_wrap(f"{name:<{width}}{text}.", width) for name, text in texts.items())


def _wrap(text: str, indent: int = 2) -> str:
    return textwrap.fill(text, _WIDTH, subsequent_indent=" " * indent, break_on_hyphens=False)
