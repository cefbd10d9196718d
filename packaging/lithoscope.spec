# One folder with two programs, lithoscope and lithoscope-cli. packaging/bundle.py runs this.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata

here = Path(SPECPATH)
icon = str(Path(workpath).parent / "lithoscope.png")  # PyInstaller converts it for Windows and macOS

analysis = Analysis(
    [str(here / "entry.py")],
    # Methods, commands and panes are imported by name, which PyInstaller cannot follow.
    hiddenimports=collect_submodules("lithoscope.engine") + collect_submodules("lithoscope.gui"),
    datas=collect_data_files("lithoscope.resources") + copy_metadata("lithoscope"),
    binaries=collect_dynamic_libs("lightgbm"),
    excludes=["tkinter", "PIL", "setuptools", "pyqtgraph.examples", "PySide6.QtQml", "PySide6.QtQuick"],
)
modules = PYZ(analysis.pure)
programs = [
    EXE(modules, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
    for name, console in (("lithoscope", False), ("lithoscope-cli", True))
]
folder = COLLECT(*programs, analysis.binaries, analysis.datas, name="lithoscope")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="Lithoscope.app",
        icon=icon,
        version=version("lithoscope"),
        bundle_identifier="org.lithoscope.Lithoscope",
        info_plist={"CFBundleExecutable": "lithoscope", "LSBackgroundOnly": False},
    )
