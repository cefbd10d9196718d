"""How the default method does on pieces of North Sea logs, each classified as a well of its own.

LITHOSCOPE_DATA=... python tests/benchmarks/short_logs.py
"""

import os
from pathlib import Path

import numpy as np
from accuracy import open_field

from lithoscope.engine import Recipe
from lithoscope.engine.learning.examples import Example
from lithoscope.engine.learning.facies.fitting import fit_predictor
from lithoscope.engine.learning.training import gather_examples

FOLDS = 4
SAND = 0  # its position in the scheme


def cut(example: Example, length: float) -> list[Example]:
    """The pieces that have labels, measured from the first label."""
    depth, labelled = example.logs.depth, example.labels >= 0
    piece_of = (depth - depth[labelled][0]) // length
    pieces = [np.flatnonzero(piece_of == piece) for piece in np.unique(piece_of[labelled])]
    return [
        example._replace(
            logs=example.logs.at(rows), labels=example.labels[rows], painted=example.painted[rows]
        )
        for rows in pieces
    ]


def sand_share(example: Example) -> float:
    return (example.labels[example.labels >= 0] == SAND).mean()


def score(examples, predictors, length, whole=False, with_tvdss=True) -> str:
    """With `whole`, the pieces are only counted, and the whole log is classified."""
    correct, found = [], []
    for number, example in enumerate(examples):
        predictor = predictors[number % FOLDS]
        example = example if with_tvdss else example._replace(logs=example.logs._replace(tvdss=None))
        of_well = predictor.predict(example.logs).choice if whole else None
        for piece in cut(example, length):
            if whole:
                choice = of_well[np.searchsorted(example.logs.depth, piece.logs.depth)]
            else:
                choice = predictor.predict(piece.logs).choice
            correct.append((choice == piece.labels)[piece.labels >= 0])
            if sand_share(piece) >= 0.6:
                found.append(choice[piece.labels == SAND] == SAND)
    return f"sand found {np.concatenate(found).mean():.2f}, correct {np.concatenate(correct).mean():.3f}"


def main() -> None:
    field = open_field(Path(os.environ["LITHOSCOPE_DATA"]), "north-sea")
    examples, *_ = gather_examples(field.wells, Recipe(), field.scheme)
    trainings = {
        "whole logs": lambda example: [example],
        "60 m pieces": lambda example: cut(example, 60),
        "sandy pieces": lambda example: [piece for piece in cut(example, 60) if sand_share(piece) > 0.2],
    }
    for name, prepare in trainings.items():
        predictors = []
        for fold in range(FOLDS):
            kept = [example for number, example in enumerate(examples) if number % FOLDS != fold]
            pieces = [piece for example in kept for piece in prepare(example)]
            predictors.append(fit_predictor(pieces, Recipe(), field.scheme))
        print(f"Trained on {name}\n  whole logs: {score(examples, predictors, 60, whole=True)}", flush=True)
        for length in 150, 60, 30:
            print(f"  {length} m: {score(examples, predictors, length)}", flush=True)
        print(f"  60 m without TVDSS: {score(examples, predictors, 60, with_tvdss=False)}", flush=True)


if __name__ == "__main__":
    main()
