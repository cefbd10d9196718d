"""The manual's pages: where they are, their order, their headings, and searching them."""

import re
from pathlib import Path
from typing import NamedTuple

FOLDER = Path(__file__).resolve().parents[3] / "docs"
"""Beside the `gui` package, in a checkout, a wheel and a bundle alike."""

CONTENTS = {
    "Start here": ("tutorial", "window", "glossary", "installing"),
    "Data": ("importing", "tables", "preparing"),
    "Models and results": ("methods", "trust", "electrofacies", "predicting-curves", "exporting"),
    "Reference": ("scripting", "api", "accuracy", "speed", "formats", "architecture"),
}
"""The pages' names, in the order of the work."""


class Section(NamedTuple):
    page: str
    heading: str
    text: str

    @property
    def link(self) -> str:
        return f"{self.page}.md#{heading_anchor(self.heading)}"


def heading_anchor(heading: str) -> str:
    """What follows # in a link to this heading, by GitHub's rule."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def read_sections(page: str) -> list[Section]:
    """The page cut at its headings. The first heading is its title."""
    sections: list[tuple[str, list[str]]] = []
    in_code = False
    for line in (FOLDER / f"{page}.md").read_text("utf-8").splitlines():
        in_code ^= line.startswith("```")
        if line.startswith("#") and not in_code:
            sections.append((line.lstrip("# ").replace("`", ""), []))
        elif sections:
            sections[-1][1].append(line)
    return [Section(page, heading, " ".join(lines)) for heading, lines in sections]


def find_sections(phrase: str) -> list[Section]:
    """The sections that hold the phrase, with those that have it in their heading first."""
    phrase = phrase.casefold()
    sections = [each for pages in CONTENTS.values() for page in pages for each in read_sections(page)]
    found = [each for each in sections if phrase in f"{each.heading} {each.text}".casefold()]
    return sorted(found, key=lambda each: phrase not in each.heading.casefold())
