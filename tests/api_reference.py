"""Write docs/api.md from the docstrings of `lithoscope.engine`: python tests/api_reference.py"""

import ast
import dataclasses
import inspect
import itertools
import typing
from pathlib import Path

from lithoscope import engine

PAGE = Path(__file__).parents[1] / "docs" / "api.md"
INTRODUCTION = """# Python reference

These are all the names in `lithoscope.engine`. [Command line and Python](scripting.md#python) shows them at
work. The page is made from the docstrings by `python tests/api_reference.py`, so make changes there.
"""
MOST_USED = {
    "open_wells": "Reads wells from log files, with their tops and core",
    "Well": "One well's curves and tops. It goes to and from a DataFrame",
    "Recipe": "What to train: the method, its settings and the inputs",
    "evaluate": "Trains a model, and scores it on held-out wells",
    "summary_table": "Sets out those scores, for one run or several",
    "train": "Trains a model without scoring it",
    "Model": "Classifies a well, with `model.classify(well)`",
    "save_model": "Writes a model to a file",
    "load_model": "Reads it back",
    "export_las": "Writes one well and its facies as LAS",
    "classify_files": "Classifies folders of files, and writes one LAS a well",
    "pay_summary": "Sums up net, reservoir and pay by zone",
}
# The classes that document keywords which several functions take.
OPTION_CLASSES = "Opening", "ExportOptions", "PayOptions"
# Of these types, scripts use the members named here. Of any other, they use the fields.
MEMBERS = {
    "Curve": "name mnemonic unit description depth values",
    "CurveModel": "name recipe wells predict missing_inputs trained_on",
    "CurveRun": "model name key notes metrics metrics_by_well mean_ratio mean_ratio_by_well "
    "median_well_factor optimistic is_stale",
    "PredictedCurve": "target unit depth values low high mean unfamiliar held_out filled is_filled "
    "why_outside add_to",
    "FaciesLog": "depth codes confidence second probabilities unfamiliar outside why_outside scheme "
    "to_dataframe with_paint",
    "Model": "name recipe scheme wells unused_curves classify with_everywhere missing_inputs trained_on "
    "has_core_summary",
    "ParameterTable": "cells value with_cells without",
    "Project": "wells runs facies_runs curve_runs results curve_reviews with_wells without_wells with_runs "
    "without_run with_results with_scheme with_formula parameters with_parameters "
    "with_selection pay_options with_pay_options facies_log final_codes is_stale",
    "Review": "well outcome reasons problem share_correct expected expected_low expected_high correct "
    "scored_on correction file",
    "Run": "model name key notes held_out importance metrics baseline optimistic differs_from is_stale",
    "Scheme": "name facies codes from_labels from_groups code_of merge_facies",
    "Well": "name uwi key depth depth_unit curves roles tops core log_edits notes values from_dataframe "
    "from_lasio to_dataframe to_lasio",
}


def read_topics():
    """The names that api.py imports, by the comment that they stand under."""
    source = Path(engine.__file__).with_name("api.py").read_text("utf-8")
    lines, topics = source.splitlines(), {}
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.ImportFrom):
            comments = [line for line in lines[: statement.lineno] if line.startswith("# ")]
            names = topics.setdefault(comments[-1].removeprefix("# "), [])
            names += [each.name for each in statement.names]
    return topics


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


def describe_keywords(function):
    """What `**options: Unpack[...]` takes: a link to each class that it mirrors, and the rest by name."""
    arguments = inspect.getfullargspec(function)
    annotation = arguments.annotations.get(arguments.varkw)
    if isinstance(annotation, str):
        annotation = eval(annotation, inspect.unwrap(function).__globals__)
    if typing.get_origin(annotation) is not typing.Unpack:
        return ""
    (typed_dict,) = typing.get_args(annotation)
    keywords, links = list(typed_dict.__annotations__), []
    taken = {*keywords, *arguments.args, *arguments.kwonlyargs}
    for name in OPTION_CLASSES:
        fields = {each.name for each in dataclasses.fields(getattr(engine, name))}
        if fields <= taken:
            links.append(f"those of {link_to(name)}")
            keywords = [keyword for keyword in keywords if keyword not in fields]
    return f"Keywords: {', '.join(links + [f'`{keyword}`' for keyword in keywords])}."


def link_to(name):
    return f"[{name}](#{name.lower()})"


def read_members(owner, is_base=False):
    """By name, each field's and method's heading and docstring."""
    definition, members = parse_definition(owner), {}
    if owner.__base__.__module__.startswith("lithoscope") and owner.__name__ in MEMBERS:
        members = read_members(owner.__base__, True)
    for member, following in itertools.pairwise([*definition.body, None]):
        if isinstance(member, ast.AnnAssign):
            is_docstring = isinstance(following, ast.Expr) and isinstance(following.value, ast.Constant)
            text = " ".join(following.value.value.split()) if is_docstring else ""
            members[member.target.id] = member.target.id, text
        elif isinstance(member, ast.FunctionDef) and (is_base or definition.name in MEMBERS):
            is_property = any("property" in ast.unparse(each) for each in member.decorator_list)
            heading = member.name if is_property else write_call(member.name, member)
            keywords = describe_keywords(getattr(owner, member.name)) if member.args.kwarg else ""
            members[member.name] = heading, f"{read_docstring(member)} {keywords}".strip()
    return members


def describe_members(owner):
    """One line for the members whose names say enough, and then a line for each that has a docstring."""
    members = read_members(owner)
    names = MEMBERS[owner.__name__].split() if owner.__name__ in MEMBERS else members
    shown = [members[name] for name in names if not name.startswith("_")]
    plain = ", ".join(f"`{heading}`" for heading, text in shown if not text)
    lines = [f"- {plain}\n"] if plain else []
    return "".join(lines + [f"- `{heading}`: {text}\n" for heading, text in shown if text])


def describe(name):
    thing = getattr(engine, name)
    definition = parse_definition(thing)
    if isinstance(definition, ast.FunctionDef):
        text = f"### {name}\n\n`{write_call(name, definition)}`\n\n{read_docstring(definition)}\n"
        keywords = describe_keywords(thing)
        return f"{text}\n{keywords}\n" if keywords else text
    text = f"### {name}\n\n{read_docstring(definition)}\n"
    is_estimator = hasattr(thing, "get_params")
    members = "" if is_estimator else describe_members(thing)
    return f"{text}\n{members}" if members else text


def write_reference():
    rows = "".join(f"| {link_to(name)} | {text} |\n" for name, text in MOST_USED.items())
    parts = [INTRODUCTION, "## What most scripts need\n", f"| Name | What it does |\n|---|---|\n{rows}"]
    for topic, names in read_topics().items():
        parts.append(f"## {topic}\n")
        parts += [describe(name) for name in sorted(names)]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(write_reference(), "utf-8", newline="\n")
