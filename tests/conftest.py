import os
from pathlib import Path

import pytest

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")


@pytest.fixture(scope="session")
def data():
    """The folder of real wells, which are no part of the project."""
    if not os.environ.get("LITHOSCOPE_DATA"):
        pytest.skip("LITHOSCOPE_DATA is not set")
    return Path(os.environ["LITHOSCOPE_DATA"]).resolve()
