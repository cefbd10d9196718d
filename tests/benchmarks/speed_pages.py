"""The Data page, on few wells and on thousands."""

from dataclasses import replace
from functools import partial

import pandas as pd
from speed_window import window
from timing import Ratio, seconds

from lithoscope import engine


def inventory():
    field = engine.demo_field(10)
    for count in 10, 5150:
        wells = [replace(field[n % 10], name=f"Well {n}", key=str(n)) for n in range(count)]

        def count_with_pandas(wells=wells):
            return pd.DataFrame({w.name: pd.DataFrame(w.samples.columns).notna().mean() for w in wells})

        with window() as app:
            app.workspace.begin(engine.Project().with_wells(wells), None)
            app.pane("Overview")
            ours = seconds(partial(app.pane, "Inventory"))
            work = f"Inventory of {count:,} wells on screen, against counting in pandas"
            if count > 10:  # for a few wells, the time is all in showing the view
                yield Ratio(work, seconds(count_with_pandas), ours, 1)
            for view in "Assumptions", "Values", "Inventory":
                yield app.timed(f"{view} of {count:,} wells", partial(app.pane, view))
