"""Checks an installed Lithoscope, away from any checkout: the command line's demo, then the window's.

python tests/installed.py OUT
"""

import os
import subprocess
import sys
from pathlib import Path

from driver import Driver, private_application

from lithoscope.gui import app
from lithoscope.gui.widgets.theme import icon

scripts, out = Path(sys.executable).parent, Path(sys.argv[1])
assert Path(sys.prefix) in Path(app.__file__).parents, f"{app.__file__} is not an installed copy"
subprocess.run([scripts / "lithoscope", "--help"], check=True, capture_output=True)
subprocess.run(
    [scripts / "lithoscope-cli", "demo", "--wells", "9", "-o", out], check=True, capture_output=True
)
os.environ["QT_QPA_PLATFORM"] = "offscreen"
with private_application():
    driver = Driver(app.start(sorted(out.glob("*.las"))))
    driver.settle()
    assert len(driver.workspace.wells) == 9 and ("FACIES", "from file") in driver.columns()
    assert not icon("train").pixmap(16, 16).isNull()
    driver.close()
print(f"The installed copy runs ({out.name}).")
