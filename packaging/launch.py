"""Sets Lithoscope up in .venv, with Qt's system libraries on Debian and Ubuntu, and then runs it.

python3 packaging/launch.py            the window, on the demo field
python3 packaging/launch.py PATH...    the window, on those wells
python3 packaging/launch.py test       the tests; further arguments, such as --cov, go to pytest
python3 packaging/launch.py setup X,Y  the set-up alone, with those extras
"""

from __future__ import annotations  # so that an old Python gets as far as being told so

import hashlib
import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
CONSTRAINTS = ROOT / "packaging" / "constraints.txt"
# The Pythons for which every library has a wheel. On Windows, chardetng-py has none for 3.14.
OLDEST_PYTHON = (3, 11)
NEWEST_PYTHON = (3, 13) if os.name == "nt" else (3, 14)
DEBIAN = """
    libegl1 libgl1 libglib2.0-0 libdbus-1-3 libfontconfig1 libxkbcommon0 libxkbcommon-x11-0 libxcb-cursor0
    libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxcb-xkb1 libwayland-cursor0 libwayland-egl1 libgomp1
    fonts-dejavu-core
"""


def install_system_libraries() -> None:
    if not shutil.which("apt-get"):
        return
    wanted = DEBIAN.split() + ([] if importlib.util.find_spec("ensurepip") else ["python3-venv"])
    listing = ["dpkg-query", "-W", "-f", "${db:Status-Abbrev} ${Package} ${Provides}\n"]
    lines = subprocess.run(listing, capture_output=True, text=True, check=True).stdout.splitlines()
    present = {word.strip(",") for line in lines if line.startswith("ii") for word in line.split()}
    if missing := [name for name in wanted if name not in present]:
        print("Installing system libraries:", *missing, flush=True)
        apt = [*(["sudo"] if os.geteuid() else []), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        subprocess.run([*apt, "update"], check=True)
        subprocess.run([*apt, "install", "-y", "--no-install-recommends", *missing], check=True)


def install_lithoscope(extras: list[str]) -> None:
    requirements = (ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()
    wanted = hashlib.sha256(requirements).hexdigest()[:12]
    stamps = [VENV / f"installed-{wanted}-{part}" for part in ("lithoscope", *extras)]
    if all(stamp.exists() for stamp in stamps):
        return
    print(f"Installing Lithoscope and its libraries in {VENV}. This takes a minute or two, once.", flush=True)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    project = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-c", CONSTRAINTS, "-e", project], check=True)
    for stamp in stamps:
        stamp.touch()


def describe_wrong_python(version: tuple[int, int]) -> str:
    """What to tell someone whose Python will not do; nothing if it will."""
    if OLDEST_PYTHON <= version <= NEWEST_PYTHON:
        return ""
    oldest, newest, found = (f"{major}.{minor}" for major, minor in (OLDEST_PYTHON, NEWEST_PYTHON, version))
    command = f"py -{newest}" if os.name == "nt" else f"python{newest}"
    return (
        f"Lithoscope needs Python {oldest} to {newest}, and this is {found}. "
        f"Install Python {newest}, and run this again with {command}."
    )


def choose_extras(verb: str, arguments: list[str]) -> list[str]:
    if verb == "test":
        return ["test"]
    if verb == "setup" and arguments:
        return ",".join(arguments).split(",")
    return []


def main(arguments: list[str]) -> int | str:
    if problem := describe_wrong_python(sys.version_info[:2]):
        return problem
    verb, rest = "".join(arguments[:1]), arguments[1:]
    try:
        install_system_libraries()
        install_lithoscope(choose_extras(verb, rest))
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        return f"The set-up stopped: {error}"
    if verb == "setup":
        return 0
    if verb == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *rest], cwd=ROOT)
    return subprocess.call([PYTHON, ROOT / "main.py", *(arguments or ["--demo"])])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
