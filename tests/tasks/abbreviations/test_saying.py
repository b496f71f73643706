import pytest

import pwsd
from pwsd.pipelines.jobs.build import build_model

CASES = {
    "Turn left onto Harbor Ave. and park by the pier.": "Turn left onto Harbor Avenue and park by the pier.",
    "The dept. closes early on Fri. afternoons.": "The department closes early on Friday afternoons.",
    "Bring something warm, e.g. a fleece.": "Bring something warm, for example a fleece.",
    "Pack maps, etc. Then leave.": "Pack maps, etcetera. Then leave.",
    "St. Anne's school stands on Orchard St. near it.": "Saint Anne's school stands on Orchard Street near it.",
    "We saw Dr. Who on Elm Dr. He knows.": "We saw Doctor Who on Elm Drive. He knows.",
    "No. The No. 9 bus does not stop.": "No. The number nine bus does not stop.",
    "Frost hit Fresno, Calif., in late Jan. and left.": "Frost hit Fresno, California, in late January and left.",
    "The wall at Ft. Sumter is 5 ft. thick.": "The wall at Fort Sumter is five feet thick.",
    "We sat in the Sun. I saw Jan. She left.": "We sat in the Sun. I saw Jan. She left.",
    "In Boston, MA lives Jane Doe, MD.": "In Boston, Massachusetts lives Jane Doe, M D.",
    "The FBI borrowed a hangar from NASA.": "The F B I borrowed a hangar from NASA.",
    "Plug the USB cable in before you enter your PIN.": "Plug the U S B cable in before you enter your PIN.",
    "Please do NOT touch the MRI scanner.": "Please do NOT touch the M R I scanner.",
    "PLEASE HELP US NOW": "PLEASE HELP US NOW",
    "J. K. Lee sold CDs to AT&T in the U.S.": "J K Lee sold C D's to A T and T in the U S.",
    "Orders go to shop24.example.com now.": "Orders go to shop twenty-four dot example dot com now.",
    "I found it on example.org. It was free.": "I found it on example dot org. It was free.",
    "Copy front_desk@example.com.": "Copy front underscore desk at example dot com.",
    "The manual is at example.com/help.": "The manual is at example dot com slash help.",
    "Meet me @ the bar for fish & chips.": "Meet me at the bar for fish and chips.",
    "Post it with #summer, *please* 🙂.": "Post it with hashtag summer, please.",
    "Set `max_size = 100` in C++.": "Set max underscore size equals one hundred in C plus plus.",
}


@pytest.mark.parametrize(("text", "said"), CASES.items())
def test_what_is_said(text, said):
    assert pwsd.speak(text, style="tts") == said


def test_the_default_style_reads_numbers_alone():
    assert pwsd.speak("Dr. Lee & the FBI paid $5.") == "Dr. Lee & the FBI paid five dollars."


def test_labels_come_from_raw_text(tmp_path):
    (tmp_path / "raw.txt").write_text("We love Saint Foo.\nWe hate Street Foo.\n" * 50)
    build_model("abbreviations", tmp_path / "raw.txt", tmp_path / "model")
    said = pwsd.speak("We love St. Foo. We hate St. Foo.", style="tts", model=tmp_path / "model")
    assert said == "We love Saint Foo. We hate Street Foo."
    assert pwsd.speak("We love St. Foo.", model=tmp_path / "model") == "We love St. Foo."


def test_decisions_are_explained():
    decisions = pwsd.explain("The FBI is on Elm St. today", "speak", style="tts")
    assert [(one.head, one.label) for one in decisions] == [("CAPITALS", "spelled"), ("st", "Street")]
