"""Kinds of words that tell a nearby number's sense. They let a few examples speak for many words."""

# ruff: noqa: SIM905

from pwsd.tasks.numbers.vocabulary import MONTHS

RULERS = """Abbas Adrian Afonso Ahmed Albert Alexander Alexios Alfonso Amadeus Amenhotep Andrew Andronikos Antiochus
    Baldwin Basil Benedict Boleslaw Boniface Boris Carlos Casimir Catherine Celestine Charles Christian Clement Conrad
    Constantine Cosimo Darius David Edward Elizabeth Emmanuel Eric Eugene Ferdinand Francis Franz Frederick Friedrich
    George Gregory Gustaf Gustav Haakon Harald Heinrich Henri Henry Honorius Innocent Isabella Ivan James John Joseph
    Juan Julius Justinian Karl Leo Leopold Louis Ludwig Magnus Malcolm Manuel Martin Mary Maximilian Mehmed Michael
    Mohammed Muhammad Murad Napoleon Nicholas Olaf Otto Paul Pedro Peter Philip Philippe Pius Ptolemy Rama Ramesses
    Richard Robert Rudolf Sancho Selim Sigismund Sixtus Stephen Theodosius Thutmose Umberto Urban Victor Vladimir
    Wilhelm Willem William Xerxes""".split()
HEADINGS = """act annex appendix article book bowl canto category chapter class division episode figure grade group
    level mark mk mk. part phase plate psalm scene schedule section series stage table tier title type vol vol. volume
    war""".split()
# In small letters, these are seldom followed by a numeral: "after the war I left".
EVERYDAY_HEADINGS = "act book bowl episode figure group level mark plate scene schedule series table title war".split()
DETERMINERS = "a an the this his her its their our my your 's".split()
NOT_NOUNS = "and or to of in on at for from by with per is was are were apiece each more less".split()

_LISTINGS = {
    "month": " ".join(MONTHS),
    "ruler": " ".join(RULERS),
    "heading": " ".join(HEADINGS),
    "title": "king queen pope emperor empress tsar czar sultan prince duke count pharaoh kaiser shah",
    "weekday": "monday tuesday wednesday thursday friday saturday sunday mon tue tues wed thu thurs fri today tomorrow",
    "season": "spring summer autumn fall winter early late mid circa c. ca.",
    "since": "since until till during before after",
    "about": """about approximately approx. around nearly almost roughly some over than least only just estimated total
        totaling totalling another additional further exceeding every per""",
    "counted": """subscribers viewers followers customers visitors guests listeners downloads views
        people men women children soldiers troops students pupils members employees workers residents
        inhabitants households families passengers spectators fans votes copies units cars vehicles homes houses books
        words pages points runs years days times miles feet meters metres kilometers kilometres acres hectares tons
        tonnes pounds dollars euros species seats calories steps jobs others users items""",
    "portion": """cup cups teaspoon teaspoons tablespoon tablespoons pint quart gallon ounce pound inch inches mile
        miles acre hour stick""",
    "street": """street st st. avenue ave ave. road rd rd. boulevard blvd blvd. lane ln drive dr. way court place
        terrace parkway broadway square plaza circle""",
    "compass": "north south east west n. s. e. w. nw ne sw se",
    "state": """alabama alaska arizona arkansas california colorado connecticut delaware florida georgia hawaii idaho
        illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota mississippi
        missouri montana nebraska nevada hampshire jersey york carolina dakota ohio oklahoma oregon pennsylvania
        tennessee texas utah vermont virginia washington wisconsin wyoming al ak az ar ca co ct dc d.c. fl ga ia il ks
        ky la md ma mi mn ms mo mt nv nh nj nm ny n.y. nc nd oh ok pa ri sc sd tn tx ut vt va wa wv wi wy""",
    "postal": "zip postal postcode zipcode",
    "phone": "call calls called calling dial dialed dialled phone telephone tel tel. fax text hotline mobile ext ext.",
    "serial": "isbn issn oclc pmid doi pin code serial account id passcode password tracking",
    "named": "room suite flight boeing airbus apartment apt apt. cessna peugeot porsche xbox",
    "extent": "long wide high tall deep thick away above below",
    "motorway": "interstate",
    "price": """rose fell climbed dropped gained slipped jumped closed traded priced averaged averaging average stock
        stocks shares index price""",
    "appointment": """due deadline dated meeting appointment scheduled reminder through thru expires expired starts
        starting begins ends effective""",
    "page": "page pages verses lines chapters ages aged grades",
    "result": """won win wins winning lost lose loss losing beat beating defeat defeated victory draw drew drawn tied
        lead led leading trailed trailing score scored scoreline record vote voted aggregate""",
    "rating": "rate rated rating gave giving awarded stars scores review",
    "software": """version versions release v ver. update firmware python java android ios linux ubuntu macos os kernel
        upgrade install""",
    "ratio": "ratio ratios scale odds aspect mix proportion dilution",
    "scripture": """genesis exodus leviticus deuteronomy samuel kings psalms proverbs isaiah jeremiah micah matthew luke
        acts romans corinthians hebrews revelation""",
    "subject": """am think know like love want need hope guess feel believe wish mean do don't 'm 've 'll 'd""",
    "letter": "b c d e f g h j k l m n o p q r s t u v w x y z",
    "telling": "tell told ask asked remind promise promised hi hey hello dear sorry thanks thank",
}
CLASS_OF_WORD = {word.lower(): f"<{name}>" for name, listing in _LISTINGS.items() for word in listing.split()}
