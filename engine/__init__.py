"""Everything that Lithoscope does, without a window.

`api.py` lists the names on offer. Each is imported on first use, so that a script which only opens or
classifies wells does not wait for pandas and scikit-learn to load.
"""

import ast
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lithoscope.engine.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)  # the import system goes on to load a submodule
    if name not in _modules_by_name():
        raise AttributeError(f"{__name__} has nothing called {name}")
    return getattr(import_module(_modules_by_name()[name]), name)


def __dir__() -> list[str]:
    return sorted(_modules_by_name())


@cache
def _modules_by_name() -> dict[str, str]:
    source = ast.parse(Path(__file__).with_name("api.py").read_text("utf-8"))
    imports = [line for line in source.body if isinstance(line, ast.ImportFrom)]
    return {each.name: str(line.module) for line in imports for each in line.names}
