import re

import pytest
from pypdf import PdfReader
from PySide6.QtCore import QSizeF
from study_wells import study_project

from lithoscope import engine
from lithoscope.engine.base.tables import make_table
from lithoscope.engine.project.hand_over_options import SECTIONS
from lithoscope.gui.report.pages import Pages, paint_texts


def printed(path, project=None, **options):
    engine.write_report(project or study_project(), path, **options)
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def texts_on(page):
    """Each with its style."""
    return [(draw.args[0], text) for draw in page if draw.func is paint_texts for text in draw.args[1]]


def test_the_first_page_has_the_title_the_net_and_true_contents(application, tmp_path):
    pages = printed(tmp_path / "r.pdf", title="Block <9>", author="J. Ode", date="1 May 2031", scale=500)
    assert all(
        words in pages[0] for words in ("Block <9>", "Prepared by J. Ode", "1 May 2031", "A m 120.00 27.00")
    )
    for number, title in enumerate(SECTIONS.values(), 1):
        page = int(re.search(rf"{number} {title} (\d+)", pages[0])[1])
        assert pages[page - 1].count(f"{number} {title}") > (page == 1)  # whose contents name it too
    # Sets, since a font without a bold face prints bold text twice.
    scales = [set(re.findall(r"Scale 1:(\d+)", page)) for page in pages if "Scale 1:" in page]
    assert scales == [{"500"}] * 4
    assert f"Page {len(pages)} of {len(pages)}" in pages[-1]
    assert "A 1020.00 1025.00 m Silt" in " ".join(pages) and "1010.00 1020.00 2.00" in " ".join(pages)


def test_sections_can_be_left_out_but_not_what_is_unchecked(application, tmp_path):
    (page,) = printed(
        tmp_path / "r.pdf",
        leave_out=[name for name in SECTIONS if name != "data"],
        selection=engine.Selection(depths=[(1000, 1010)]),
    )
    assert "1 Data and core shifts" in page and "Summation" not in page
    project = study_project().with_pay_options(depth="TVD")
    assert "It is not summed" in printed(tmp_path / "r.pdf", project, leave_out=list(SECTIONS))[0]


@pytest.mark.parametrize("columns", [3, 30])
def test_a_table_breaks_no_word_and_stays_on_its_pages(application, columns):
    pages, words = (
        Pages(QSizeF(700, 400)),
        ["Packstone-grainstone", "with", "204/20-1Z", "and", "a", "long", "description"],
    )
    headings = ["Well", "Remark", *(f"Bafflestone{number}" for number in range(columns))]
    pages.heading("Section")
    pages.table(make_table("Title", headings, [["A-1", " ".join(words * 4), *[1234.5] * columns]] * 40))
    placed = [each for page in pages.pages for each in texts_on(page)]
    known = {*words, *headings, "A-1", "1234.50", "Title", "(continued)", "Section"}
    assert {word for _, text in placed for word in text.text.split()} == known
    assert all(
        0 <= x <= 700 - style.width(text) and top + style.line <= 400 for style, (x, top, text) in placed
    )
    assert sum(text.text == "1234.50" for _, text in placed) == 40 * columns
    assert all("Well" in [text.text for _, text in texts_on(page)] for page in pages.pages)
