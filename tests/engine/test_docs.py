import dataclasses
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import TypedDict, Unpack

import api_reference
import pytest

from lithoscope import engine
from lithoscope.engine.cli.main import parser

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").glob("*.md"))]
PAGES_WITH_OTHER_PROGRAMS = "CONTRIBUTING", "accuracy", "architecture", "installing", "speed"


def blocks(language):
    return "".join(
        re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / "scripting.md").read_text("utf-8"), re.S)
    )


@pytest.mark.skipif(os.name != "posix", reason="needs sh")
def test_the_examples_run(tmp_path):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    for command in ["sh", "-ec", blocks("sh")], [sys.executable, "-c", blocks("python")]:
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | {"PATH": path}, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
    for folder in "demo/synthetic-field/classified", "results":
        assert len(list((tmp_path / folder).glob("*.las"))) == 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        assert not target.startswith(".."), "Help has only the pages in docs/."
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]


def test_every_public_name_has_a_docstring_of_its_own():
    definitions = [api_reference.parse_definition(getattr(engine, name)) for name in engine.__all__]
    assert [each.name for each in definitions if not api_reference.read_docstring(each)] == []


def test_the_python_reference_is_current():
    is_current = api_reference.PAGE.read_text("utf-8") == api_reference.write_reference()
    assert is_current, "Run: python tests/api_reference.py"


def test_the_reference_links_to_the_class_that_typed_keywords_mirror():
    mirrored = {each.name: object for each in dataclasses.fields(engine.Opening) if each.name != "tops"}

    class Keywords(TypedDict("Mirror", mirrored)):
        everywhere: bool

    def classify(paths, tops=None, **options: Unpack[Keywords]): ...

    assert api_reference.describe_keywords(classify) == (
        "Keywords: those of [Opening](#opening), `everywhere`."
    )


class SomePayKeywords(TypedDict):
    net: str
    depth: str


def test_the_reference_names_typed_keywords_that_are_only_part_of_a_class():
    def summarise(**options: "Unpack[SomePayKeywords]"): ...

    assert api_reference.describe_keywords(summarise) == "Keywords: `net`, `depth`."


def test_a_star_import_gives_every_name_in_the_reference():
    names = {}
    exec("from lithoscope.engine import *", names)
    documented = re.findall(r"(?m)^### (\w+)", api_reference.PAGE.read_text("utf-8"))
    assert names.keys() - {"__builtins__"} == set(documented)


def test_the_manual_names_every_command_and_no_option_that_does_not_exist():
    (commands,) = [action.choices for action in parser()._actions if action.choices]
    options = {option for command in commands.values() for option in command._option_string_actions}
    options.add("--report")  # of the window's program
    scripting = (ROOT / "docs" / "scripting.md").read_text("utf-8")
    assert set(re.findall(r"(?m)^\| `([a-z-]+)", scripting.partition("### Scores as JSON")[0])) == set(
        commands
    )
    for page in PAGES:
        if page.stem not in PAGES_WITH_OTHER_PROGRAMS:
            assert set(re.findall(r"(?<![\w-])--[a-z][\w-]+", page.read_text("utf-8"))) <= options, page.name


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_and_python_names_in_the_text_exist(page):
    text = page.read_text("utf-8").replace("\\\n", "")
    for arguments in re.findall(r"(?m)^ *lithoscope-cli (.*)", text):
        parser().parse_args(shlex.split(arguments))
    assert set(re.findall(r"\bengine\.(\w+)", text)) <= set(engine.__all__)
