"""Where both programs of the bundle start. Which one runs depends on the name of the executable."""

import multiprocessing
import sys
from pathlib import Path

if __name__ == "__main__":
    multiprocessing.freeze_support()
    if Path(sys.executable).stem.endswith("-cli"):
        from lithoscope.engine.cli.main import main
    else:
        from lithoscope.gui.app import main
    sys.exit(main())
