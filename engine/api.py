"""The names that `lithoscope.engine` offers. Each comment is the heading of its names in docs/api.md."""
# ruff: noqa: F401, I001

# Opening and saving
from lithoscope.engine.project.project import Project
from lithoscope.engine.storage.model_file import load_model, save_model
from lithoscope.engine.storage.project_file import load_project, save_project
from lithoscope.engine.storage.project_file import SavedElsewhere
from lithoscope.engine.workflows.demo import demo_field, demo_reservoir
from lithoscope.engine.workflows.opening import Opening, open_wells

# Core
from lithoscope.engine.logs.depth_matching import match_core, suggest_core_shifts
from lithoscope.engine.wells.cored_well import shift_core, split_core, with_core_curve
from lithoscope.engine.wells.rocks import group_by_rock
from lithoscope.engine.workflows.core import add_core_photos, core_shift_table, load_core_shifts

# Facies schemes and costs
from lithoscope.engine.formats.costs import load_costs
from lithoscope.engine.formats.schemes import load_scheme, write_scheme
from lithoscope.engine.wells.scheme import CostTable
from lithoscope.engine.wells.scheme import Facies, Scheme

# Wells and logs
from lithoscope.engine.logs.inputs.formulas import define
from lithoscope.engine.logs.inputs.selections import Selection
from lithoscope.engine.logs.merging.wells import combine_wells, rename_well, split_well
from lithoscope.engine.logs.processing.aliases import group_curves, keep_alias
from lithoscope.engine.logs.processing.bad_hole import hole_sections, leave_out
from lithoscope.engine.logs.processing.editing import edit_log, remove_log_edit
from lithoscope.engine.logs.processing.splicing import splice_runs
from lithoscope.engine.logs.roles.values import with_role
from lithoscope.engine.logs.vertical import measured_depths, vertical_depth, with_elevation
from lithoscope.engine.wells.curve import Curve
from lithoscope.engine.wells.settings import Formula
from lithoscope.engine.wells.well import Well
from lithoscope.engine.wells.zones import with_level, with_tops
from lithoscope.engine.workflows.preparing import normalise

# Parameters and rock properties
from lithoscope.engine.formats.parameters import load_parameters, save_parameters
from lithoscope.engine.wells.parameters import ParameterCell, ParameterTable
from lithoscope.engine.workflows.properties import set_up_properties

# Core plugs
from lithoscope.engine.logs.inputs.plug_choice import bring_back_plugs, leave_out_plugs
from lithoscope.engine.summaries.plug_fits import permeability_fits
from lithoscope.engine.summaries.plug_porosity import compare_porosity
from lithoscope.engine.workflows.plugs import with_permeability_fits, with_rock_types

# Electrofacies
from lithoscope.engine.learning.clusters.editing import (
    merge_electrofacies,
    restyle_electrofacies,
    split_electrofacies,
)
from lithoscope.engine.learning.clusters.finding import find_electrofacies, suggest_counts
from lithoscope.engine.summaries.clusters import summarise_electrofacies

# Training
from lithoscope.engine.evaluation.validation import evaluate
from lithoscope.engine.learning.curves.model import CurveModel
from lithoscope.engine.learning.facies.model import Model
from lithoscope.engine.learning.training import train
from lithoscope.engine.learning.recipe import Recipe
from lithoscope.engine.learning.training import training_data
from lithoscope.engine.learning.recipe import study_recipes

# Scores and trust
from lithoscope.engine.learning.facies.log_checks import correct_log
from lithoscope.engine.evaluation.explanation import explain_depth
from lithoscope.engine.evaluation.review import Review, review_table, review_well
from lithoscope.engine.evaluation.run import CurveRun, Run
from lithoscope.engine.evaluation.score_tables import (
    facies_table,
    metrics_table,
    pivot_table,
    summary_table,
    well_table,
)
from lithoscope.engine.evaluation.well_scores import score_table, score_well
from lithoscope.engine.summaries.curve_scores import curve_summary_table, curve_well_table, equation_table

# Pay and statistics
from lithoscope.engine.summaries.pay_options import PayOptions
from lithoscope.engine.summaries.statistics import facies_statistics
from lithoscope.engine.workflows.pay import pay_summary, summarise_files, vary_cut_off
from lithoscope.engine.workflows.realisations import realisations

# Classifying, predicting and exporting
from lithoscope.engine.formats.export.beds import export_intervals
from lithoscope.engine.formats.export.files import convert, export_las, export_prediction
from lithoscope.engine.formats.export.options import ExportOptions
from lithoscope.engine.formats.export.tops import export_legend, export_tops
from lithoscope.engine.wells.predictions import FaciesLog, PredictedCurve
from lithoscope.engine.workflows.batch import classify_files, predict_files
from lithoscope.engine.workflows.exporting import export_wells
from lithoscope.engine.workflows.predicting import paint_facies
from lithoscope.engine.workflows.predicting import classify_wells, predict_in_project

# Handing over
from lithoscope.engine.project.hand_over_options import HandOverOptions
from lithoscope.engine.workflows.geomodel import GeomodelTables, geomodel_tables
from lithoscope.engine.workflows.hand_over.checks import Finding, check_hand_over
from lithoscope.engine.workflows.hand_over.writing import HandedOver, hand_over, write_report

# Estimators for scikit-learn
from lithoscope.engine.methods.classifiers.ann import NetworkClassifier
from lithoscope.engine.methods.classifiers.bayes import BayesClassifier
from lithoscope.engine.methods.boosted.classifier import BoostedClassifier
from lithoscope.engine.methods.classifiers.fuzzy import FuzzyClassifier
from lithoscope.engine.methods.classifiers.hybrid import HybridClassifier
from lithoscope.engine.methods.classifiers.rbf import RbfClassifier
from lithoscope.engine.methods.classifiers.som import SomClassifier
from lithoscope.engine.methods.clustering.gmm import MixtureClusterer
from lithoscope.engine.methods.clustering.kmeans import KMeansClusterer
from lithoscope.engine.methods.clustering.mrgc import MrgcClusterer
from lithoscope.engine.methods.clustering.som import SomClusterer
from lithoscope.engine.methods.clustering.ward import WardClusterer
from lithoscope.engine.methods.regressors.boosted import BoostedRegressor
from lithoscope.engine.methods.regressors.by_facies import FaciesRegressor
from lithoscope.engine.methods.regressors.linear import LinearRegressor

# Errors
from lithoscope.engine.base.errors import LithoscopeError, LithoscopeWarning
