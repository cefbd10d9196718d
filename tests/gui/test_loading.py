"""The heavy libraries load on a worker, behind the window's back."""

import os
import subprocess
import sys

WATCH_THE_ENVIRONMENT = """
import sys
from lithoscope.gui.shell import loading

def report(event, arguments):
    if event in ("os.putenv", "os.unsetenv"):
        print("changed", arguments[0])

sys.addaudithook(report)
loading._load_pieces(len(loading._waiting))
print("sklearn" in sys.modules)
"""


def test_loading_leaves_the_environment_alone_while_qt_may_be_reading_it():
    environment = {name: value for name, value in os.environ.items() if not name.startswith("KMP_")}
    done = subprocess.run(
        [sys.executable, "-c", WATCH_THE_ENVIRONMENT], env=environment, capture_output=True, text=True
    )
    assert done.stdout.split() == ["True"], done.stderr
