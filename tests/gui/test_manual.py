import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lithoscope.gui.shell.commands import PAGES as WINDOW_PAGES
from lithoscope.gui.views.manual import CONTENTS, FOLDER, Manual, heading_anchor, read_sections
from lithoscope.gui.widgets.theme import DARK, apply_theme

PAGES = [page for pages in CONTENTS.values() for page in pages]


def read_guides():
    """By page, its text on one line. The reference pages do not describe the window."""
    guides = [page for page in PAGES if page not in (*CONTENTS["Reference"], "installing")]
    return {page: " ".join((FOLDER / f"{page}.md").read_text("utf-8").split()) for page in guides}


def list_menu_paths(menu, start=""):
    for action in menu.actions():
        path = start + action.text().replace("&", "").rstrip("…").partition(",")[0]
        if submenu := action.menu():
            yield from list_menu_paths(submenu, f"{path} > ")
        if action.text() and start:
            yield path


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


def test_every_menu_command_and_view_that_the_manual_names_exists(app):
    paths = {*list_menu_paths(app.window.menuBar()), "Edit > Undo"}
    paths |= {path.removeprefix("View > ") for path in paths if path.count(" > ") == 2}
    for page, text in read_guides().items():
        for start in re.finditer(
            r"(?<!> )\b(File|Edit|Prepare|Facies|View|Help|" + "|".join(WINDOW_PAGES) + ") > ", text
        ):
            rest = text[start.start() :]
            found = max((path for path in paths if rest.startswith(path)), key=len, default="")
            assert found and not rest[len(found) :].startswith(" >"), f"{page}: {rest[:60]}"


def test_every_label_in_bold_is_in_the_window():
    files = [*(FOLDER.parent / "gui").rglob("*.py"), *(FOLDER.parent / "engine").rglob("*.py")]
    source = "".join(file.read_text("utf-8") for file in files).replace("&", "").replace("\\n", " ")
    for page, text in read_guides().items():
        for label in re.findall(r"\*\*(.+?)\*\*", text):
            assert f'"{label}' in source, f"{page}: {label}"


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
    assert (manual.reader.page, top_line(manual)) == ("preparing", "Matching core to log depth")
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
