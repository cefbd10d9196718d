"""Handing over 515 synthetic wells, beside a script that does the bare bones of it."""

from functools import partial
from pathlib import Path

from timing import SCRATCH, Ratio, figure, python, seconds, synthetic_field, synthetic_model, watched

from lithoscope import engine


def handing_over():
    field, model, saved = synthetic_field(515), synthetic_model()[0], SCRATCH / "field.lithoscope"
    wells, run = engine.open_wells(field / "las", tops=field / "tops.csv"), engine.Run(model)
    project = engine.Project().with_wells(wells).with_runs([run])
    project = project.with_results(run.key, engine.classify_wells(model, wells))
    project = engine.set_up_properties(project, 0.05).project
    engine.save_project(project.with_pay_options(reservoir="PHIE > 0.05", pay="SW < 0.6"), saved)
    engine.export_wells(project, run.key, wells, SCRATCH / "classified", curves=["original", "probabilities"])

    script = Path(__file__).with_name("notebook_hand_over.py")
    theirs = seconds(partial(python, script, SCRATCH / "classified", SCRATCH / "theirs", field / "tops.csv"))
    ours, memory = watched("hand-over", saved, "-o", SCRATCH / "ours")
    yield f"{Ratio('Hand over 515 synthetic wells', theirs, ours, 2)}; {memory:.0f} MB"
    ours, memory = watched("hand-over", saved, "--leave-out", "cpi", "-o", SCRATCH / "ours")
    yield f"{figure('  again, with no CPI in the report', ours)} {memory:.0f} MB"
