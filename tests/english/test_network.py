import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from pwsd.english.network import CASES, Network
from pwsd.english.vectors import LANES, OUTPUT_SHIFT, OUTPUTS, TAG_LANES, WINDOW, WORDS_BEFORE
from pwsd.text.tokens import SENTENCE_START


@given(st.lists(st.lists(st.integers(0, 19), min_size=1, max_size=9), max_size=5), st.integers(0, 9))
def test_vector_arithmetic_equals_plain_arithmetic(sentences, seed):
    random = np.random.default_rng(seed)
    weights = random.integers(-127, 128, (21, WINDOW, LANES), np.int8)
    output_weights = random.integers(-900, 900, (OUTPUTS, LANES), np.int16)
    biases = random.integers(-9999, 9999, OUTPUTS, np.int32)
    table = np.repeat(np.arange(1, 21, dtype=np.uint16), CASES).reshape(-1, CASES)
    entries = np.array([entry for sentence in sentences for entry in sentence], np.int32)
    flags = np.array([SENTENCE_START * (at == 0) for words in sentences for at in range(len(words))], np.uint16)
    tags, logits = Network(np.zeros(0, np.int32), weights, output_weights, biases).predict(table, entries, flags)

    totals = []
    for sentence in sentences:
        rows = [0] * WORDS_BEFORE + [entry + 1 for entry in sentence] + [0] * WINDOW
        totals += [weights[rows[at : at + WINDOW], range(WINDOW)].sum(0) for at in range(len(sentence))]
    assert [total[tag] for total, tag in zip(totals, tags, strict=True)] == [
        total[:TAG_LANES].max() for total in totals
    ]
    outputs = [(output_weights @ np.maximum(total, 0) + biases) >> OUTPUT_SHIFT for total in totals]
    assert logits.tolist() == np.clip(outputs, -127, 127).tolist()
