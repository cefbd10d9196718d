"""Where both programs of the bundle start. Which one runs depends on the name of the executable."""

import multiprocessing
import re
import sys
from importlib import import_module
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    # joblib starts its cleaner of temporary files as `python -c`, which here is this program.
    if tracker := re.fullmatch(
        r"from joblib\S+resource_tracker import main; main\((\d+), \w+\)", sys.argv[-1]
    ):
        import_module("joblib.externals.loky.backend.resource_tracker").main(int(tracker[1]))
        sys.exit()
    if Path(sys.executable).stem.endswith("-cli"):
        from lithoscope.engine.cli.main import main
    else:
        from lithoscope.gui.app import main
    sys.exit(main())
