import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_dir():
    if not os.environ.get("PWSD_DATA"):
        pytest.skip("set PWSD_DATA to the folder of real data")
    return Path(os.environ["PWSD_DATA"])
