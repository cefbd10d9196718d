"""What it costs to mistake one facies for another."""

from dataclasses import dataclass

import numpy as np

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.wells.scheme import Scheme


@dataclass(frozen=True, repr=False)
class CostTable:
    """The cost of each call: one row for each facies in the rock, and one column for each facies predicted.

    `CostTable(("Sand", "Shale"), ((0, 5), (1, 0)))` makes missed sand five times as costly as false sand.
    """

    labels: tuple[str, ...]
    """The facies of the rows and of the columns, by code or by name."""
    costs: tuple[tuple[float, ...], ...]

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", tuple(map(str, self.labels)))
        object.__setattr__(self, "costs", tuple(tuple(map(float, row)) for row in self.costs))
        count = len(self.labels)
        if count < 2 or len(self.costs) != count or any(len(row) != count for row in self.costs):
            raise LithoscopeError("A cost table needs two facies or more, with a row and a column for each.")
        costs = np.array(self.costs)
        if not np.isfinite(costs).all():
            raise LithoscopeError("Every cell of a cost table must hold a number.")
        for position, label in enumerate(self.labels):
            if costs[position].min() < costs[position, position]:
                raise LithoscopeError(
                    f"In the row of {label}, a wrong facies costs less than the right one. "
                    "Write costs, not scores: 0 for the right facies, and more for a worse mistake."
                )
        if (costs == costs.diagonal()[:, None]).all():
            raise LithoscopeError(
                "No mistake in this cost table costs anything. Give mistakes a cost above 0."
            )

    def __repr__(self) -> str:
        return f"<CostTable of {len(self.labels)} facies>"

    def in_order_of(self, scheme: Scheme) -> Floats:
        """The costs by position in the scheme. Labels that the scheme merges share their mean cost."""
        codes = [scheme.code_of(label) for label in self.labels]
        members = np.equal.outer(codes, scheme.codes)
        absent = [facies.label for facies in scheme.facies if facies.code not in codes]
        if absent:
            raise LithoscopeError(
                f"The cost table has no row for {', '.join(absent[:6])}. "
                "Give every facies a row and a column, headed by its code or its name."
            )
        return merge_costs(np.array(self.costs), members)


def merge_costs(costs: Floats, members: np.ndarray) -> Floats:
    """Costs between groups of facies. `members` is facies by group; a mistake within a group is none."""
    shares = members / members.sum(axis=0)
    merged = shares.T @ costs @ shares
    np.fill_diagonal(merged, costs.diagonal() @ shares)
    return merged
