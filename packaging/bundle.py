"""Builds the self-contained application for this system in dist/, and an archive of it.

python3 packaging/bundle.py                in an environment that it makes for the purpose
python3 packaging/bundle.py --here FOLDER  from what this Python has installed, into FOLDER/dist
"""

import argparse
import os
import platform
import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parent
VENV = CHECKOUT / "build" / "bundle-env"
_RULE = "\n\n" + "=" * 100 + "\n"
_QT = (
    "Qt and PySide6 are used under the GNU LGPL, version 3. They are separate libraries in the folder "
    "_internal, and you may replace them. Their source code is at code.qt.io."
)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the self-contained application.")
    parser.add_argument("--here", type=Path, metavar="FOLDER", help="use what this Python has installed")
    if output := parser.parse_args().here:
        build(output.resolve() / "build", output.resolve() / "dist")
        return
    # PyInstaller needs an install that is not editable, and bundles whatever it finds beside it.
    python = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    shutil.rmtree(CHECKOUT / "build" / "lib", ignore_errors=True)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    install = "-m", "pip", "install", "-q", "-c", HERE / "constraints.txt", f"{CHECKOUT}[bundle]"
    subprocess.run([python, *install], check=True)
    subprocess.run([python, __file__, "--here", CHECKOUT], check=True)


def build(work: Path, dist: Path) -> None:
    work.mkdir(parents=True, exist_ok=True)
    draw_icon(work / "lithoscope.png")
    options = "--noconfirm", "--log-level", "WARN", "--workpath", work, "--distpath", dist
    subprocess.run(
        [sys.executable, "-m", "PyInstaller", *options, HERE / "lithoscope.spec"], check=True, cwd=work
    )
    top = dist / ("Lithoscope.app" if sys.platform == "darwin" else "lithoscope")
    folder = top / "Contents" / "Resources" if sys.platform == "darwin" else top
    shutil.copy(CHECKOUT / "LICENSE", folder)
    (folder / "THIRD-PARTY-NOTICES.txt").write_text(collect_notices(top), encoding="utf-8")
    if sys.platform == "linux":
        for path in work / "lithoscope.png", HERE / "lithoscope.desktop", HERE / "add-to-menu.sh":
            shutil.copy(path, folder)
    if sys.platform == "darwin":  # the files just added broke its seal
        subprocess.run(["codesign", "--force", "--deep", "--sign", "-", top], check=True)
    name = f"lithoscope-{metadata.version('lithoscope')}-{platform.system()}-{platform.machine()}".lower()
    archive_format = "zip" if os.name == "nt" else "gztar"
    print("Built", shutil.make_archive(str(dist / name), archive_format, dist, top.name))


def draw_icon(path: Path) -> None:
    from PySide6.QtGui import QImageReader

    from lithoscope.resources import FOLDER

    reader = QImageReader(str(FOLDER / "icons" / "lithoscope.svg"))
    reader.setScaledSize(reader.size() * 8)
    reader.read().save(str(path))


def collect_notices(bundle: Path) -> str:
    """The licences of Python, of every package that Lithoscope needs, and of bundled system libraries."""
    parts = [f"Lithoscope includes the following software.\n\n{_QT}"]
    for python in Path(sysconfig.get_path("stdlib"), "LICENSE.txt"), Path(sys.base_prefix, "LICENSE.txt"):
        parts += (
            [f"Python {platform.python_version()}\n\n{python.read_text('utf-8')}"] if python.exists() else []
        )
    for name in sorted(list_dependencies("lithoscope")):
        package = metadata.distribution(name)
        licence = (
            package.metadata.get_all("License-Expression") or package.metadata.get_all("License") or [""]
        )
        files = (
            file for file in package.files or () if re.search(r"(?i)licen[cs]e|copying|notice", str(file))
        )
        texts = (
            file.read_binary().decode(errors="replace")
            for file in files
            if file.suffix not in (".py", ".pyc")
        )
        parts.append("\n\n".join([f"{package.name} {package.version}: {licence[0][:200]}", *texts]))
    if shutil.which("dpkg-query"):
        libraries = [f"*/{path.name}" for path in bundle.glob("_internal/lib*.so*") if not path.is_symlink()]
        owners = subprocess.run(["dpkg-query", "-S", *libraries], capture_output=True, text=True).stdout
        copyrights = (
            Path("/usr/share/doc", owner, "copyright")
            for owner in sorted(set(re.findall(r"(?m)^[^:, ]+", owners)))
        )
        common = (Path("/usr/share/common-licenses", name) for name in ("LGPL-2.1", "LGPL-3", "GPL-3"))
        parts += [
            f"{path.parent.name}\n\n{path.read_text('utf-8', 'replace')}"
            for path in (*copyrights, *common)
            if path.exists()
        ]
    return _RULE.join(parts)


def list_dependencies(name: str) -> set[str]:
    installed = {package.name.lower().replace("_", "-") for package in metadata.distributions()}
    required = (
        re.split(r"[^\w.-]", line)[0] for line in metadata.requires(name) or () if "extra" not in line
    )
    direct = {each.lower().replace("_", "-") for each in required} & installed
    return direct.union(*map(list_dependencies, direct))


if __name__ == "__main__":
    main()
