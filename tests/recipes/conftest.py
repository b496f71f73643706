import lzma
from compression import zstd
from importlib import import_module

import pytest
from click.testing import CliRunner

from pwsd.formats.files import read_input
from recipes.corpus import all_genres
from recipes.english.treebank import TRAINING_PART


@pytest.fixture
def run():
    def run(recipe, *arguments, status=0):
        module = import_module(f"recipes.{recipe}")
        main = (import_module(".__main__", module.__name__) if hasattr(module, "__path__") else module).main
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return run


@pytest.fixture(scope="session")
def small_data(data_dir, tmp_path_factory):
    """A data folder with a little of each training file, and one file of Wikipedia."""
    folder = tmp_path_factory.mktemp("data")
    for name in ("corpus", "syntax", "numbers"):
        (folder / name).mkdir()
    for path in all_genres(data_dir, 1):
        text = read_input(path)
        (folder / "corpus" / path.name).write_bytes(zstd.compress(text[: text.index(b"\n", 300_000) + 1]))
    sentences = read_input(data_dir / TRAINING_PART).split(b"\n\n")
    (folder / TRAINING_PART).write_bytes(lzma.compress(b"\n\n".join(sentences[::6]), preset=0))
    for name in ("numbers/google-train.tsv.xz", "numbers/proteno.jsonl.xz"):
        lines = read_input(data_dir / name).splitlines(keepends=True)
        (folder / name).write_bytes(lzma.compress(b"".join(lines[: len(lines) // 20]), preset=0))
    return folder
