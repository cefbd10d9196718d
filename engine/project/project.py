"""Everything that the user has done. Like a well, it never changes: each step makes a new one, for undo."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.evaluation.run import Run
from lithoscope.engine.learning.curves.run import CurveRun
from lithoscope.engine.learning.model import Model
from lithoscope.engine.logs.inputs.formulas import add_formula, parse_formula
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import names_read
from lithoscope.engine.project.references import follow_references
from lithoscope.engine.project.results import Result
from lithoscope.engine.project.stale_predictions import mark_stale_predictions
from lithoscope.engine.project.summation import Summation
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.predictions import FaciesLog
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.well import Formula, Normalisation, Well


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """Wells, runs and results. It never changes: each `with_` method returns a new project."""

    wells: Mapping[str, Well] = field(default_factory=dict)
    """By key."""
    environments: Mapping[str, bool] = field(default_factory=dict)
    """The zone table. Like normalisations and formulas, it holds for every well, those opened later too."""
    normalisations: tuple[Normalisation, ...] = ()
    formulas: tuple[Formula, ...] = ()
    selection: Selection = field(default_factory=Selection)
    """The samples that charts and summaries use."""
    summation: Summation = field(default_factory=Summation)
    """What counts as net."""
    scheme: Scheme | None = None
    """The one that core is read with; if None, it comes from the labels."""
    schemes: tuple[Scheme, ...] = ()
    """Those that the user has imported or edited."""
    runs: Mapping[str, Run] = field(default_factory=dict)
    """By key, oldest first."""
    results: Mapping[str, Mapping[str, Result]] = field(default_factory=dict)
    """By run key, then by well key."""
    curve_runs: Mapping[str, CurveRun] = field(default_factory=dict)
    """The models that predict curves: by key, oldest first."""
    curve_reviews: Mapping[str, Mapping[str, Review]] = field(default_factory=dict)
    """By curve run key, then by well key: where it has predicted. The curves themselves are in the wells."""
    tables: tuple[str, ...] = ()
    """Absolute paths of the tables that were imported."""
    layout: Mapping[str, Any] = field(default_factory=dict)
    """The window's own JSON: tracks, panes and what is shown."""
    revisions: dict[str, str | None] = field(default_factory=dict, repr=False, metadata={"stored": False})
    """By path, its files as they were when last read or written. All the projects made from it share this."""

    def __repr__(self) -> str:
        return f"<Project: {len(self.wells):,} wells, {len(self.runs) + len(self.curve_runs)} runs>"

    def with_wells(self, wells: Iterable[Well]) -> Self:
        """With these wells added, or in place of those that have their keys."""
        wells = list(wells)
        formulas, normalisations = self._take_settings_from(wells)
        normalisations = follow_references(normalisations, self.wells, wells)
        project = replace(self._follow_renamed_wells(wells), formulas=formulas, normalisations=normalisations)
        if (formulas, normalisations) != (self.formulas, self.normalisations):
            wells = [*self.wells.values(), *wells]
        changed, reviews = mark_stale_predictions(self, [project._adopt(well) for well in wells])
        results = self._rescore_results(changed.values())
        return replace(project, wells={**self.wells, **changed}, curve_reviews=reviews, results=results)

    def without_wells(self, keys: Collection[str]) -> Self:
        def drop_wells(items: Mapping[str, Any]) -> dict[str, Any]:
            return {key: item for key, item in items.items() if key not in keys}

        return replace(
            self,
            wells=drop_wells(self.wells),
            results={run: drop_wells(found) for run, found in self.results.items()},
            curve_reviews={run: drop_wells(found) for run, found in self.curve_reviews.items()},
        )

    def with_environments(self, environments: Mapping[str, bool]) -> Self:
        project = replace(self, environments={**self.environments, **environments})
        return project.with_wells(self.wells.values())

    def with_normalisation(self, name: str, normalisation: Normalisation | None) -> Self:
        """With an input normalised in every well or, given None, as logged."""
        others = tuple(each for each in self.normalisations if each.input != name)
        normalisations = (*others, normalisation) if normalisation else others
        return replace(self, normalisations=normalisations).with_wells(self.wells.values())

    def with_formula(self, formula: Formula | str) -> Self:
        """With a formula such as `"VSH = (GR - 20) / 100"` in every well, in place of any of its name."""
        new = parse_formula(formula) if isinstance(formula, str) else formula
        formulas = add_formula(self.formulas, new, list(self.wells.values()))
        return replace(self, formulas=formulas).with_wells(self.wells.values())

    def without_formula(self, name: str) -> Self:
        """Models that use it keep their own copy."""
        others = tuple(each for each in self.formulas if each.name.casefold() != name.casefold())
        for each in others:
            if name.casefold() in map(str.casefold, names_read(each, self.formulas)):
                raise LithoscopeError(f"{each.name} is computed from {name}. Change or delete it first.")
        pay = self.summation
        users = {
            "The selection": self.selection.input_names,
            "The pay summary": [*(pay.selection or Selection()).input_names, pay.porosity, pay.permeability],
        }
        for user, names in users.items():
            if name.casefold() in map(str.casefold, names):
                raise LithoscopeError(f"{user} uses {name}. Change that first.")
        return replace(self, formulas=others).with_wells(self.wells.values())

    def with_selection(self, selection: Selection) -> Self:
        """With the samples that charts and summaries use."""
        wells = list(self.wells.values())
        selection.check(wells)
        return replace(self, selection=selection.with_units_of(wells))

    def pay_options(self, scheme: Scheme) -> PayOptions:
        """What the user has chosen as net, for the facies of a scheme."""
        return self.summation.options_for(scheme, self.selection)

    def with_pay_options(self, scheme: Scheme, net: Sequence[str], **choices: Any) -> Self:
        """With those facies of the scheme as net, and any other choices of `PayOptions`.

        A `selection` holds for pay alone. Until one is given, pay follows the project's.
        """
        chosen, wells = PayOptions(net, **choices), list(self.wells.values())  # type: ignore[arg-type]
        chosen.selection.check(wells)
        chosen = replace(chosen, selection=chosen.selection.with_units_of(wells))
        summation = replace(self.summation, **{name: getattr(chosen, name) for name in choices})
        return replace(self, summation=summation.with_net(scheme, chosen.net))

    def with_layout(self, **items: Any) -> Self:
        return replace(self, layout={**self.layout, **items})

    def with_runs(self, runs: Iterable[Run | CurveRun]) -> Self:
        runs = list(runs)
        of_curves = {run.key: run for run in runs if isinstance(run, CurveRun)}
        of_facies = [run for run in runs if not isinstance(run, CurveRun)]
        _refuse_others(of_facies, Run, "with_runs takes what `evaluate` gives")
        project = replace(self, runs={**self.runs, **{run.key: run for run in of_facies}})
        return replace(project, curve_runs={**self.curve_runs, **of_curves}) if of_curves else project

    def with_curve_run(self, run: CurveRun) -> Self:
        """With one more model of a curve, numbered if its name is taken. It becomes the one shown."""
        run = run.with_name(self.free_name(run.name))
        return replace(self, curve_runs={**self.curve_runs, run.key: run}).with_layout(curve_run=run.key)

    def free_name(self, name: str) -> str:
        """The name, numbered if a run has it already."""
        taken = {run.name for run in self.runs.values()} | {run.name for run in self.curve_runs.values()}
        return next(
            each for each in (name, *(f"{name} {n + 2}" for n in range(len(taken)))) if each not in taken
        )

    def without_run(self, key: str) -> Self:
        runs = {other: run for other, run in self.runs.items() if other != key}
        return replace(
            self, runs=runs, results={other: found for other, found in self.results.items() if other != key}
        )

    def with_results(self, run_key: str, results: Mapping[str, Result]) -> Self:
        _refuse_others(results.values(), Result, "with_results takes what `classify_wells` gives")
        if run_key not in self.runs:
            return self
        found = {key: result for key, result in results.items() if key in self.wells}
        return replace(self, results={**self.results, run_key: {**self.results.get(run_key, {}), **found}})

    def with_scheme(self, scheme: Scheme | None, keep: bool = False) -> Self:
        """With core read by this scheme, which `keep` adds to the project's own."""
        if not (keep and scheme):
            return replace(self, scheme=scheme)
        return replace(
            self, scheme=scheme, schemes=(*(s for s in self.schemes if s.name != scheme.name), scheme)
        )

    def with_scheme_edited(self, old: Scheme, new: Scheme, new_codes: Mapping[int, int]) -> Self:
        """New names, looks, neighbours and key facies reach the runs that used the old scheme.

        Merges reach electrofacies at once. A model trained on core keeps its facies until trained again.
        """
        # Equal codes are not enough: another scheme may give the same numbers to other rocks.
        labels = self.core_labels - set(old.unknown(self.core_labels))
        labels |= {facies.name for facies in old.facies if not new.unknown([facies.name])}
        same_facies = old.codes == new.codes and all(
            old.code_of(label) == new.code_of(label) for label in labels
        )
        affected = [run for run in self.runs.values() if run.model.scheme == old]
        edited = [run for run in affected if same_facies or not run.model.from_core]
        changed = self.with_runs(run.with_scheme(new, new_codes) for run in edited)
        if same_facies and not old.found_by:
            changed = changed._follow_renamed_facies(old, new)
        for_core = not affected or any(run.model.from_core for run in affected)
        return changed.with_scheme(new, keep=True) if for_core else changed

    @cached_property
    def core_scheme(self) -> Scheme | None:
        """What core labels mean: the chosen scheme, or else one made from them."""
        try:
            made = self.scheme or Scheme.from_labels(self.core_labels)
        except LithoscopeError:  # no labels, or too many to be facies; training says which
            return None
        # A run may have made the same facies from these labels with other looks, and core must match it.
        trained = [] if self.scheme else [run.model.scheme for run in self.runs.values()]
        return next((each for each in trained if each.has_facies_of(made)), made)

    @property
    def run_in_use(self) -> Run | None:
        """The run that the window last showed, or else the latest."""
        return self.runs.get(self.layout.get("run", "")) or next(reversed(list(self.runs.values())), None)

    def model_in_use(self) -> Model:
        if self.run_in_use is None:
            raise LithoscopeError("The project has no trained model. Train one, and save the project.")
        return self.run_in_use.model

    def settings_alone(self) -> "Project":
        """All that `lend_settings` needs, which is small enough to send to a worker."""
        return Project(normalisations=self.normalisations, formulas=self.formulas)

    def lend_settings(self, well: Well) -> Well:
        """A well from elsewhere, with the project's formulas and normalisations beside its own."""
        formulas = {each.name.casefold(): each for each in (*self.formulas, *well.formulas)}
        normalisations = {each.input: each for each in (*self.normalisations, *well.normalisations)}
        return replace(well, formulas=tuple(formulas.values()), normalisations=tuple(normalisations.values()))

    def result(self, run_key: str, well_key: str) -> Result | None:
        return self.results.get(run_key, {}).get(well_key)

    def facies_log(self, run_key: str, well_key: str) -> FaciesLog | None:
        """The run's prediction for the well, without edits; None if there is none on its present depths."""
        result = self.result(run_key, well_key)
        log = result.facies_log(self.runs[run_key].model) if result else None
        return log if log and log.belongs_to(self.wells[well_key]) else None

    def current_log(self, run_key: str, well_key: str) -> FaciesLog | None:
        """As `facies_log`, but None if the result is stale."""
        return None if self.is_stale(run_key, well_key) else self.facies_log(run_key, well_key)

    def final_codes(self, run_key: str, well_key: str) -> Floats | None:
        """The facies to hand over, with the well's paint; None if the result is missing or stale."""
        log = self.current_log(run_key, well_key)
        return log.with_paint(self.wells[well_key]).codes if log else None

    def is_stale(self, run_key: str, well_key: str) -> bool:
        """Whether the well's inputs have changed since the run classified it."""
        result = self.result(run_key, well_key)
        return bool(result and result.is_stale(self.runs[run_key].model, self.wells[well_key]))

    @cached_property
    def core_labels(self) -> frozenset[str]:
        return frozenset().union(*(well.core.descriptions.labels for well in self.wells.values()))

    @property
    def sources(self) -> list[str]:
        """The files that nothing may overwrite."""
        read = (source for well in self.wells.values() for source in well.files_read)
        return list(dict.fromkeys([*self.tables, *read]))

    def _take_settings_from(
        self, wells: Sequence[Well]
    ) -> tuple[tuple[Formula, ...], tuple[Normalisation, ...]]:
        """Its own formulas and normalisations, and those that a script has given to all of its wells."""
        formulas = {each.name.casefold(): each for each in self.formulas}
        normalisations = {each.input: each for each in self.normalisations}
        are_all = len(wells) >= len(self.wells) and self.wells.keys() <= {well.key for well in wells}
        for well in wells:
            old = self.wells.get(well.key)
            if not old:
                formulas = {each.name.casefold(): each for each in well.formulas} | formulas
            elif are_all:
                formulas |= {each.name.casefold(): each for each in well.formulas if each not in old.formulas}
            if are_all and (old or not self.wells):
                known = old.normalisations if old else ()
                normalisations |= {each.input: each for each in well.normalisations if each not in known}
        return tuple(formulas.values()), tuple(normalisations.values())

    def _follow_renamed_facies(self, old: Scheme, new: Scheme) -> Self:
        """Paint and the choice of net hold facies by name, and an edit may keep only their codes."""
        names = {before.name: after.name for before, after in zip(old.facies, new.facies, strict=True)}

        def rename(paint: Paint) -> Paint:
            beds = [bed._replace(label=names.get(name, "")) for bed, name in paint.beds_in(old)]
            return Paint(new, Intervals(tuple(beds))) if all(bed.label for bed in beds) else paint

        net = self.pay_options(old).net
        summation = (
            self.summation.with_net(new, [names[name] for name in net])
            if names.keys() & net
            else self.summation
        )
        painted = [
            replace(well, paint=tuple(map(rename, well.paint))) for well in self.wells.values() if well.paint
        ]
        return replace(self, summation=summation).with_wells(painted)

    def _follow_renamed_wells(self, wells: Sequence[Well]) -> Self:
        """Selections hold wells by name."""
        names = {
            old.name: well.name
            for well in wells
            if (old := self.wells.get(well.key)) and old.name != well.name
        }
        if not names:
            return self
        pay = self.summation
        if pay.selection is not None:
            pay = replace(pay, selection=pay.selection.rename_wells(names))
        return replace(self, selection=self.selection.rename_wells(names), summation=pay)

    def _rescore_results(self, wells: Iterable[Well]) -> Mapping[str, Mapping[str, Result]]:
        """A review follows its well's name and core, though the facies do not depend on them."""
        changed = [well for well in wells if (old := self.wells.get(well.key)) and _scores_differ(old, well)]
        if not changed:
            return self.results
        results = {run_key: dict(found) for run_key, found in self.results.items()}
        for run_key, found in results.items():
            for well in (well for well in changed if well.key in found):
                found[well.key] = found[well.key].rescore(self.runs[run_key].model, well)
        return results

    def _adopt(self, well: Well) -> Well:
        environments = {**well.environments, **self.environments}
        has_settings = (well.normalisations, well.formulas) == (self.normalisations, self.formulas)
        if has_settings and environments == well.environments:
            return well
        return replace(
            well, environments=environments, normalisations=self.normalisations, formulas=self.formulas
        )


def _scores_differ(old: Well, new: Well) -> bool:
    return old.name != new.name or (old.core is not new.core and old.core.facies != new.core.facies)


def _refuse_others(items: Iterable[object], kind: type, remedy: str) -> None:
    for item in items:
        if not isinstance(item, kind):
            raise LithoscopeError(f"{remedy}, and not a {type(item).__name__}.")
