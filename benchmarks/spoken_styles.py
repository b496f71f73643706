"""Score the spoken styles, and time them in this process: `python -m benchmarks.spoken_styles`."""

import re
import time
from collections import Counter
from pathlib import Path

import click

import pwsd
from benchmarks.accuracy.dev_sets import PROSE_SETS, prose, spoken_sentences
from benchmarks.accuracy.edits import percent
from benchmarks.accuracy.speaking import _ends_of_reading, plain_words
from benchmarks.accuracy.spoken_gold import Token, as_written
from benchmarks.common import data_option, print_table
from pwsd.tasks.settings import STYLES

_UNSPOKEN = re.compile(r"""[\d_]|[^\w\s.,;:!?'"()\-‑–—…‘’“”]""")


def _decision(token: Token) -> str | None:
    kind, written, spoken = token
    if re.fullmatch("(?![IVXL]+$)[A-Z]{2,6}", written):
        return "spelled" if kind == "LETTERS" else "said" if kind == "PLAIN" and spoken == written else None
    is_expanded = kind == "PLAIN" and re.fullmatch("[A-Za-z]{2,5}", written) and len(spoken) >= len(written) + 2
    return "expanded" if is_expanded else None


def _words(data: Path) -> None:
    sentences = [sentence for sentence in spoken_sentences(data) if any(map(_decision, sentence))]
    seen, right = Counter(), Counter()
    for sentence, line in zip(sentences, pwsd.speak_many(map(as_written, sentences), style="tts"), strict=True):
        said, used = plain_words(line), 0
        for index, token in enumerate(sentence):
            if kind := _decision(token):
                end = next(_ends_of_reading(sentence, index, said, used), None)
                used = end or used
                seen.update([kind, "all"])
                right.update([kind, "all"] if end else [])
    rows = [(kind, count, percent(right[kind], count)) for kind, count in seen.most_common()]
    print_table("Abbreviations and capitals (google-dev)", ("gold", "words", "read right"), rows)


def _speed(text: str, style: str) -> float:
    """The best of some runs, by which time the readings are remembered."""
    seconds = []
    for _ in range(5):
        start = time.process_time()
        pwsd.speak(text, style=style)
        seconds.append(time.process_time() - start)
    return len(text.encode()) / 1e6 / min(seconds)


@click.command(help=__doc__)
@data_option
def main(data: Path) -> None:
    _words(data)
    rows = []
    for name in PROSE_SETS:
        text = "\n".join(prose(data, name))
        left = sum(bool(_UNSPOKEN.search(line)) for line in pwsd.speak(text, style="tts").split("\n"))
        rows.append((name, left, *(_speed(text, style) for style in STYLES)))
    print_table("Lines with a digit or symbol in tts, and MB a CPU second", ("text", "lines", *STYLES), rows)


if __name__ == "__main__":
    main()
