import pytest

from pwsd.text.tokens import DOCUMENT_START
from tests.made_text import sentences_of, tokens_of, written


@pytest.mark.parametrize(
    "sentences",
    [
        ["Take bus no. 14 to the harbour."],
        ["Bring a root crop, e.g. turnips, as Moreno et al. advise."],
        ["The B.Sc.'s final exam is in June."],
        ["The mine shut in 1987.", "Most families left."],
        ["She moved to the U.K.", "Her brother stayed."],
        ["She moved to the U.K.", "The dog stayed."],
        ["The U.S. Army met Mr. Smith and J. R. Tolkien at 5 p.m. on Monday."],
        ['"Why?" she asked.', '"No."', "He left... and came back!"],
        ["It is old.[1]", "It cost $3.50."],
        ["i went home.", "it was late."],
        ["So did I.", "Pens, ink, etc.", "Paper too."],
        ["See www.example.org.", "Ça va?", "Собака бежит."],
    ],
)
def test_sentences(sentences):
    assert sentences_of(" ".join(sentences)) == sentences


def test_block_markup_ends_a_sentence_and_inline_markup_does_not():
    assert sentences_of("<p>One <b>two</b></p>three") == ["<p>", "One <b>two</b>", "</p>", "three"]


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_a_line_ends_a_sentence_unless_the_text_is_wrapped(end):
    text = f"one{end}two{end} {end}three"
    assert sentences_of(text) == ["one", "two", "three"]
    assert sentences_of(text, wrapped=True) == [f"one{end}two", "three"]


@pytest.mark.parametrize("wrapped", [False, True])
def test_an_empty_line_or_a_new_text_starts_a_document(wrapped):
    tokens = tokens_of("one\ntwo\n\nthree", "", "four", wrapped=wrapped)
    assert written(tokens, DOCUMENT_START) == ["one", "three", "four"]
