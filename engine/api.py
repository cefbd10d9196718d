"""The names that `lithoscope.engine` offers."""

from lithoscope.engine.demo import demo_field, demo_reservoir
from lithoscope.engine.errors import LithoscopeError, LithoscopeWarning
from lithoscope.engine.files.batch import classify_files
from lithoscope.engine.files.export import convert, export_intervals, export_las
from lithoscope.engine.files.field import open_wells
from lithoscope.engine.files.handover import export_wells
from lithoscope.engine.files.model_file import load_model, save_model
from lithoscope.engine.files.project_file import load_project, save_project
from lithoscope.engine.files.schemes import load_scheme
from lithoscope.engine.project import Project
from lithoscope.engine.results import classify_wells
from lithoscope.engine.training.electrofacies import find_electrofacies
from lithoscope.engine.training.recipe import Recipe
from lithoscope.engine.training.score_tables import pivot_table, summary_table, well_table
from lithoscope.engine.training.study import study_recipes
from lithoscope.engine.training.validation import evaluate, train
from lithoscope.engine.wells.roles import with_role

__all__ = [
    "LithoscopeError",
    "LithoscopeWarning",
    "Project",
    "Recipe",
    "classify_files",
    "classify_wells",
    "convert",
    "demo_field",
    "demo_reservoir",
    "evaluate",
    "export_intervals",
    "export_las",
    "export_wells",
    "find_electrofacies",
    "load_model",
    "load_project",
    "load_scheme",
    "open_wells",
    "pivot_table",
    "save_model",
    "save_project",
    "study_recipes",
    "summary_table",
    "train",
    "well_table",
    "with_role",
]
