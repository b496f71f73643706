import json
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pwsd
from pwsd.annotating.rewrite import rewrite
from pwsd.api import annotator_for
from pwsd.formats.batch import Batch
from pwsd.kernels.strings import Strings
from pwsd.text.context import context_after

SPOKEN = ["tts", "asr", "ssml"]
PARTS = [
    *[" "] * 8,
    *"\n\n\r.,&<>\"'`*_#@/-[]()$%~é²½α😀\x00\x0b\xa0\uffff",
    *["\r\n", "```", "&amp;", "&lt;", "&#10;", "&nbsp;", "<b>", "</b>", "<br>", "<p>", "<code>", "</code>", "<!--"],
    *["-->", "]]>", "{{", "}}", "**", "\\emph{", "\\%", "St.", "Dr.", "No.", "etc.", "U.S.", "FBI", "NASA", "a"],
    *["Word", "5", "$3", "1984", "5 May", "5\nMay", "km", "a.com", "b2@c.org", "http://d.de/?e=1&f", "x_y"],
]
TEXTS = st.lists(st.sampled_from(PARTS) | st.text(max_size=2), max_size=16).map("".join)
MARKUPS = st.sampled_from(["none", "none", "markdown", "html", "rst", "latex"])
many = settings(max_examples=200, deadline=None)
FRAME = "1\n00:00:01,000 --> 00:00:02,500\n{}\n\n2\n00:00:03,000 --> 00:00:04,000\n{}\n"
CUES = FRAME.format("<i>Dr. Lee paid\n$5 &amp; left.</i>", "The FBI")


def by_line(text, style, context=b"", wrapped=False):
    batch = Batch(Strings.of_bytes([context + text.encode()]), wrapped, len(context))
    return rewrite(batch, annotator_for("speak", {"style": style}).annotate(batch, by_line=True))[0]


@many
@given(TEXTS.filter(bool), MARKUPS, st.booleans())
def test_ssml_is_always_well_formed(text, markup, wrapped):
    root = ElementTree.fromstring(pwsd.speak(text, style="ssml", markup=markup, wrapped=wrapped))
    assert root.tag == "speak"
    assert all(element.get("alias") for element in root if element.tag != "s")


@many
@given(TEXTS, st.sampled_from(SPOKEN), st.booleans())
def test_a_line_gives_a_line(text, style, wrapped):
    lines = by_line(text, style, wrapped=wrapped).split("\n")
    assert len(lines) == text.count("\n") + 1
    for line in lines if style == "ssml" else ():
        assert not line.strip() or ElementTree.fromstring(line).tag == "speak"


@many
@given(st.lists(TEXTS, max_size=3), st.sampled_from(["numbers", *SPOKEN]), MARKUPS)
def test_offsets_map_back(texts, style, markup):
    options = {"style": style, "markup": markup}
    annotator = annotator_for("speak", options)
    batch = Batch(Strings.of(texts), markup=markup)
    for text, said in zip(texts, rewrite(batch, annotator.annotate(batch)).to_list(), strict=True):
        old = new = 0
        for edit in pwsd.annotate(text, "speak", **options):
            assert text[old : edit["start"]] == said[new : edit["rewritten_start"]] and old <= edit["start"]
            old, new = edit["end"], edit["rewritten_end"]
            assert said[edit["rewritten_start"] : new] == edit["replacement"]
        assert text[old:] == said[new:]


@many
@given(TEXTS, TEXTS, st.sampled_from(SPOKEN))
def test_blocks_give_what_the_whole_gives(first, second, style):
    context = context_after(f"{first}\n".encode(), False)
    assert by_line(f"{first}\n", style) + by_line(second, style, context) == by_line(f"{first}\n{second}", style)


@many
@given(TEXTS, MARKUPS)
def test_no_digit_or_symbol_is_left(text, markup):
    assert not re.search(r"[\d&<>`*_#@/\[\]{}$%~\\|=+]", pwsd.speak(text, style="tts", markup=markup))


def test_a_transcript_is_small_words_alone():
    assert (
        pwsd.speak("“Dr. Émile’s well-known—43rd, FBI!” ", style="asr") == "doctor émile's well known forty third f b i"
    )


def test_ssml_keeps_the_written_forms():
    assert pwsd.speak("Tom &amp; I paid &pound;5.", style="ssml") == (
        '<speak>Tom <sub alias="and">&amp;</sub> I paid <sub alias="five pounds">£5</sub>.</speak>'
    )
    assert pwsd.speak("R&D", style="ssml", leave=["R&D"]) == "<speak>R&amp;D</speak>"


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs espeak-ng")
def test_a_synthesizer_says_the_same_for_ssml_and_tts():
    def sounds(style, *options):
        said = pwsd.speak("It rained. Dr. Lee & I paid $5 for a < b", style=style)
        done = subprocess.run(["espeak-ng", "-qx", *options, said], capture_output=True, text=True, check=True)
        return re.sub(r"[\s_:!',]", "", done.stdout)

    assert sounds("ssml", "-m") == sounds("tts")


