"""Everything that the user has done. Like a well, it never changes: each step makes a new one, for undo."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from typing import Any, Self, TypeVar, Unpack

from lithoscope.engine.base.arrays import Floats
from lithoscope.engine.base.errors import LithoscopeError
from lithoscope.engine.evaluation.review import Review
from lithoscope.engine.evaluation.run import AnyModel, AnyRun, BaseRun, CurveRun, Run
from lithoscope.engine.learning.model import digest_label_records, digest_records
from lithoscope.engine.logs.inputs.formulas import add_formula, check_parameters, parse_formula
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.inputs.values import has_input, measured_values, names_read, unknown_input
from lithoscope.engine.logs.processing.normalisation import normalisation_to
from lithoscope.engine.project.hand_over_options import HandOverKeywords, HandOverOptions
from lithoscope.engine.project.results import Result, facies_of_result
from lithoscope.engine.project.summation import Summation
from lithoscope.engine.summaries.pay_flags import try_options
from lithoscope.engine.summaries.pay_options import PayChoices, PayOptions
from lithoscope.engine.wells.cored_well import core_labels
from lithoscope.engine.wells.intervals import Intervals
from lithoscope.engine.wells.lumping import Lumping, Lumps
from lithoscope.engine.wells.paint import Paint
from lithoscope.engine.wells.parameters import ParameterTable
from lithoscope.engine.wells.predictions import FaciesLog, mark_stale, without_prediction
from lithoscope.engine.wells.scheme import Scheme
from lithoscope.engine.wells.settings import FieldSettings, Formula, Normalisation
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import with_parameters

RunType = TypeVar("RunType", bound=BaseRun)


@dataclass(frozen=True, eq=False, repr=False)
class Project:
    """Wells, runs and results. It never changes: each `with_` method returns a new project."""

    wells: Mapping[str, Well] = field(default_factory=dict)
    """By key."""
    settings: FieldSettings = field(default_factory=FieldSettings)
    """They hold for every well, those opened later too."""
    selection: Selection = field(default_factory=Selection)
    """The samples that charts and statistics use."""
    summation: Summation = field(default_factory=Summation)
    """What counts as net."""
    lumpings: tuple[Lumping, ...] = ()
    """For each scheme whose facies are lumped for delivery, the latest last."""
    hand_over_options: HandOverOptions = field(default_factory=HandOverOptions)
    """What its hand-over and its report hold."""
    scheme: Scheme | None = None
    """The one that core is read with; if None, it comes from the labels."""
    schemes: tuple[Scheme, ...] = ()
    """Those that the user has imported or edited."""
    runs: Mapping[str, AnyRun] = field(default_factory=dict)
    """By key, oldest first. They may be of facies, of electrofacies or of a curve."""
    results: Mapping[str, Mapping[str, Result]] = field(default_factory=dict)
    """By run key, then by well key."""
    tables: tuple[str, ...] = ()
    """Absolute paths of the tables that were imported."""
    layout: Mapping[str, Any] = field(default_factory=dict)
    """The window's own JSON: tracks, panes and what is shown."""
    revisions: dict[str, str | None] = field(default_factory=dict, repr=False, metadata={"stored": False})
    """By path, its files as they were when last read or written. All the projects made from it share this."""

    def __post_init__(self) -> None:
        """However it was made, its wells' formulas read the facies of its run in use."""
        run = self.run_in_use
        scheme, results = self.scheme_in_use, self.results.get(run.key, {}) if run else {}
        changed = {}
        for key, well in self.wells.items():
            facies = facies_of_result(well, scheme, run.model if run else None, results.get(key))
            if facies is not well.facies_in_use:
                changed[key] = replace(well, facies_in_use=facies)
        if changed:
            object.__setattr__(self, "wells", {**self.wells, **changed})

    def __repr__(self) -> str:
        return f"<Project: {len(self.wells):,} wells, {len(self.runs)} runs>"

    def with_wells(self, wells: Iterable[Well]) -> Self:
        """With these wells added, or in place of those that have their keys."""
        wells = list(wells)
        return self._follow_renamed_wells(wells)._put(wells, self._take_settings_from(wells))

    def without_wells(self, keys: Collection[str]) -> Self:
        def drop_wells(items: Mapping[str, Any]) -> dict[str, Any]:
            return {key: item for key, item in items.items() if key not in keys}

        return replace(
            self,
            wells=drop_wells(self.wells),
            results={run: drop_wells(found) for run, found in self.results.items()},
        )

    def with_parameters(self, parameters: ParameterTable, alone: bool = False) -> Self:
        """With these parameters in place of any that they contradict or, if `alone`, of the whole table."""
        table = parameters if alone else parameters.over(self.parameters)
        check_parameters(table, self.formulas)
        for key in self.parameters.columns.keys() - table.columns.keys():
            self._refuse_removal(self.parameters.columns[key].name)
        if table == self.parameters:
            return self
        changed = [with_parameters(well, table) for well in self.wells.values() if "NM-M" in well.roles]
        return self._put(changed, replace(self.settings, parameters=table))

    def with_normalisation(self, name: str, normalisation: Normalisation | None) -> Self:
        """With an input normalised in every well or, given None, as logged."""
        others = tuple(each for each in self.settings.normalisations if each.input != name)
        normalisations = (*others, normalisation) if normalisation else others
        return self._put([], replace(self.settings, normalisations=normalisations))

    def with_formula(self, formula: Formula | str) -> Self:
        """With a formula such as `"VSH = (GR - 20) / 100"` in every well, in place of any of its name."""
        new = parse_formula(formula) if isinstance(formula, str) else formula
        formulas = add_formula(self.formulas, new, list(self.wells.values()))
        return self._put([], replace(self.settings, formulas=formulas))

    def without_formula(self, name: str) -> Self:
        """Models that use it keep their own copy."""
        others = tuple(each for each in self.formulas if each.name.casefold() != name.casefold())
        self._refuse_removal(name)
        return self._put([], replace(self.settings, formulas=others))

    def with_selection(self, selection: Selection) -> Self:
        """With the samples that charts and statistics use. Pay has a selection of its own."""
        wells = list(self.wells.values())
        selection.check(wells)
        return replace(self, selection=selection.with_units_of(wells))

    def pay_options(self, scheme: Scheme) -> PayOptions:
        """What the user has chosen as net, reservoir and pay, for the facies of a scheme."""
        return self.summation.options_for(scheme)

    def with_pay_options(
        self, scheme: Scheme | None = None, net: Sequence[str] | None = None, **choices: Unpack[PayChoices]
    ) -> Self:
        """With those facies of the scheme as net, and any other choices of `PayOptions`. The rest stay."""
        options = replace(self.summation.options, **choices).settle(list(self.wells.values()))
        try_options(options, list(self.wells.values()))
        summation = replace(self.summation, options=options)
        if net is None:
            return replace(self, summation=summation)
        if not (scheme := scheme or self.scheme_in_use):
            raise LithoscopeError("The project has no facies to count as net. Import core, or train a model.")
        return replace(self, summation=summation.with_net(scheme, PayOptions(net).net))  # type: ignore[arg-type]

    def lumping(self, scheme: Scheme) -> Lumping:
        """How a scheme's facies are lumped for delivery. It is false if they are not."""
        return self.lumping_as_chosen(scheme).in_scheme(scheme)

    def lumping_as_chosen(self, scheme: Scheme) -> Lumping:
        """The same, in the version of the scheme that it was chosen in."""
        chosen = (each for each in reversed(self.lumpings) if scheme.is_version_of(each.scheme))
        return next(chosen, Lumping(scheme))

    def saved_lumps(self, scheme: Scheme) -> Lumps:
        if not (lumping := self.lumping(scheme)):
            raise LithoscopeError("The project lumps no facies. Use Facies > Lump facies, or name the lumps.")
        return dict(lumping.lumps)

    def with_lumping(self, lumps: Lumps) -> Self:
        """With the facies in use lumped for delivery, as in `{"Sand": [1, 2]}`. `{}` lumps none."""
        if not (scheme := self.scheme_in_use):
            raise LithoscopeError("The project has no facies to lump. Import core, or train a model.")
        others = (each for each in self.lumpings if each.scheme != scheme)
        return replace(self, lumpings=(*others, Lumping.of(scheme, lumps)))

    def with_hand_over_options(self, **choices: Unpack[HandOverKeywords]) -> Self:
        """With these choices of `HandOverOptions`. The rest stay."""
        options, wells = replace(self.hand_over_options, **choices), list(self.wells.values())  # type: ignore[arg-type]
        options.selection.check(wells)
        for name in options.curves:
            if not any(has_input(well, name) for well in wells):
                raise unknown_input(name, wells)
        selection = options.selection.with_units_of(list(filter(options.selection.includes, wells)))
        return replace(self, hand_over_options=replace(options, selection=selection))

    def with_layout(self, **items: Any) -> Self:
        return replace(self, layout={**self.layout, **items})

    def with_runs(self, runs: Iterable[AnyRun]) -> Self:
        """With these runs added, or in place of those that have their keys."""
        runs = list(runs)
        _refuse_others(runs, BaseRun, "with_runs takes what `evaluate` gives")
        return replace(self, runs={**self.runs, **{run.key: run.with_changes_in(self.wells) for run in runs}})

    def with_new_run(self, run: AnyRun) -> Self:
        """With one more run, numbered if its name is taken."""
        return self.with_runs([run.with_name(self.free_name(run.name))])

    def free_name(self, name: str) -> str:
        """The name, numbered if a run has it already."""
        taken = {run.name for run in self.runs.values()}
        return next(
            each for each in (name, *(f"{name} {n + 2}" for n in range(len(taken)))) if each not in taken
        )

    def without_run(self, key: str) -> Self:
        """Without the run and its results, which for a curve are in the wells."""
        project = replace(
            self,
            runs={other: run for other, run in self.runs.items() if other != key},
            results={other: found for other, found in self.results.items() if other != key},
        )
        if not (run := self.curve_runs.get(key)):
            return project
        keys = [
            well_key for well_key, result in self.results.get(key, {}).items() if not result.review.problem
        ]
        return project.with_wells(
            without_prediction(self.wells[each], run.model.target.name) for each in keys
        )

    def with_results(self, run_key: str, results: Mapping[str, Result]) -> Self:
        _refuse_others(results.values(), Result, "with_results takes what `classify_wells` gives")
        if run_key not in self.runs:
            return self
        found = {key: result for key, result in results.items() if key in self.wells}
        results_by_run = {**self.results, run_key: {**self.results.get(run_key, {}), **found}}
        return replace(self, results=results_by_run)._with_present_reviews([run_key], found)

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
        affected = [run for run in self.facies_runs.values() if run.model.scheme == old]
        edited = [run for run in affected if same_facies or old.found_by]
        changed = self.with_runs(run.with_scheme(new, new_codes) for run in edited)
        if same_facies and not old.found_by:
            changed = changed._follow_renamed_facies(old, new)
        return changed if affected and old.found_by else changed.with_scheme(new, keep=True)

    @cached_property
    def core_scheme(self) -> Scheme | None:
        """What core labels mean: the chosen scheme, or else one made from them."""
        try:
            made = self.scheme or _scheme_from_labels(self.core_labels)
        except LithoscopeError:  # no labels, or too many to be facies; training says which
            return None
        # A run may have made the same facies from these labels with other looks, and core must match it.
        trained = [] if self.scheme else [run.model.scheme for run in self.facies_runs.values()]
        return next((each for each in trained if each.has_facies_of(made)), made)

    @property
    def parameters(self) -> ParameterTable:
        return self.settings.parameters

    @property
    def formulas(self) -> tuple[Formula, ...]:
        return self.settings.formulas

    @cached_property
    def facies_runs(self) -> Mapping[str, Run]:
        """Those of `runs` that give facies or electrofacies."""
        return {key: run for key, run in self.runs.items() if isinstance(run, Run)}

    @cached_property
    def curve_runs(self) -> Mapping[str, CurveRun]:
        """Those of `runs` that predict a curve."""
        return {key: run for key, run in self.runs.items() if isinstance(run, CurveRun)}

    @cached_property
    def curve_reviews(self) -> Mapping[str, Mapping[str, Review]]:
        """By curve run key, then by well key: how each well was predicted, or why it has no sound curve."""
        return {
            run.key: {
                key: result.review_of_curve(run.model, self.wells[key])
                for key, result in self.results.get(run.key, {}).items()
            }
            for run in self.curve_runs.values()
        }

    @property
    def run_in_use(self) -> Run | None:
        """The facies run that the window last showed, or else the latest."""
        return choose_run(self.facies_runs, self.layout.get("run", ""))

    @property
    def scheme_in_use(self) -> Scheme | None:
        """That of the final facies: the run in use's, or else the core's."""
        return run.model.scheme if (run := self.run_in_use) else self.core_scheme

    @property
    def curve_run_in_use(self) -> CurveRun | None:
        return choose_run(self.curve_runs, self.layout.get("curve_run", ""))

    def model_in_use(self, of_curve: bool = False) -> AnyModel:
        if (run := self.curve_run_in_use if of_curve else self.run_in_use) is None:
            wanted = "model of a curve" if of_curve else "trained model"
            raise LithoscopeError(f"The project has no {wanted}. Train one, and save the project.")
        return run.model

    def result(self, run_key: str, well_key: str) -> Result | None:
        return self.results.get(run_key, {}).get(well_key)

    def facies_log(self, run_key: str, well_key: str) -> FaciesLog | None:
        """The run's prediction for the well, without edits; None if there is none on its present depths."""
        run, result = self.facies_runs.get(run_key), self.result(run_key, well_key)
        log = result.facies_log(run.model) if result and run else None
        return log if log and log.belongs_to(self.wells[well_key]) else None

    def current_log(self, run_key: str, well_key: str) -> FaciesLog | None:
        """As `facies_log`, but None if the result is stale."""
        return None if self.is_stale(run_key, well_key) else self.facies_log(run_key, well_key)

    def final_codes(self, run_key: str, well_key: str) -> Floats | None:
        """The prediction with the well's paint, but not its core; None if the result is missing or stale."""
        log = self.current_log(run_key, well_key)
        return log.with_paint(self.wells[well_key]).codes if log else None

    def is_stale(self, run_key: str, well_key: str) -> bool:
        """Whether the well's inputs have changed since the run classified it, or predicted its curve."""
        result = self.result(run_key, well_key)
        return bool(result and result.is_stale(self.runs[run_key].model, self.wells[well_key]))

    @cached_property
    def core_labels(self) -> frozenset[str]:
        return frozenset(core_labels(self.wells.values()))

    @property
    def sources(self) -> list[str]:
        """The files that nothing may overwrite."""
        read = (source for well in self.wells.values() for source in well.files_read)
        return list(dict.fromkeys([*self.tables, *read]))

    def _refuse_removal(self, name: str) -> None:
        """Of a formula or a parameter that is still in use."""
        for each in self.formulas:
            if name.casefold() in map(str.casefold, names_read(each, self.formulas)):
                raise LithoscopeError(f"{each.name} is computed from {name}. Change or delete it first.")
        users = {
            "The selection": self.selection.input_names,
            "The pay summary": self.summation.options.input_names,
            "The hand-over": self.hand_over_options.curves,
        }
        for user, names in users.items():
            if name.casefold() in map(str.casefold, names):
                raise LithoscopeError(f"{user} uses {name}. Change that first.")

    def _put(self, wells: Sequence[Well], settings: FieldSettings) -> Self:
        """With these wells and settings, and with all that rests on them marked or brought up to date."""
        changed, settings = {}, self._mark_stale_fits(wells, settings)
        for well in wells if settings == self.settings else [*self.wells.values(), *wells]:
            if well.settings != settings or well.facies_in_use:  # its result must be checked again
                well = replace(well, settings=settings, facies_in_use=None)
            changed[well.key] = self._mark_stale_curves(well)
        runs = {}
        for run in self.runs.values():
            trained_on = [changed[key] for key in run.well_keys if key in changed]
            runs[run.key] = run.with_changes_in({w.key: w for w in trained_on if self._may_matter(run, w)})
        project = replace(self, wells={**self.wells, **changed}, settings=settings, runs=runs)
        return project._with_present_reviews(runs, changed)

    def _take_settings_from(self, wells: Sequence[Well]) -> FieldSettings:
        """Its own, with those that a script has given to all of its wells, and those that new wells bring."""
        settings = self.settings
        are_all = len(wells) >= len(self.wells) and self.wells.keys() <= {well.key for well in wells}
        for well in (well for well in wells if well.settings != self.settings):
            brought = well.settings
            if well.key not in self.wells:
                # Another field's normalisation must not change the logs of the wells that are here.
                joined = settings.over(replace(brought, normalisations=()) if self.wells else brought)
                settings = replace(
                    joined, parameters=settings.parameters.keeping(brought.parameters, well.name)
                )
            elif are_all:
                settings = brought.over(settings)
            else:
                settings = settings.over(FieldSettings(brought.parameters))
        return replace(
            settings,
            parameters=settings.parameters.rename_wells(self._new_names(wells)),
            normalisations=_follow_references(settings.normalisations, self.wells, wells),
        )

    def _new_names(self, wells: Sequence[Well]) -> dict[str, str]:
        """Those of the wells that have been renamed, by their old names."""
        pairs = ((self.wells[well.key].name, well.name) for well in wells if well.key in self.wells)
        return {old: new for old, new in pairs if old != new}

    def _follow_renamed_facies(self, old: Scheme, new: Scheme) -> Self:
        """Paint, parameters, net and lumps hold facies by name, and an edit may keep only their codes."""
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
        labels = {cell.facies for cell in self.parameters.cells if cell.facies}
        renamed = {label: names[found.name] for label in labels if (found := old.find(label))}
        parameters = self.parameters.rename_facies(
            {label: name for label, name in renamed.items() if not label.isdigit()}
        )
        project = replace(self, summation=summation)
        if lumps := self.lumping(old).lumps:
            lumping = Lumping.of(new, {name: [names[each] for each in facies] for name, facies in lumps})
            project = replace(project, lumpings=(*self.lumpings, lumping))
        return project.with_wells(painted).with_parameters(parameters, alone=True)

    def _follow_renamed_wells(self, wells: Sequence[Well]) -> Self:
        """Selections hold wells by name."""
        if not (names := self._new_names(wells)):
            return self
        options = self.summation.options
        pay = replace(
            self.summation, options=replace(options, selection=options.selection.rename_wells(names))
        )
        handed = self.hand_over_options
        handed = replace(handed, selection=handed.selection.rename_wells(names))
        selection = self.selection.rename_wells(names)
        return replace(self, selection=selection, summation=pay, hand_over_options=handed)

    def _may_matter(self, run: AnyRun, well: Well) -> bool:
        """Whether the well is new, or differs from the project's in anything that the run could read."""
        old = self.wells.get(well.key)
        digest_of = partial(digest_label_records, run.model.subject, preparation=run.model.preparation)
        return not old or digest_of(old) != digest_of(well)

    def _mark_stale_fits(self, wells: Sequence[Well], settings: FieldSettings) -> FieldSettings:
        """A formula that was fitted to plugs cannot tell from one well that another's have changed."""
        pairs = ((self.wells[well.key].core, well.core) for well in wells if well.key in self.wells)
        if not any(
            new.plugs is not old.plugs or (new.plugs and new.shifts != old.shifts) for old, new in pairs
        ):
            return settings
        formulas = (
            replace(each, fitted_to="other plugs") if each.fitted_to else each for each in settings.formulas
        )
        return replace(settings, formulas=tuple(formulas))

    def _mark_stale_curves(self, well: Well) -> Well:
        """Models and exports see a well without its project, so the well itself must bear the mark."""
        for run in self.curve_runs.values():  # oldest first, as a later model may read an earlier one's curve
            result = self.result(run.key, well.key)
            if result and not result.review.problem and self._may_matter(run, well):
                well = mark_stale(well, run.model.target.name, result.is_stale(run.model, well))
        return well

    def _with_present_reviews(self, run_keys: Iterable[str], well_keys: Collection[str]) -> Self:
        results = dict(self.results)
        for run in (self.runs[key] for key in run_keys if key in results):
            found = results[run.key]
            present = {
                key: found[key].with_present_review(run, self.wells[key]) for key in well_keys if key in found
            }
            if any(result is not found[key] for key, result in present.items()):
                results[run.key] = {**found, **present}
        return replace(self, results=results)


