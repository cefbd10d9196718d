"""Which sets of inputs get a fit, and which fit a sample gets.

Dubois and others (2004) trained one model with PE and one without. This does the same for any missing log.
A set of inputs is a mask, with one entry for each of the model's columns.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.learning.examples import has_enough_logs
from lithoscope.engine.logs.inputs.values import CATEGORY_MARK, are_measured
from lithoscope.engine.methods.numerics.patterns import distinct_rows

# Inputs that go missing together, because they come from one tool.
_TOOLS = ({"NPHI", "PHI", "N-D"}, {"RHOB", "DPHI", "PHI", "N-D"}, {"Th", "K", "U"})
_MOST_SEEN = 8
_MOST_TOOLS = 16  # with more, a fit without each would take longer than it is worth
_LEAST_SEEN_SHARE = 0.005
_LEAST_SHARE = 0.1  # of the training samples; a fit on fewer would not know the rock


def input_sets(values: Floats, names: Sequence[str], fewest_logs: int = 2) -> Mask:
    """(samples, columns): the inputs that each sample has, or none where that is too little to go on."""
    present = ~np.isnan(values)
    is_enough = has_enough_logs(present, names)
    if fewest_logs < 2:
        is_enough |= present[:, are_measured(names)].any(axis=1)
    present[~is_enough] = False
    return present


def rows_with(has: Mask, inputs: Mask) -> Ints:
    """The samples that have all those inputs."""
    return np.flatnonzero(has[:, inputs].all(axis=1))


def name_variants(used: Mask, names: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each sample's variant as a number, -1 where it is unclassified, and the name of each variant."""
    sets, variant = distinct_rows(used)
    if len(sets) and not sets[0].any():
        sets, variant = sets[1:], variant - 1
    kind = np.int16 if len(sets) < 2**15 else np.int32
    return variant.astype(kind), tuple(variant_name(inputs, names) for inputs in sets)


def variant_name(inputs: Mask, names: Sequence[str]) -> str:
    """PE, NoPE, NoPE NoRta and so on."""
    lacking = dict.fromkeys(f"No{_input_of(names[column])}" for column in np.flatnonzero(~inputs).tolist())
    with_pe = ["PE"] if "PE" in names and "NoPE" not in lacking else []
    return " ".join([*with_pe, *lacking]) or "all inputs"


def input_sets_to_fit(training: Mask, names: Sequence[str]) -> list[Mask]:
    """The sets worth a fit, fullest first.

    They are those common in training, and the fullest of them without each tool; all also without PE.
    """
    seen, set_of = distinct_rows(training)
    counts = np.bincount(set_of)

    def keep_supported(sets: Iterable[Mask]) -> list[Mask]:
        distinct = {inputs.tobytes(): inputs for inputs in sets}.values()
        return [
            inputs
            for inputs in sorted(distinct, key=lambda inputs: (-inputs.sum(), inputs[::-1].tobytes()))
            if counts[rows_with(seen, inputs)].sum() >= _LEAST_SHARE * len(training)
            and has_enough_logs(inputs[None], names)[0]
        ]

    def without(inputs: Mask, tool: Collection[str]) -> Mask:
        return inputs & [_input_of(name) not in tool for name in names]

    by_count = np.argsort(-counts, kind="stable")[:_MOST_SEEN]
    common = [seen[each] for each in by_count if counts[each] >= _LEAST_SEEN_SHARE * len(training)]
    # Many logs, each with its own gaps, may leave no set common, so the usual logs are a set too.
    common = common or [training.mean(axis=0) >= 1 - 0.5 / len(names)]
    fullest = keep_supported(common)[:1] or common[:1]
    alone = [name for name in dict.fromkeys(map(_input_of, names)) if name not in set().union(*_TOOLS)]
    tools = [*_TOOLS, *({name} for name in alone[:_MOST_TOOLS])]
    reduced = [without(inputs, tool) for inputs in fullest for tool in tools]
    return keep_supported(each for inputs in common + reduced for each in (inputs, without(inputs, ["PE"])))


def choose_fits(fitted: Sequence[Mask], has: Mask) -> Ints:
    """For each sample, the first of the fitted sets that asks for nothing that it lacks; or -1."""
    seen, set_of = distinct_rows(has)
    chosen = np.full(len(seen), -1)
    for number in reversed(range(len(fitted))):
        chosen[rows_with(seen, fitted[number])] = number
    return chosen[set_of]


def _input_of(column: str) -> str:
    """An input of categories has a column for each."""
    return column.partition(CATEGORY_MARK)[0]
