"""Sets Lithoscope up in .venv, with Qt's system libraries on Debian and Ubuntu, and then runs it.

python3 packaging/launch.py            the window, on the demo field
python3 packaging/launch.py PATH...    the window, on those wells
python3 packaging/launch.py test       the tests; further arguments go to pytest
python3 packaging/launch.py setup X,Y  the set-up alone, with those extras
"""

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
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + CONSTRAINTS.read_bytes()).hexdigest()[
        :12
    ]
    stamps = [VENV / f"installed-{wanted}-{part}" for part in ("lithoscope", *extras)]
    if all(stamp.exists() for stamp in stamps):
        return
    print(f"Installing Lithoscope and its libraries in {VENV}. This takes a minute or two, once.", flush=True)
    subprocess.run([sys.executable, "-m", "venv", VENV], check=True)
    project = f"{ROOT}[{','.join(extras)}]" if extras else ROOT
    subprocess.run([PYTHON, "-m", "pip", "install", "-q", "-c", CONSTRAINTS, "-e", project], check=True)
    for stamp in stamps:
        stamp.touch()


def main(arguments: list[str]) -> int | str:
    if sys.version_info < (3, 11):  # noqa: UP036 (this script runs before anything has checked)
        return "Lithoscope needs Python 3.11 or later."
    verb, rest = "".join(arguments[:1]), arguments[1:]
    try:
        install_system_libraries()
        install_lithoscope(
            {"test": ["test"], "setup": ",".join(rest).split(",") if rest else []}.get(verb, [])
        )
    except (subprocess.CalledProcessError, FileNotFoundError) as error:
        return f"The set-up stopped: {error}"
    if verb == "setup":
        return 0
    if verb == "test":
        return subprocess.call([PYTHON, "-m", "pytest", "-n", "auto", *rest], cwd=ROOT)
    return subprocess.call([PYTHON, ROOT / "main.py", *(arguments or ["--demo"])])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
