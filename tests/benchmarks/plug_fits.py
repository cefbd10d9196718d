"""Mean predicted over mean measured permeability, from plug fits, in wells whose plugs were held out.

LITHOSCOPE_DATA=... python tests/benchmarks/plug_fits.py
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from timing import SCRATCH, data

from lithoscope import engine
from lithoscope.engine.logs.inputs.plug_choice import leave_out_plugs
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.summaries.plug_fits import (
    gather_porosity_and_permeability,
    group_by_core,
)
from lithoscope.engine.wells.core import Core
from lithoscope.engine.workflows.plugs import with_permeability_fits, with_rock_types


def mended_q204_plugs():
    """One table from the laboratory's sheets, without misprints such as 2971.5D and 2B.3."""
    sheets = []
    for path in sorted((data() / "core/q204-plugs").glob("*.csv")):
        sheet = pd.read_csv(path, dtype=str).iloc[:, [1, 2, 4]]
        sheet.columns = ["Depth (m)", "Kh (mD)", "Porosity (%)"]
        sheet = sheet.replace({",": ".", "D": "0", "B": "8"}, regex=True).dropna(subset="Depth (m)")
        sheets.append(sheet.assign(Well=path.stem.replace("_", "-")))
    pd.concat(sheets).to_csv(SCRATCH / "plugs.csv", index=False)
    return SCRATCH / "plugs.csv"


def with_types(wells):
    """The suggested limits have seen every well, which matters little."""
    return list(with_rock_types(engine.Project().with_wells(wells), replace=True).wells.values())


def fields():
    """Each field's wells, and whether the facies of a held-out well are to be predicted."""
    costa = engine.open_wells(data() / "core/costa")
    yield "COSTA, no facies", costa, False
    yield "COSTA, predicted rock types", with_types(costa), True
    q204 = engine.open_wells(
        data() / "fields/q204/logs.csv",
        label="FACIES",
        plugs=mended_q204_plugs(),
        match_core=True,
        define=["PHIE [v/v] = density_porosity(RHOB, matrix=2.65)"],
    )
    q204 = leave_out_plugs(q204, where="Porosity > 100")
    yield "q204, core facies", q204, False
    yield "q204, predicted facies", q204, True
    yield "q204, predicted rock types", with_types(q204), True
    volve = [
        engine.open_wells(path, plugs=path.with_name(f"{path.stem}_RCA.xls"), define=["PHIE = DPHI"])[0]
        for path in sorted((data() / "core/volve").glob("*.las"))
    ]
    yield "Volve, no facies", volve, False


def held_out_plugs(wells, well, predicts_facies):
    """At the well's plugs: the permeability that was measured, the curve, and the uncorrected lines."""
    others = [each for each in wells if each is not well]
    project = engine.Project().with_wells(others)
    blind = replace(well, core=replace(well.core, plugs=None))
    if predicts_facies:
        run = engine.evaluate(others, engine.Recipe("bayes"))
        blind = replace(blind, core=Core())
        project = project.with_runs([run])
    project = with_permeability_fits(project).with_wells([blind])
    if predicts_facies:
        project = project.with_results(run.key, engine.classify_wells(run.model, [project.wells[well.key]]))
    plugs = gather_porosity_and_permeability([well], "", "", group_by_core([well], None)[1], None)
    line = f"LINE [mD] = 10 ^ (PERM_INTERCEPT + PERM_SLOPE * [PHIE in {plugs.x.unit}])"
    blind = project.with_formula(line).wells[well.key]
    curves = [input_values(blind, name)[plugs.pool.rows[0]] for name in ("PERM", "LINE")]
    found = np.column_stack([plugs.pool.values[:, 1], *curves])[plugs.is_used]
    return found[~np.isnan(found).any(axis=1)]


def main():
    for name, wells, predicts_facies in fields():
        cored = [well for well in wells if well.core.plugs] or wells
        found = [held_out_plugs(wells, well, predicts_facies) for well in cored]
        measured, curve, line = np.concatenate(found).mean(axis=0)
        ratios = np.array([each[:, 1].mean() / each[:, 0].mean() for each in found])
        print(
            f"{name}: {sum(map(len, found)):,} plugs in {len(found)} wells. Ratio {curve / measured:.2f} "
            f"(goal 0.7 to 1.4), against {line / measured:.2f} for the lines alone. By well: median "
            f"{np.median(ratios):.2f}, from {ratios.min():.2f} to {ratios.max():.2f}, and "
            f"{np.count_nonzero((ratios >= 0.7) & (ratios <= 1.4))} within the goal"
        )
        plugs = np.concatenate(found)
        quarters = np.array_split(plugs[np.argsort(plugs[:, 1])], 4)
        by_quarter = ", ".join(f"{each[:, 1].mean() / each[:, 0].mean():.2f}" for each in quarters)
        print(f"    By quarters, from the lowest predictions to the highest: {by_quarter}")


if __name__ == "__main__":
    main()
