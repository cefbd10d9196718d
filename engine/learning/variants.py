"""The report's PE and NoPE models, made general: which sets of inputs get a fit, and which fit a sample gets.

A set of inputs is a bit mask: bit i stands for the model's input i.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from lithoscope.engine.base.arrays import Floats, Ints, Mask
from lithoscope.engine.learning.examples import has_enough_logs

# Inputs that go missing together, because they come from one tool.
_TOOLS = ({"NPHI", "PHI", "N-D"}, {"RHOB", "DPHI", "PHI", "N-D"}, {"Th", "K", "U"})
_MOST_SEEN = 8
_LEAST_SHARE = 0.1  # of the training samples; a fit on fewer would not know the rock


def input_sets(values: Floats, names: Sequence[str]) -> Ints:
    """The inputs that each sample has, or 0 where that is too little to go on."""
    present = ~np.isnan(values)
    return np.where(has_enough_logs(present, names), present @ (1 << np.arange(len(names))), 0)


def columns_of(inputs: int, count: int) -> Mask:
    return (inputs >> np.arange(count) & 1).astype(bool)


def name_variants(used: Ints, names: Sequence[str]) -> tuple[Ints, tuple[str, ...]]:
    """Each sample's variant as a number, -1 where it is unclassified, and the name of each variant."""
    sets, variant = np.unique(np.append(0, used), return_inverse=True)
    return (variant[1:] - 1).astype(np.int16), tuple(variant_name(inputs, names) for inputs in sets[1:])


def variant_name(inputs: int, names: Sequence[str]) -> str:
    """PE, NoPE, NoPE NoRta and so on."""
    lacking = [
        f"No{name}" for name, has in zip(names, columns_of(inputs, len(names)), strict=True) if not has
    ]
    with_pe = ["PE"] if "PE" in names and "NoPE" not in lacking else []
    return " ".join(with_pe + lacking) or "all inputs"


def input_sets_to_fit(training: Ints, names: Sequence[str]) -> list[int]:
    """The sets worth a fit: those common in training, and the fullest less PE, less any one tool, or both."""
    seen, counts = np.unique(training, return_counts=True)

    def supported(sets: Iterable[int]) -> list[int]:
        return [
            inputs
            for inputs in sorted(set(sets), key=lambda inputs: (-inputs.bit_count(), inputs))
            if counts[seen & inputs == inputs].sum() >= _LEAST_SHARE * len(training)
            and has_enough_logs(columns_of(inputs, len(names))[None], names)[0]
        ]

    def bits(group: Iterable[str]) -> int:
        return sum(1 << names.index(name) for name in group if name in names)

    by_count = np.argsort(-counts, kind="stable")[:_MOST_SEEN]
    common = [int(seen[i]) for i in by_count if counts[i] >= 0.005 * len(training)]
    fullest = supported(common)[:1] or common[:1]
    tools = [*_TOOLS, *({name} for name in names if not any(name in tool for tool in _TOOLS))]
    reduced = [inputs & ~bits(tool) for inputs in fullest for tool in tools]
    return supported(each for inputs in common + reduced for each in (inputs, inputs & ~bits(["PE"])))


def best_of(fitted: Sequence[int], has: int) -> int:
    """The first of the sets, fullest first, that asks for nothing that the sample lacks; or 0."""
    return next((inputs for inputs in fitted if inputs & has == inputs), 0)
