# One folder with two programs, lithoscope and lithoscope-cli. packaging/bundle.py runs this.
import sys
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, copy_metadata

here = Path(SPECPATH)
installed = Path(find_spec("lithoscope.engine").origin).parents[1]
icon = str(Path(workpath).parent / "lithoscope.png")  # PyInstaller converts it for Windows and macOS



def list_modules(package):
    """By their files. PyInstaller's own way imports each package, and leaves out any that fails."""
    folder = installed / package
    paths = (path.relative_to(installed.parent).with_suffix("") for path in folder.rglob("*.py"))
    return [".".join(path.parts).removesuffix(".__init__") for path in paths]


analysis = Analysis(
    [str(here / "entry.py")],
    # Methods, commands and panes are imported by name, which PyInstaller cannot follow.
    hiddenimports=list_modules("engine") + list_modules("gui"),
    datas=[
        *collect_data_files("lithoscope.resources"),
        *copy_metadata("lithoscope"),
        (str(here.parent / "docs"), "lithoscope/docs"),  # the manual that Help opens
        (str(installed / "engine" / "api.py"), "lithoscope/engine"),  # read for the names that it offers
    ],
    binaries=collect_dynamic_libs("lightgbm"),
    excludes=[
        *("tkinter", "setuptools", "pyqtgraph.examples", "PySide6.QtQml", "PySide6.QtQuick"),
        *("dask", "distributed", "pytest", "hypothesis"),  # libraries import these if they find them
    ],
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
