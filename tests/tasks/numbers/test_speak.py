"""What `speak` and `tag` make of sentences, with the bundled model."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pwsd
from benchmarks.accuracy.dev_sets import spoken_sentences
from benchmarks.accuracy.speaking import score_speaking

CONTEXT_DECIDES = [
    ("The airline owns five 737s.", "The airline owns five seven thirty-sevens."),
    ("The job took 45s to finish.", "The job took forty-five seconds to finish."),
    ("Write to Eugene, OR 97401 today.", "Write to Eugene, OR nine seven four oh one today."),
    ("Born on 17 may 2010, she", "Born on the seventeenth of May twenty ten, she"),
    ("Only 17 may enter.", "Only seventeen may enter."),
    ("We met in 1984.", "We met in nineteen eighty-four."),
    ("They recalled 1984 cars.", "They recalled one thousand nine hundred eighty-four cars."),
    ("Firing stopped at 2015 hours.", "Firing stopped at twenty fifteen hours."),
    ("Winston feared Room 101.", "Winston feared Room one oh one."),
    ("The bus leaves on 1/4 at 5pm.", "The bus leaves on January fourth at five p m."),
    ("Melt 1/4 cup of butter.", "Melt one quarter cup of butter."),
    ("It is on pages 4-11.", "It is on pages four to eleven."),
    ("She lives at 4512 Linden Drive.", "She lives at forty-five twelve Linden Drive."),
    ("Hurry and call 911.", "Hurry and call nine one one."),
    ("Henry VIII died before World War II.", "Henry the eighth died before World War two."),
    ("Tell Anne and John I said hello.", "Tell Anne and John I said hello."),
    ("After the war I left.", "After the war I left."),
    ("Yesterday with Mary I walked home.", "Yesterday with Mary I walked home."),
    ("Output is below 1990 levels.", "Output is below nineteen ninety levels."),
    ("Boeing 747", "Boeing seven forty-seven"),
    ("They leased a Boeing 747 in June.", "They leased a Boeing seven forty-seven in June."),
    ("It was a Boeing 737-800.", "It was a Boeing seven thirty-seven, eight hundred."),
    ("It holds 250-400 people.", "It holds two hundred fifty to four hundred people."),
    ("The barn dates from about 1734.", "The barn dates from about seventeen thirty-four."),
    ("About 1734 people came.", "About one thousand seven hundred thirty-four people came."),
    ("1972 saw a strike.", "Nineteen seventy-two saw a strike."),
    ("He died on 9 March 682.", "He died on the ninth of March six eighty-two."),
    ("That is the part I love.", "That is the part I love."),
    ("Elizabeth I never married.", "Elizabeth the first never married."),
    ("Louis ⅩⅣ moved the court out of Paris.", "Louis the fourteenth moved the court out of Paris."),
    ("IV. Results and Discussion", "Four. Results and Discussion"),
    ("The nurse started an IV before dawn.", "The nurse started an IV before dawn."),
    ("It follows from Corollary 4.2.11.", "It follows from Corollary four point two point eleven."),
    ("It needs release 2021.6.1 or newer.", "It needs release twenty twenty-one point six point one or newer."),
    ("Your taxi arrives in 8m.", "Your taxi arrives in eight minutes."),
    ("The label has sold 3.5m albums.", "The label has sold three point five million albums."),
    ("This thread was locked 3w ago.", "This thread was locked three weeks ago."),
    ("The request timed out after 30s.", "The request timed out after thirty seconds."),
    ("That jukebox was built in the 60s.", "That jukebox was built in the sixties."),
    ("The track lasts exactly 4:00.", "The track lasts exactly four minutes."),
    ("We booked a table for 8:00 tonight.", "We booked a table for eight o'clock tonight."),
    ("Our study group has reached 2 Chronicles.", "Our study group has reached Second Chronicles."),
    ("In round 2 John knocked his opponent down.", "In round two John knocked his opponent down."),
    ("Stay on Highway 401 until the next exit.", "Stay on Highway four oh one until the next exit."),
    ("The depot ran out of 3M respirators.", "The depot ran out of three M respirators."),
    ("Ring the bell for Flat 2m.", "Ring the bell for Flat two m."),
    ("The grey mare started as the 5/2 favourite.", "The grey mare started as the five to two favourite."),
    ("The Owls (7-12-20) sit bottom of the league.", "The Owls (seven, twelve, twenty) sit bottom of the league."),
    ("The farm sold 1984 tractors.", "The farm sold one thousand nine hundred eighty-four tractors."),
    ("The 1953 floods reshaped the coast.", "The nineteen fifty-three floods reshaped the coast."),
]
FORM_DECIDES = [
    ("2020-03", "March twenty twenty"),
    ("12st", "twelve stone"),
    ("401(k)", "four oh one k"),
    ("1080p", "ten eighty p"),
    (".5pt", "point five pt"),
    ("A320s", "A three twenties"),
    ("Q4'21", "Q four twenty-one"),
    ("$3.45 billion", "three point four five billion dollars"),
    ("£2.5m", "two point five million pounds"),
    ("$1.01", "one dollar and one cent"),
    ("$.50", "fifty cents"),
    ("-$20", "minus twenty dollars"),
    ("$5-$10", "five dollars to ten dollars"),
    ("$19.99/month", "nineteen dollars and ninety-nine cents per month"),
    ("a $5 fee", "a five dollar fee"),
    ("$5 million-a-year", "five million dollar-a-year"),
    ("1 km", "one kilometer"),
    ("2 km²", "two square kilometers"),
    ("80 km/h", "eighty kilometers per hour"),
    ("1,300m", "one thousand three hundred meters"),
    ("1 lb. of beef", "one pound of beef"),
    ("1 1/2 tsp", "one and a half teaspoons"),
    ("2½", "two and a half"),
    ("−12.5 °C", "minus twelve point five degrees Celsius"),
    ("20-30%", "twenty to thirty percent"),
    ("5'11\"", "five feet eleven inches"),
    ('a 12" pan', "a twelve inch pan"),
    ('"take 5"', '"take five"'),
    ("10 000", "ten thousand"),
    ("5 - 10 days", "five to ten days"),
    ("2 = 5", "two equals five"),
    ("10 - 3 = 7", "ten minus three equals seven"),
    ("10:30 a.m.–12:00 p.m. EST", "ten thirty a.m. to twelve p.m. E S T"),
    ("9am-5pm", "nine a m to five p m"),
    ("1:49.11 seconds", "one minute and forty-nine point one one seconds"),
    ("3:59.4", "three minutes and fifty-nine point four seconds"),
    ("GMT +4:30", "GMT plus four thirty"),
    ("2:00 P.M", "two P.M"),
    ("2020 KM3", "two thousand twenty cubic kilometers"),
    ("5\u00a0kg or 5\u2028kg", "five kilograms or five\u2028kg"),
    ("24/7", "twenty-four seven"),
    ("100/5", "one hundred, five"),
    ("2-3days", "two to three days"),
    ("May 5th, 2021", "May fifth, twenty twenty-one"),
    ("5 May 2021", "the fifth of May twenty twenty-one"),
    ("the 5 May vote", "the fifth of May vote"),
    ("Fri, 5 May", "Friday, the fifth of May"),
    ("Wed. May 5", "Wednesday May fifth"),
    ("Tue 05/21/2013", "Tuesday May twenty-first, twenty thirteen"),
    ("The Sun, May 5", "The Sun, May fifth"),
    ("June 14-16", "June fourteen to sixteen"),
    ("6–17 January", "six to seventeen January"),
    ("May 5th-7th", "May fifth to seventh"),
    ("209 BC", "two hundred nine B C"),
    ("May 1004", "May one thousand four"),
    ("25/12/2019", "the twenty-fifth of December twenty nineteen"),
    ("the '80s", "the eighties"),
    ("the mid-1990s", "the mid-nineteen nineties"),
    ("103rd", "one hundred third"),
    ("(415) 555-0132", "four one five, five five five, oh one three two"),
    ("ISBN 0-306-40615-2", "ISBN zero, three oh six, four oh six one five, two"),
    ("COVID-19", "COVID-nineteen"),
    ("٣", "three"),
    ("5%of", "five percent of"),
    ("1.234,56 €", "one thousand two hundred thirty-four euros and fifty-six cents"),
    ("1 234,56 €", "one thousand two hundred thirty-four euros and fifty-six cents"),
    ("1.234,5", "one thousand two hundred thirty-four point five"),
    ("1.000.000", "one million"),
    ("CHF 1'234", "one thousand two hundred thirty-four Swiss francs"),
    ("1,5-2,5 kg", "one point five to two point five kilograms"),
    ("1,500 €", "one thousand five hundred euros"),
    ("pages 1,2", "pages one, two"),
    ("2020-03-04T10:30:00Z", "March fourth, twenty twenty at ten thirty U T C"),
    ("20200304T103000Z", "March fourth, twenty twenty at ten thirty U T C"),
    ("2020-03-04T10:30+05:30", "March fourth, twenty twenty at ten thirty U T C plus five thirty"),
    ("12&nbsp;km", "twelve kilometers"),
    ("$5&#160;million", "five million dollars"),
    ("5&nbsp;cats", "five&nbsp;cats"),
    ("10² m³", "ten squared cubic meters"),
    ("3×10⁸ m/s", "three times ten to the power of eight meters per second"),
    ("1.5 × 10⁻³ kg", "one point five times ten to the power of minus three kilograms"),
    ("3¹⁄₂", "three and a half"),
    ("US $18m", "eighteen million US dollars"),
    ("the US $5", "the US five dollars"),
    ("$A12 million", "twelve million Australian dollars"),
    ("$5 CAD", "five Canadian dollars"),
    ("$(4.6) million", "minus four point six million dollars"),
    ("($45)", "(forty-five dollars)"),
    ("$75_000", "seventy-five thousand dollars"),
    ("its $12 million footbridge", "its twelve million dollar footbridge"),
    ("an unfair £60 parking fine", "an unfair sixty pound parking fine"),
    ("the $5 he owed", "the five dollars he owed"),
    ("the ticket cost $5 last year", "the ticket cost five dollars last year"),
    ("5 mg/kg/day", "five milligrams per kilogram per day"),
    ("7 L/100 km", "seven liters per one hundred kilometers"),
    ("9.8 m/s²", "nine point eight meters per second squared"),
    ("people per km2", "people per square kilometer"),
    ("~5%", "about five percent"),
    ("≥18", "at least eighteen"),
    (">$30", "more than thirty dollars"),
    ("+/-2", "plus or minus two"),
    ("9' x 12'", "nine feet by twelve feet"),
    ('24"x36"', "twenty-four inches by thirty-six inches"),
    ("3 1/2 x 5 ft", "three and a half by five feet"),
    ("2h 35m", "two hours and thirty-five minutes"),
    ("-1--2", "minus one to two"),
    ("5--7", "five to seven"),
    ("22<sup>nd</sup>", "twenty-second"),
    ("65 m<sup>2</sup>", "sixty-five square meters"),
    ("2<sup>16</sup>", "two to the power of sixteen"),
    ("x²", "x squared"),
    ("Fe³⁺", "Fe three plus"),
    ("SO₄²⁻", "SO four two minus"),
    ("in 1732.⁴", "in seventeen thirty-two.⁴"),
    ("[40] dollars", "[forty] dollars"),
    ("part ⅶ", "part seven"),
    ("d2a34ff", "d two a three four f f"),
    ("0x1021", "zero x one zero two one"),
    ("X.509", "X dot five oh nine"),
    ("12.x", "twelve point x"),
    ("v4.00", "version four point zero zero"),
    ("ES2015", "ES twenty fifteen"),
    ("192.168.0.1", "one nine two dot one six eight dot zero dot one"),
    ("C# 8.0", "C# eight point zero"),
    ('width="20"', 'width="twenty"'),
    ("two .50’s", "two point five zero’s"),
    ("the over-55s", "the over-fifty-fives"),
]


@pytest.mark.parametrize(("text", "spoken"), CONTEXT_DECIDES)
def test_context_decides(text, spoken):
    assert pwsd.speak(text) == spoken


@pytest.mark.parametrize(("written", "spoken"), FORM_DECIDES)
def test_the_form_decides(written, spoken):
    assert pwsd.speak(f"It says {written} here") == f"It says {spoken} here"


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("12\nkm", "twelve\nkilometers"),
        ("$5\r\n  million", "five million\r\n  dollars"),
        ("12\n\nkm", "twelve\n\nkm"),
        ("5\n- 10 cats", "five\n- ten cats"),
    ],
)
def test_a_wrapped_number_is_read_whole_and_keeps_its_lines(written, spoken):
    assert pwsd.speak(f"It says {written} here", wrapped=True) == f"It says {spoken} here"


def test_reported_cases(data_dir):
    cases = [json.loads(line) for line in (data_dir / "reported-cases.jsonl").read_text().splitlines()]
    expected = {case["input"]: case["expected"] for case in cases if case["job"] == "speak"}
    assert expected
    assert {text: pwsd.speak(text) for text in expected} == expected


def test_the_locale_settles_dates_and_the_and():
    text = "On 3/4/2020 and 4/25/2020 we ran 101 km."
    assert pwsd.speak(text) == (
        "On March fourth, twenty twenty and April twenty-fifth, twenty twenty we ran one hundred one kilometers."
    )
    assert pwsd.speak(text, locale="en-GB") == (
        "On the third of April twenty twenty and the twenty-fifth of April twenty twenty "
        "we ran one hundred and one kilometres."
    )


def test_a_british_range_of_days_is_read_in_ordinals():
    assert pwsd.speak("It ran 6–17 January.", locale="en-GB") == "It ran the sixth to the seventeenth of January."


def test_a_sentence_keeps_its_capital_and_its_full_stop():
    assert pwsd.speak("42 came. It is 12 ft. It ends at 5 p.m.") == (
        "Forty-two came. It is twelve feet. It ends at five p.m."
    )


def test_other_words_and_protected_text_stay():
    text = "Dr. Smith of NATO saw https://a.org/2020, `x = 5`, {0} and bob42@x.com; MIX and DC stay, as I do."
    assert pwsd.speak(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "They sleep.[6]",
        "Both,[2][3] agree",
        'A "disgrace,"¹² he said',
        "So it goes³",
        "It is<sup>3</sup>",
        "Open ntg10.clo",
        "Set S3_BUCKET",
        "Try whitefish.1 It is good",
    ],
)
def test_footnote_marks_and_the_names_of_files_and_variables_stay(text):
    assert pwsd.speak(text) == text


def test_a_number_of_any_length_is_spoken():
    assert pwsd.speak("7" * 20_000).split() == ["seven"] * 20_000


def test_tag_gives_senses_and_offsets():
    text = "Ève paid $3.45 billion in 1984, and I won 4-1."
    found = [(text[one["start"] : one["end"]], one["label"]) for one in pwsd.tag(text) if one["task"] == "numbers"]
    assert found == [("$3.45 billion", "BMONEY"), ("1984", "NYER"), ("4-1", "SCORE")]


PIECES = [
    *"0011259 .,:/-–+$£%°'\"()×x#½²٣\n",
    "1984",
    "000",
    "May",
    "km",
    "pm",
    "million",
    "th",
    "s",
    "m",
    "in",
    "II",
    "No.",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)


@settings(max_examples=500)
@given(
    TEXTS.filter(lambda text: not re.search(r"%[-+#0]?[\d.$]*[sx]|\$[a-z]{2}|/[a-z.]|\./|[/a-z].*\.[a-z]", text, re.I))
)
def test_no_digit_is_left_and_no_line_is_lost(text):
    spoken = pwsd.speak(text)
    assert not re.search(r"[\d½]", spoken)
    assert spoken.count("\n") == text.count("\n")


@given(st.lists(TEXTS, max_size=5))
def test_a_line_is_read_alike_alone_and_among_others(lines):
    assert pwsd.speak("\n".join(lines)) == "\n".join(map(pwsd.speak, lines))


def test_the_score_on_googles_development_set(data_dir):
    verdicts = [right for kind in score_speaking(pwsd.speak, spoken_sentences(data_dir)).values() for right in kind]
    assert sum(verdicts) >= 0.945 * len(verdicts) > 2000


@pytest.mark.parametrize(
    ("written", "spoken"),
    [
        ("The test took 2.5s.", "The test took two point five seconds."),
        ("It took 2 ms. Then it failed.", "It took two milliseconds. Then it failed."),
        ("Come at 5 p.m. Monday.", "Come at five p.m. Monday."),
        ("It cost $5-$10 million.", "It cost five to ten million dollars."),
        ("It weighs 3/4 lb in all.", "It weighs three quarters of a pound in all."),
        ("Rated 9/10.", "Rated nine out of ten."),
        ("They have a 100 people.", "They have a hundred people."),
    ],
)
def test_a_reading_fits_its_sentence(written, spoken):
    assert pwsd.speak(written) == spoken
