"""Taking core facies from a curve."""

from collections import Counter
from functools import partial

from PySide6.QtWidgets import QWidget

from lithoscope.engine.base.progress import steps
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.cored_well import with_core_curve
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.gui.dialogs.importing.twin_codes import offer_to_merge_twins
from lithoscope.gui.state.workspace import Workspace
from lithoscope.gui.widgets.dialog import Dialog
from lithoscope.gui.widgets.forms import Choice, count_text, label


class CoreCurveDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, "Core from a curve", "Use as core")
        self._workspace = workspace
        counts = Counter(name for well in workspace.wells for name in well.headings)
        likely = sorted(
            counts,
            key=lambda name: ("CONF" in name.upper(), not any(w in name.upper() for w in ("FAC", "LITH"))),
        )
        self.curve = Choice({name: f"{name}  ({count_text(counts[name], 'well')})" for name in likely})
        self.body.addWidget(
            label(
                "The curve that holds facies codes or names. It becomes the core of every well that has it."
            )
        )
        self.body.addWidget(self.curve)

    def apply(self) -> None:
        curve = self.curve.value

        def take_core(project: Project) -> Project:
            wells = [well for well in project.wells.values() if curve in well.headings]
            cored = [with_core_curve(well, curve) for well in steps(wells)]
            # This refuses a measurement, which has too many values to be facies.
            Scheme.from_labels(label for well in cored for label in well.core.descriptions.labels)
            return project.with_wells(cored)

        workspace, window = self._workspace, self.parentWidget() or self
        offer = partial(offer_to_merge_twins, window, workspace, workspace.project.core_labels)
        workspace.change("Core from a curve", take_core, offer)
