"""What is stored of each type: the file format, written out so that renaming a field cannot change it.

Each type lists its keys. `key=attribute` stores an attribute under another key. A file must have exactly
these keys, so any change here needs a new format version and a migration. Types are named and not imported,
so that opening a model loads only the types that it holds.
"""

VERSION = 3
"""Of both projects and models."""

_WELLS = {
    "Well": """
        name depth_unit depth_unit_guessed log_sets uwi sources tables notes key
        roles splices log_edits aliases exclusions settings
        tops location
        tops_unit_assumed tops_faults levels level survey elevation
        core paint
    """,
    "LogSets": "items metres",
    "LogSet": "index headings data name source parameters",
    "FieldSettings": "parameters formulas normalisations",
    "ParameterTable": "cells",
    "ParameterCell": "name value well zone facies unit",
    "Parameter": "mnemonic unit value description",
    "Heading": "mnemonic unit description legend origin lineage",
    "Samples": "depth columns header rows",
    "Assignment": "curve unit matrix by_user",
    "Exclusions": "zones ranges washout density_correction bit_sizes screen",
    "Splice": "runs depths by_user",
    "LoggingRun": "curve unit matrix",
    "LogEdit": "log kind top base shift gain offset window",
    "Alias": "name curves unit matrix",
    "Normalisation": "input reference targets counts_left_out only_zones only_depths",
    "Top": "name depth",
    "Location": "x y geographic",
    "Survey": "md tvd inclination azimuth rig_floor",
    "Core": "descriptions curve plugs shifts photos",
    "Photo": "top base name image thumbnail",
    "CoreShift": "top base shift fitted",
    "Plugs": "depth measurements is_left_out",
    "Measurement": "unit values is_limit",
    "Intervals": "items",
    "Interval": "top base label",
    "Paint": "scheme beds",
    "Scheme": "name facies ignores_signs found_by",
    "Facies": "code name colour pattern neighbours key merges",
    "FaciesLog": """
        well_key well_digest depth scheme codes probabilities unfamiliar variant variants
        model_name model_id method trained_here edited outside why_outside
    """,
}

_EVERY_MODEL = "name id recipe preparation training_wells familiarity stratigraphy cored_depths"
_FACIES_MODEL = f"""
    {_EVERY_MODEL}
    scheme class_codes predictor class_counts expectation unused_curves log_checks held_out_scores
"""
_EVERY_RUN = "model split well_keys notes key fitted_shifts changed_wells"

_MODELS = {
    "Model": _FACIES_MODEL,
    "ClusterModel": _FACIES_MODEL,
    "TrainingWells": "items",
    "TrainingWell": "name uwi digest fingerprints inputs labels",
    "Digests": "records values",
    "CoredDepths": "measured tvd tvdss zones",
    "ZoneRanges": "from_top from_base",
    "Stratigraphy": "zones columns",
    "LogChecks": "centre covariance figures places usual_length",
    "Expectation": "centres spreads errors",
    "CoreScore": "pivot missed",
    "MissedBed": "position top base thickness",
    "Recipe": """
        method settings inputs log10 equalise use_edits min_bed seed scales selection decision costs
        target target_scale groups everywhere
    """,
    "CostTable": "labels costs",
    "Preparation": """
        definitions logarithms zones settings selection bad_hole aliases ignores_signs
    """,
    "Input": "name source description unit scale requires floor categories",
    "Formula": "name expression unit depth_unit curve_units as_written fitted_to",
    "Selection": "wells zones depths where lasso depth_unit curve_units as_written",
    "Lasso": "x y corners logarithmic",
    "Familiarity": "centre scale landmarks reach usual_level level_spread",
    "Predictor": "fits classes temperature costs held_out fewest_logs net_trials",
    "NetTrials": "expected actual noise_length predicted",
    "Fit": "inputs estimator takes_missing",
    "Ensemble": "classes_ trees coding network network_vote class_weights",
    "Trees": "columns thresholds scores",
    "Coding": "centre gain telltales=missing_indicator_columns",
    "Committee": """
        ensemble discriminant levels baselines weighting without_baselines correlation zones nearby
    """,
    "Discriminant": "means covariance priors",
    "BaselineLengths": "columns shortest longest",
    "Weighting": "trees linear relative correlation zone nearby smoothing",
    "Correlation": "cell centre spread logs facies",
    "ZoneOdds": "odds",
    "NearbyCore": "by_tvdss well level facies fill totals places geographic spacing",
    "Layers": "hidden output",
    "ClusterMap": "scaling components",
    "LogScaling": "centre spread is_continuous usual_length gain covariance",
    "Components": "centres labels variance whitening log_weights hits",
}

_CURVE_MODELS = {
    "CurveModel": f"{_EVERY_MODEL} target fit held_out_fits range_factor mean sample_count",
    "MeanCalibration": "new_wells training_wells well_gains largest",
    "Smearing": "errors ceiling gain",
    "Target": "name source unit role is_log lowest highest",
    "HeldOutFit": "fit spans",
    "Span": "well top base",
    "LinearFit": "scaling sums damping names",
    "Blend": "scaling target_mean target_spread columns trees forest rock_types trend_share votes",
    "Scaling": "centre gain covariance softness",
    "Columns": "pairs trend",
    "Forest": "roots columns thresholds children values",
    "RockTypes": "emphasis centres sums settings=mean_features",
    "CurveRun": f"{_EVERY_RUN} held_out",
    "HeldOutSamples": "well row measured predicted low high mean",
}

_PROJECTS = {
    "Project": """
        wells runs results
        settings selection scheme schemes
        summation lumpings hand_over_options tables layout
    """,
    "Summation": "net options",
    "PayOptions": """
        net selection porosity permeability depth zone_thickness
        reservoir pay saturation shale water_contact gas_contact min_bed recorded
    """,
    "NetFacies": "scheme names",
    "Lumping": "scheme lumps",
    "Lump": "name facies",
    "HandOverOptions": "title author date leave_out scale selection names curves layers",
    "Run": f"{_EVERY_RUN} scores held_out importance",
    "Comparison": "classes well row thickness actual predicted confidence",
    "Result": "review inputs reviewed log",
    "Review": """
        well problem concern reasons classified unfamiliar confidence proportion_gap missing
        trained_here file export_notes reader_notes
        expected expected_low expected_high correct commonest key_correct scored_on correction why_outside
    """,
    "Correction": "role gain offset",
}

SCHEMAS = _WELLS | _MODELS | _CURVE_MODELS | _PROJECTS

STORED_AS_LISTS = ("Interval", "Top")
"""Types so numerous that only their values are stored, in the order of their keys."""

STORED_WITH_KIND = {
    "facies": "lithoscope.engine.learning.facies.model:Model",
    "clusters": "lithoscope.engine.learning.facies.model:ClusterModel",
    "curve": "lithoscope.engine.learning.curves.model:CurveModel",
    "facies run": "lithoscope.engine.evaluation.run:Run",
    "curve run": "lithoscope.engine.evaluation.run:CurveRun",
}
"""Types that can stand in each other's place, by the `kind` that is stored beside their keys."""

PLAIN_FITS = {
    "blend": "lithoscope.engine.methods.regressors.blend:Blend",
    "linear": "lithoscope.engine.methods.regressors.lines:LinearFit",
    "ensemble": "lithoscope.engine.methods.boosted.ensemble:Ensemble",
    "committee": "lithoscope.engine.methods.boosted.committee:Committee",
    "clusters": "lithoscope.engine.methods.clustering.cluster_map:ClusterMap",
}
"""Fits that are plain data and not estimators, by the key that each is stored under."""
