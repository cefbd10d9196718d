"""Opening DLIS and LIS, beside dlisio alone. The goal is 1.5 times its time, plus 20 ms."""

from functools import partial

from dlisio import dlis, lis
from timing import Ratio, command_line, data, python, seconds

from lithoscope import engine

FILES = ("BASIC_FILE.dlis", "F-9A_WLC_PETROPHYSICAL_COMPOSITE_1.DLIS", "MUD_LOG_1.LIS")
SCRIPT = """
import sys
from dlisio import dlis
with dlis.load(sys.argv[1]) as files:
    [frame.curves() for file in files for frame in file.frames]
"""


def with_dlisio(path):
    if path.suffix.lower() == ".lis":
        with lis.load(str(path)) as files:
            return [lis.curves(file, layout) for file in files for layout in file.data_format_specs()]
    with dlis.load(str(path)) as files:
        return [frame.curves() for file in files for frame in file.frames]


def dlis_and_lis():
    """The window and the Python API share this path. The first file also starts the reader's process."""
    paths = [data() / "dlis" / name for name in FILES]
    engine.open_wells(paths[0])
    for path in paths:
        theirs, ours = (seconds(partial(read, path), 7) for read in (with_dlisio, engine.open_wells))
        yield Ratio(f"Open {path.name}", theirs, ours, theirs / (1.5 * theirs + 0.02))
    theirs = seconds(partial(python, "-c", SCRIPT, paths[1]), 3)
    ours = seconds(partial(command_line, "inspect", paths[1]), 3)
    yield Ratio("Inspect a DLIS from the command line", theirs, ours, theirs / (1.5 * theirs + 0.02))
