import pytest

from pwsd.formats.readers.wiki_markup import plain_text

CASES = {
    "'''Bold''' and ''slanted'' [[river|rivers]] in [[France]]": "Bold and slanted rivers in France",
    "A fact.<ref name=a>Book, p. 5</ref>{{citation needed|date=May}}<!-- why? -->": "A fact.",
    "[[File:A.jpg|thumb|A [[cat]]]]\n== History ==\n* One\n\n[[Category:Cats]]\n[[de:Katze]]": "History\nOne",
    "Before\n{| class=x\n|-\n| cell\n|}\nAT&amp;T [http://example.com site]": "Before\nAT&T site",
    "10<sup>18</sup> or 10<sup>&minus;3</sup> m<sup>2</sup> of H<sub>2</sub>O": "10¹⁸ or 10⁻³ m² of H₂O",
    "the 4<sup>th</sup>, 2<sup>''k''</sup>, e<sup>x+1</sup>, v<sub>max</sub>": "the 4th, 2^k, e^(x+1), v_max",
    "The ''Iliad'''s hero": "The Iliad's hero",
    "The ''[[Iliad]]'''s hero": "The Iliad's hero",
    "'''Homer''''s '''''poem'''''": "Homer's poem",
    "''Iliad''{{'}}s, ''Odyssey''<nowiki>'</nowiki>s, ''Aeneid''&#39;s": "Iliad's, Odyssey's, Aeneid's",
    "'''Bold''' and l'''amour''": "Bold and l'amour",
    "''{{lang|fr|''oui''}}'' and ''[[a|''b'']]''": "oui and b",
    "{{convert|1300|mi|km}} or {{cvt|5|km|0|abbr=on}}": "1,300 mi or 5 km",
    "{{convert|3|to|5|km2}}, {{convert|3|-|5|C|F}}": "3 to 5 km², 3–5 °C",
    "{{convert|6|ft|2|in|m}}, {{convert|1+1/2|mi}}": "6 ft 2 in, 1 1/2 mi",
    "{{convert|2|e6acre}}, a {{convert|9|acre|adj=on}} park": "2 million acres, a 9 acre park",
    "{{formatnum:1234567.5}}, {{FORMATNUM: 12}}, {{val|6.241|e=18|u=m}}": "1,234,567.5, 12, 6.241×10¹⁸ m",
    "{{As of|2014|5|3}}, {{as of|2012|lc=y}}, {{birth date|1879|3|14}}": "As of 3 May 2014, as of 2012, March 14, 1879",
    "{{frac|1|2}} {{frac|3|1|4}} {{nowrap|1=$35 [[billion]]}} {{US$|2}}": "1/2 3 1/4 $35 billion US$2",
    "1{{sfrac|1|4}} of {{gaps|1|000|000}} in [[voy:Rome|Rome]]": "1 1/4 of 1,000,000 in Rome",
    "!Kung people live there.": "!Kung people live there.",
    "{{chem|H|2|SO|4}} {{lang-de|Haus}} {{nihongo|sword|剣|ken}}": "H₂SO₄ Haus sword (剣, ken)",
    "{{coord|13|19|N|169|9|W|type:event}}{{coord|1|2|display=title}}": "13°19′N 169°9′W",
    "Ann ({{unknown|1}}) and Bo ({{unknown}}; born 1950) call f()": "Ann and Bo (born 1950) call f()",
    "One\n::{| class=x\n|-\n| cell\n|}\nTwo": "One\nTwo",
    "One\n{{table start}}\n! Head\n|-\n| cell\nmore of it\n| next\n|}\nTwo": "One\nTwo",
    "One\n{| class=x\n|-\n| cell\n{{end}}\nTwo\n{{start}}\n| cell\n{{end}}\nThree": "One\nTwo\nThree",
}


@pytest.mark.parametrize(("markup", "text"), CASES.items())
def test_markup_gives_the_text_that_a_reader_sees(markup, text):
    assert plain_text(markup) == text
