"""The benchmarks are too slow to run here, but a moved module must not break them unseen."""

from importlib import import_module

import pytest
from click.testing import CliRunner

COMMANDS = [
    "accuracy.__main__",
    "speed.__main__",
    "adapting",
    "finder",
    "lee_articles",
    "lee_senses",
    "moore_numbers",
    "scale",
    "spoken_styles",
]


@pytest.mark.parametrize("name", COMMANDS)
def test_each_starts_and_takes_the_data_folder(name):
    result = CliRunner().invoke(import_module(f"benchmarks.{name}").main, ["--help"])
    assert result.exit_code == 0 and "PWSD_DATA" in result.output
