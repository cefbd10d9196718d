"""Everything that Lithoscope does, without a window. The names in `api` are imported on first use."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from lithoscope.engine.api import *  # noqa: F403


def __getattr__(name: str) -> Any:
    if name != "__all__" and (name.startswith("_") or find_spec(f"{__name__}.{name}")):
        raise AttributeError(name)  # the import system goes on to load a submodule
    return getattr(import_module(f"{__name__}.api"), name)


def __dir__() -> list[str]:
    return __getattr__("__all__")