@lru_cache(maxsize=4)
def _scheme_from_labels(labels: frozenset[str]) -> Scheme:
    """The same object while the labels stay the same, so that the wells which refer to it need no change."""
    return Scheme.from_labels(labels)


def choose_run(runs: Mapping[str, RunType], key: str) -> RunType | None:
    """That of the key, or else the latest."""
    return runs.get(key) or next(reversed(list(runs.values())), None)


def _follow_references(
    normalisations: tuple[Normalisation, ...], before: Mapping[str, Well], changed: Iterable[Well]
) -> tuple[Normalisation, ...]:
    """With new targets where the reference has been edited, reloaded, renamed or partly left out."""
    updated = list(normalisations)
    for well in changed if normalisations else ():
        old = before.get(well.key)
        for place, each in enumerate(normalisations):
            if not old or old.name != each.reference:
                continue
            if (old.name, digest_records(old)) != (well.name, digest_records(well)):
                zones = [zone for zone, *_ in each.targets if zone]
                with suppress(LithoscopeError):  # too little of it is left, so the old targets stand
                    values = measured_values(well, each.input)
                    updated[place] = normalisation_to(well, each.input, values, zones)
    return tuple(updated)


def _refuse_others(items: Iterable[object], kind: type, remedy: str) -> None:
    for item in items:
        if not isinstance(item, kind):
            raise LithoscopeError(f"{remedy}, and not a {type(item).__name__}.")
