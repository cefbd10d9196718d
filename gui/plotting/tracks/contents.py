"""What to show of each well, and the columns that show it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.logs.inputs.values import input_values
from lithoscope.engine.project.project import Project
from lithoscope.engine.wells.final_facies import FINAL_FACIES
from lithoscope.engine.wells.paint import painted_in, painted_labels, painted_outside
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Well
from lithoscope.gui.plotting.tracks.automatic import ReadInput, automatic_template, with_predicted_tracks
from lithoscope.gui.plotting.tracks.column import Column
from lithoscope.gui.plotting.tracks.core_columns import CoredIntervalColumn, PhotoColumn
from lithoscope.gui.plotting.tracks.cpi import cpi_template, has_properties
from lithoscope.gui.plotting.tracks.curve_track import CurveTrack
from lithoscope.gui.plotting.tracks.depth_columns import DepthColumn, ZoneColumn
from lithoscope.gui.plotting.tracks.facies_columns import (
    CoreColumn,
    FaciesColumn,
    FinalFaciesColumn,
    IntervalColumn,
    NamedLog,
    ProbabilityTrack,
    SecondColumn,
)
from lithoscope.gui.plotting.tracks.flag_columns import FlagColumn, flag_columns
from lithoscope.gui.plotting.tracks.template import CPI, FLAGS, USUAL_LOGS, Template, Track
from lithoscope.gui.plotting.tracks.traces import TraceReader
from lithoscope.gui.state.workspace import differ_only_in_layout


@dataclass(frozen=True)
class Contents:
    """It holds no widget, so columns can be built on a worker."""

    project: Project
    template: Template | None
    """None for tracks that follow each well's data."""
    runs: Sequence[str]
    """Keys of the runs to show, the one in use first."""
    reference: str = "MD"
    """MD, TVD or TVDSS."""
    brief: str = ""
    """For a correlation, the one facies log to show: "predicted" for the final one, or "held out"."""
    has_flags: bool = False
    """Whether net and pay are flagged even if the tracks do not ask for that."""

    def has_same_columns(self, other: "Contents") -> bool:
        """Whether the two differ at most in their depth reference."""
        is_same_project = differ_only_in_layout(self.project, other.project)
        return is_same_project and self == replace(other, project=self.project, reference=self.reference)

    @property
    def model(self) -> Model | None:
        """That of the run in use."""
        return self.project.facies_runs[self.runs[0]].model if self.runs else None

    def template_for(self, wells: Sequence[Well], read: ReadInput = input_values) -> Template:
        chosen = self.template
        if chosen and (chosen.tracks or chosen.name not in (CPI, USUAL_LOGS)):
            return chosen
        if chosen.name == CPI if chosen else has_properties(wells):
            return cpi_template(wells, read)
        return automatic_template(wells, self.model.preparation.inputs if self.model else (), read)

    def build_columns(self, reader: TraceReader) -> list[Column]:
        well, sampling = reader.well, reader.sampling
        template = self.template_for([well], lambda _, source: reader.read_values(source))
        tracks = template.tracks if self.brief else with_predicted_tracks(well, template)
        columns: list[Column] = [DepthColumn(well)]
        if well.tops:
            columns.append(ZoneColumn(well))
        columns += self._track_columns(reader, tracks)
        columns += self._core_columns(well)
        logs = self._facies_logs(well)
        if self._shows_final(well, logs):
            if not any(isinstance(column, FinalFaciesColumn) for column in columns):
                columns += self._final_columns(well)
            logs = [] if self.brief else logs
        has_final = any(isinstance(column, FinalFaciesColumn) for column in columns)
        if self.has_flags and not any(isinstance(column, FlagColumn) for column in columns):
            columns += flag_columns(self.project, well)
        columns += self._paint_columns(well, logs, has_final)
        facies = [FaciesColumn(log) for log in logs]
        if has_final:  # it stays in sight in their place
            for column in (each for each in columns if isinstance(each, CoreColumn)):
                column.pinned = False
        elif facies:
            facies[0].pinned = True
        columns += facies
        is_of_model = logs and self.model and logs[0].log.model_id == self.model.id
        if is_of_model and not self.brief and logs[0].status != "from file":
            name = logs[0].title if len({each.title for each in logs}) > 1 else ""
            columns += [SecondColumn(logs[0].log), ProbabilityTrack(logs[0].log, sampling, name)]
        return columns

    def _shows_final(self, well: Well, logs: Sequence[NamedLog]) -> bool:
        """Once the well is classified, unless a correlation's one log is to be the held-out one."""
        run = self.project.run_in_use
        result = self.project.result(run.key, well.key) if run else None
        is_brief = self.brief and logs and logs[0].status.startswith("held out")
        return bool(result and result.log) and not is_brief

    def _final_columns(self, well: Well) -> list[Column]:
        if not (in_use := well.facies_in_use):
            return []
        run = self.project.run_in_use
        is_stale = run is not None and self.project.is_stale(run.key, well.key)
        return [FinalFaciesColumn(in_use.scheme, in_use.final_facies(well), is_stale)]

    def _track_columns(self, reader: TraceReader, tracks: Sequence[Track]) -> list[Column]:
        """Final facies and flags are columns of their own, after any curves of the track that names them."""
        well = reader.well
        curves = [
            tuple(each for each in track if each.source not in (FINAL_FACIES, FLAGS)) for track in tracks
        ]
        columns: list[Column] = []
        for track, traces in zip(tracks, reader.read_tracks(curves), strict=True):
            sources = [trace.source for trace in track]
            if traces:
                columns.append(CurveTrack(traces))
            if FINAL_FACIES in sources:
                columns += self._final_columns(well)
            if FLAGS in sources:
                columns += flag_columns(self.project, well)
        return columns

    def _core_columns(self, well: Well) -> list[Column]:
        core, scheme = well.core, self.project.core_scheme
        columns: list[Column] = []
        if not self.brief and (core.shifts or core.plugs or core.photos):
            columns.append(CoredIntervalColumn(well))
        if not self.brief and core.photos:
            columns.append(PhotoColumn(well))
        if core.descriptions and scheme:
            columns.append(CoreColumn(core, scheme))
        return columns

    def _paint_columns(self, well: Well, logs: Sequence[NamedLog], has_final: bool) -> list[Column]:
        """Paint that no facies log shows, as the well is not classified or the paint is of another scheme."""
        scheme = self.project.scheme_in_use
        columns: list[Column] = []
        is_on_log = has_final or any(
            each.log.edited is not None and each.log.scheme == scheme for each in logs
        )
        if scheme and not is_on_log and (beds := painted_in(well.paint, scheme)):
            columns.append(IntervalColumn("Painted", "", beds, scheme))
        if beds := painted_outside(well.paint, scheme) if scheme else painted_labels(well.paint):
            columns.append(IntervalColumn("Painted", "not in scheme", beds, Scheme.from_labels(beds.labels)))
        return columns

    def _facies_logs(self, well: Well) -> list[NamedLog]:
        from lithoscope.engine.formats.las.legend import exported_logs

        found = []
        for run in (self.project.facies_runs[key] for key in self.runs):
            held = run.held_out.get(well.key)
            if run.split == "random" or (held and not held.belongs_to(well)):
                held = None
            log = self.project.facies_log(run.key, well.key)
            if log and not (held and self.brief == "held out"):
                status = "in training" if log.trained_here else "predicted"
                if self.project.is_stale(run.key, well.key):
                    status = "stale"
                found.append(NamedLog(run.name, status, log.with_paint(well)))
            if held:
                is_stale = run.is_held_out_stale(well)
                found.append(NamedLog(run.name, "held out, stale" if is_stale else "held out", held))
        found += [NamedLog(name, "from file", log) for name, log in exported_logs(well).items()]
        return found[:1] if self.brief else found
