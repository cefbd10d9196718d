import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lithoscope.gui.views.manual.pages import CONTENTS, FOLDER, heading_anchor, read_sections
from lithoscope.gui.views.manual.window import Manual
from lithoscope.gui.widgets.theme import DARK, apply_theme

PAGES = [page for pages in CONTENTS.values() for page in pages]


def open_manuals():
    return [each for each in QApplication.topLevelWidgets() if isinstance(each, Manual)]


@pytest.fixture
def manual(app):
    app.command("Manual")
    (found,) = open_manuals()
    yield found
    found.close()


def top_line(manual):
    return manual.reader.cursorForPosition(QPoint(30, 8)).block().text()


def click_text(manual, text):
    cursor = manual.reader.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    manual.reader.setTextCursor(cursor)
    point = manual.reader.cursorRect().center()
    QTest.mouseClick(manual.reader.viewport(), Qt.MouseButton.LeftButton, pos=point)


def test_the_contents_list_every_page_in_the_order_of_the_readme():
    assert sorted(PAGES) == sorted(page.stem for page in FOLDER.glob("*.md"))
    table = (Path(__file__).parents[2] / "README.md").read_text("utf-8").partition("## Manual")[2]
    assert re.findall(r"\(docs/([\w-]+)\.md\)", table) == PAGES


def test_help_opens_the_tutorial_and_goes_to_a_heading(app, manual):
    assert app.window.menus.actions["Manual"].shortcut() == "F1"
    assert manual.isVisible() and manual.reader.toPlainText().startswith("Tutorial")
    app.command("What to do about a poor score")
    assert open_manuals() == [manual]
    assert top_line(manual) == "What to do about a poor score"
    assert manual.contents.currentItem().text(0) == "Which answers to trust"


def test_a_link_leads_to_a_heading_of_another_page_and_back(manual):
    manual.reader.follow("glossary.md")
    click_text(manual, "Cored interval")
    assert (manual.reader.page, top_line(manual)) == ("core", "Cored intervals")
    manual.back.click()
    assert manual.reader.toPlainText().startswith("Glossary")


def test_every_page_is_drawn_whole_and_within_the_width(manual):
    for page in PAGES:
        manual.reader.follow(f"{page}.md")
        html = manual.reader.toHtml()
        for section in read_sections(page):
            assert f'name="{heading_anchor(section.heading)}"' in html, section.link
        assert manual.reader.document().size().width() <= manual.reader.viewport().width(), page


def test_find_lists_the_sections_that_match_and_enter_opens_the_best(manual):
    manual.reader.follow("glossary.md")
    QTest.keyClicks(manual.search, "miscalibrated LOGS")
    assert manual.contents.topLevelItem(0).child(0).text(0) == "Miscalibrated logs"
    QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert manual.reader.textCursor().selectedText().lower() == "miscalibrated logs"
    manual.search.setText("no such words")
    assert manual.contents.topLevelItem(0).text(0) == "Nothing found"


def test_links_follow_the_theme(manual):
    manual.reader.follow("glossary.md")
    apply_theme("Dark")
    QApplication.processEvents()
    link = manual.reader.document().find("Cored interval")
    assert link.charFormat().foreground().color() == QColor(DARK.accent)
