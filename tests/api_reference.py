"""Write docs/api.md from the docstrings of `lithoscope.engine`: python tests/api_reference.py"""

import ast
import inspect
import itertools
from pathlib import Path

from lithoscope import engine

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRODUCTION = """# Python reference

These are all the names in `lithoscope.engine`. [Command line and Python](scripting.md#python) shows them at
work. The page is made from the docstrings by `python tests/api_reference.py`, so make changes there.
"""
# A name goes under the first heading that lists the start of its module's name.
TOPICS = {
    "Opening and saving": ("workflows.opening", "workflows.demo", "storage", "project"),
    "Core": ("workflows.core", "wells.core", "wells.rocks", "logs.depth_matching"),
    "Facies schemes and costs": ("wells.scheme", "wells.costs", "formats.schemes", "formats.costs"),
    "Wells and logs": ("wells", "logs"),
    "Electrofacies": ("learning.clusters", "summaries.clusters"),
    "Training": ("learning", "workflows.training", "workflows.study"),
    "Scores and trust": ("evaluation", "summaries.curve_scores"),
    "Pay and statistics": ("summaries", "workflows.pay", "workflows.realisations"),
    "Classifying, predicting and exporting": ("workflows", "formats"),
    "Estimators for scikit-learn": ("methods",),
    "Errors": ("base",),
}
# Of these types, scripts use the members named here. Of any other, they use the fields.
MEMBERS = {
    "Curve": "name mnemonic unit description depth values",
    "FaciesLog": "depth codes confidence second probabilities unfamiliar outside why_outside scheme "
    "to_dataframe with_paint",
    "Model": "name recipe scheme wells unused_curves classify with_everywhere missing_inputs trained_on "
    "has_core_summary",
    "Project": "wells runs results with_wells without_wells with_runs with_results with_scheme with_formula "
    "with_selection pay_options with_pay_options facies_log final_codes is_stale",
    "Review": "well outcome reasons problem share_correct expected expected_low expected_high correct "
    "scored_on correction file",
    "Run": "model name key notes held_out importance metrics baseline optimistic differs_from",
    "Scheme": "name facies codes from_labels from_groups code_of merge_facies",
    "Well": "name uwi key depth depth_unit curves roles tops core log_edits notes values from_dataframe "
    "from_lasio to_dataframe to_lasio",
}


def find_topic(name):
    module = getattr(engine, name).__module__.removeprefix("lithoscope.engine.")
    return next(topic for topic, starts in TOPICS.items() if module.startswith(starts))


def parse_definition(thing):
    return ast.parse(inspect.getsource(thing)).body[0]


def read_docstring(definition):
    """As one paragraph. Inherited and generated docstrings do not count."""
    return " ".join((ast.get_docstring(definition) or "").split())


def write_call(name, function):
    """The function's parameters and their defaults, without the types."""
    arguments = function.args
    arguments.args = [each for each in arguments.args if each.arg not in ("self", "cls")]
    for each in ast.walk(arguments):
        if isinstance(each, ast.arg):
            each.annotation = None
    return f"{name}({ast.unparse(arguments)})"


def read_members(definition):
    """By name, each field's and method's heading and docstring."""
    members = {}
    for member, following in itertools.pairwise([*definition.body, None]):
        if isinstance(member, ast.AnnAssign):
            is_docstring = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
            text = " ".join(following.value.value.split()) if is_docstring else ""
            members[member.target.id] = member.target.id, text
        elif isinstance(member, ast.FunctionDef) and definition.name in MEMBERS:
            is_property = any("property" in ast.unparse(each) for each in member.decorator_list)
            heading = member.name if is_property else write_call(member.name, member)
            members[member.name] = heading, read_docstring(member)
    return members


def describe_members(definition):
    """One line for the members whose names say enough, and then a line for each that has a docstring."""
    members = read_members(definition)
    names = MEMBERS[definition.name].split() if definition.name in MEMBERS else members
    shown = [members[name] for name in names if not name.startswith("_")]
    plain = ", ".join(f"`{heading}`" for heading, text in shown if not text)
    lines = [f"- {plain}\n"] if plain else []
    return "".join(lines + [f"- `{heading}`: {text}\n" for heading, text in shown if text])


def describe(name):
    thing = getattr(engine, name)
    definition = parse_definition(thing)
    if isinstance(definition, ast.FunctionDef):
        return f"### {name}\n\n`{write_call(name, definition)}`\n\n{read_docstring(definition)}\n"
    text = f"### {name}\n\n{read_docstring(definition)}\n"
    is_estimator = hasattr(thing, "get_params")
    members = "" if is_estimator else describe_members(definition)
    return f"{text}\n{members}" if members else text


def write_reference():
    parts = [INTRODUCTION]
    for topic in TOPICS:
        parts.append(f"## {topic}\n")
        parts += [describe(name) for name in engine.__all__ if find_topic(name) == topic]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(write_reference(), "utf-8", newline="\n")
