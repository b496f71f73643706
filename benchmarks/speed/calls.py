"""Time the Python interfaces in a process of their own: `calls.py INTERFACE JOB FILE` prints CPU seconds a MB."""

import sys
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import orjson

import pwsd

_MOST_SINGLE_CALLS = 20_000
_TRANSFORMS = {"restore": "RestoreArticles", "correct": "CorrectArticles", "speak": "SpeakNumbers", "tag": "TagSenses"}


def through_transform(job: str, texts: Sequence[str]) -> None:
    from pwsd import pipelines
    from pwsd.pipelines.runtime.beam_import import beam

    # The texts come from a function, since `Create` would take longer to encode them than the job takes.
    sys.modules[__name__].texts = texts
    with beam.Pipeline("FnApiRunner") as pipeline:
        _ = (
            pipeline
            | beam.Impulse()
            | beam.FlatMap(lambda _: sys.modules["__main__"].texts)
            | getattr(pipelines, _TRANSFORMS[job])()
        )


INTERFACES: dict[str, Callable[[str, Sequence[str]], object]] = {
    "one": lambda job, texts: deque(map(getattr(pwsd, job), texts), 0),
    "many": lambda job, texts: deque(getattr(pwsd, f"{job}_many")(texts), 0),
    "transform": through_transform,
}


def main() -> None:
    interface, job, path = sys.argv[1:]
    texts = [orjson.loads(line)["text"] for line in Path(path).read_bytes().splitlines()]
    texts = texts[:_MOST_SINGLE_CALLS] if interface == "one" else texts
    INTERFACES[interface](job, texts[:50])
    start = time.process_time()
    INTERFACES[interface](job, texts)
    print((time.process_time() - start) / sum(len(text.encode()) for text in texts) * 1e6)


if __name__ == "__main__":
    main()
