"""Ways to call the command line."""

import sys

from pwsd.pipelines.cli import main

PWSD = [sys.executable, "-m", "pwsd.pipelines.cli"]


def call(capfdbinary, *arguments):
    """Run a command in this process. Return its status, its output, and its messages apart from the compiler's."""
    try:
        main(list(map(str, arguments)))
        status = 0
    except SystemExit as request:
        status = request.code
    output, errors = capfdbinary.readouterr()
    return status, output, "".join(line for line in errors.decode().splitlines(True) if "Compiling" not in line)
