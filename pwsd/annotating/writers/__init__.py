"""The output formats. Each is a module with `write(path, annotated, layout)`."""

from importlib import import_module
from types import ModuleType


def writer(output_format: str) -> ModuleType:
    return import_module(f".{output_format}", __name__)