@pytest.mark.parametrize(
    ("markup", "text", "said"),
    [
        ("none", "caf&eacute; <b>x</b><br>y\n```\ncode\n```\nz", "café x y\n\n\n\nz"),
        (
            "markdown",
            "# Step 2\n\nRun **the\n[tool](a.md)** `a_b`.\n\n    x = 1\n",
            "Step two\n\nRun the tool a underscore b.\n",
        ),
        ("html", "<p>A &amp; <code>b<i>.c</i></code></p><pre>x</pre><p>{{ x }}End</p>", "A and b dot c\n\nEnd"),
        ("rst", "Title\n=====\n\nUse ``a.b`` *now*::\n\n  code\n", "Title\n\nUse a dot b now::\n"),
        (
            "latex",
            "Go \\SI{1}{\\kilo\\meter} or \\num{12} \\SI{3}{km}.",
            "Go one kilometer or twelve three kilometers.",
        ),
        ("none", "Press <Enter> <b>now</b>.", "Press Enter now."),
        ("latex", "Use \\emph{5\\%} of $x+y$.% note\n", "Use five percent of x plus y.\n"),
    ],
)
def test_markup_is_not_said(markup, text, said):
    assert pwsd.speak(text, style="tts", markup=markup) == said


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_subtitles_keep_their_cues(line_end):
    frame = FRAME.replace("\n", line_end)
    tts, asr, ssml = (pwsd.speak(CUES.replace("\n", line_end), style=style, markup="srt") for style in SPOKEN)
    assert tts == frame.format(f"Doctor Lee paid{line_end}five dollars and left.", "The F B I")
    assert asr == frame.format(f"doctor lee paid{line_end}five dollars and left", "the f b i")
    assert re.sub(r"(?s)<speak>.*?</speak>", "{}", ssml) == frame


@many
@given(
    st.lists(TEXTS.map(lambda text: "a" + re.sub(r"[\r\n]|-+>", "", text)), min_size=2, max_size=4),
    st.sampled_from(SPOKEN),
)
def test_any_cues_keep_their_timings(lines, style):
    timing = "00:00:01,000 --> 00:00:02,500"
    said = pwsd.speak("".join(f"7\n{timing}\n{line}\n\n" for line in lines), style=style, markup="srt")
    assert re.fullmatch(rf"(7\n{timing}\n.*\n\n){{{len(lines)}}}", said)


def test_other_jobs_join_in():
    assert pwsd.correct("It took a hour & $5.", style="asr") == "It took an hour & $5."
    text = "It took a hour, &quot;he&quot; said, to tune the bass guitar."
    found = pwsd.annotate(text, ["correct", "speak", "tag"], style="asr")
    assert [text[one["start"] : one["end"]] for one in found if one["task"] in ("articles", "senses")] == ["a", "bass"]


def test_a_lexicon_overrides_everything(tmp_path):
    path = tmp_path / "lexicon.csv"
    path.write_text("Written;Spoken\n3M;three em\nSQL;sequel\nnginx;engine x\nSt. John;Sinjin\nC++;see plus plus\n")
    text = "Nginx, 3M and St. John use SQL-92, C++ and `nginx`, not 13M."
    assert pwsd.speak(text, lexicon=path).startswith("Engine x, three em and Sinjin use sequel-")
    assert "`nginx`, not thirteen" in pwsd.speak(text, lexicon=path)
    assert "see plus plus and engine x, not" in pwsd.speak(text, lexicon=path, style="tts")
    assert pwsd.speak("SQL", lexicon=path, style="ssml") == '<speak><sub alias="sequel">SQL</sub></speak>'
    path.write_text(json.dumps({"written": "SQL", "spoken": "SQL"}))
    assert pwsd.speak("SQL", lexicon=path, style="tts") == "SQL"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("a,b\n1,2\n", "names the columns written and spoken"),
        ("written,spoken\nx,\n", "line 2: the row has no spoken"),
        ("written,spoken\nx,y\nx,z\n", "line 3: an earlier row reads 'x' as 'y'"),
    ],
)
def test_a_faulty_lexicon_is_refused(tmp_path, table, message):
    (path := tmp_path / "lexicon.csv").write_text(table)
    with pytest.raises(pwsd.InputError, match=message):
        pwsd.speak("x", lexicon=path)


@pytest.mark.parametrize("markup", ["none", "markdown", "html"])
def test_raised_digits_and_escaped_tags_keep_their_meaning(markup):
    def said(text):
        return pwsd.speak(text, style="tts", markup=markup)

    assert said("It has 2<sup>16</sup> bytes.") == "It has two to the power of sixteen bytes."
    assert said("On the 1<sup>st</sup> day.") == "On the first day."
    assert said("&lt;pre&gt; is a tag.\n\nIt costs $5, he said.").endswith("It costs five dollars, he said.")


def test_the_rest_of_an_address_is_still_one_around_a_listed_word(tmp_path):
    (lexicon := tmp_path / "lexicon.csv").write_text("written,spoken\nnginx,engine x\n")
    text = "See https://nginx.org/en?x=1 now."
    assert pwsd.speak(text, style="tts", lexicon=lexicon) == pwsd.speak(text, style="tts").replace("nginx", "engine x")
