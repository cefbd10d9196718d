"""Training: against the usual libraries, and each method on a small and a large field."""

from functools import partial

from networks import ann_against_mlp, som_against_minisom
from timing import LABEL, SCRATCH, Ratio, command_line, data, figure, panoma, seconds, watched

from lithoscope import engine
from lithoscope.engine.methods.registry import METHODS


def networks():
    for work, (theirs, ours, note), goal in (
        ("Train ann to the same loss as MLPClassifier", ann_against_mlp(), 2),
        ("Train and map a 20x20 som, against MiniSom", som_against_minisom(), 10),
    ):
        yield Ratio(work, theirs, ours, goal)
        yield f"    {note}"


def methods():
    for method in METHODS:
        recipe = engine.Recipe(method)
        yield figure(
            f"{method}: validate and train, 9 Panoma wells",
            seconds(partial(engine.evaluate, panoma(), recipe)),
        )
        arguments = (
            data() / "north-sea" / "las",
            "--label",
            LABEL,
            "--method",
            method,
            "-o",
            SCRATCH / "model",
        )
        took, memory = watched("train", *arguments)
        yield f"{figure(f'{method}: command line, train on 160,000 samples', took)} {memory:.0f} MB"
    table = data() / "panoma" / "facies_vectors.csv"
    for work, arguments in {
        "study": ("study", table),
        "train": ("train", table, "-o", SCRATCH / "model"),
        "inspect one well": ("inspect", data() / "panoma" / "las" / "NOLAN.las"),
    }.items():
        yield figure(f"Command line: {work}, Panoma", seconds(partial(command_line, *arguments)))
