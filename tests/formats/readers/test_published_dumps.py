"""MediaWiki XML, WikiExtractor's output and Common Crawl's WET."""

from html import escape

import pytest

from pwsd.errors import InputError
from tests.pipelines.dumps import read, write


def page(markup, more="<ns>0</ns>"):
    return (
        f"<page><title>T</title>{more}<id>1</id><revision><id>2</id><text>{escape(markup)}</text></revision></page>\n"
    )


def wet_record(kind, content):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.com/\r\nContent-Length: {len(content)}"
    return head.encode() + b"\r\n\r\n" + content + b"\r\n\r\n"


@pytest.mark.parametrize("mark", ["{{a|", "[[a|", "<div>", "<b ", "<!--"])
def test_a_page_that_would_take_hours_to_parse_is_set_aside(tmp_path, mark):
    texts, [reject] = read(write(tmp_path / "a.xml", f"<mediawiki>{page('One')}{page(mark * 20_000)}</mediawiki>"))
    assert (texts, reject.line) == (["One"], 2)
    assert "never closed" in reject.reason


def test_only_articles_are_read(tmp_path):
    pages = page("[[One]]") + page("#REDIRECT [[One]]", '<ns>0</ns><redirect title="One"/>') + page("x", "<ns>1</ns>")
    assert read(write(tmp_path / "dump.xml-p1p9.bz2", f"<mediawiki>{pages}</mediawiki>", "bz2")) == (["One"], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"<mediawiki>{page('One')}", "truncated"),
        ("<html></html>", "not a <mediawiki> dump"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><mediawiki/>', "DOCTYPE"),
        ("<mediawiki>" + "<a>" * 200, "nested"),
    ],
    ids=range(4),
)
def test_xml_that_is_no_whole_dump_is_refused(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path / "a.xml", content))


def test_wikiextractor_documents_are_known_under_any_name(tmp_path):
    document = '<doc id="1" url="u" title="The "A" & B">\nTitle\n\n1 < 2\n</doc>\n'
    texts, [reject] = read(write(tmp_path / "wiki.txt", document * 2 + '<doc id="2">\ncut off'))
    assert (texts, reject.line, reject.content) == (["Title\n\n1 < 2"] * 2, 11, b'<doc id="2">\ncut off')


def test_wet_gives_the_pages_and_sets_a_bad_one_aside(tmp_path):
    bad = wet_record("conversion", b"caf\xe9")
    content = wet_record("warcinfo", b"about") + bad + wet_record("conversion", b"One\n\nWARC/1.0\n")
    texts, [reject] = read(write(tmp_path / "a.warc.wet.gz", content, "gz"))
    assert (texts, reject.line, reject.content) == (["One\n\nWARC/1.0\n"], 8, bad)


def test_a_truncated_wet_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="truncated"):
        read(write(tmp_path / "a.wet", wet_record("conversion", b"One whole page")[:-10]))


@pytest.mark.parametrize("name", ["commoncrawl.warc.wet.gz", "dolma.jsonl.gz", "wikiextractor.xz"])
def test_real_samples_are_read_without_rejects(data_dir, name):
    texts, rejects = read(data_dir / "dumps" / name)
    assert texts and not rejects
    assert not any(text.startswith(("<doc", "WARC/", '{"')) for text in texts)


def test_the_header_names_the_namespaces_of_files_and_categories(tmp_path):
    names = {6: "Datei", 14: "Kategorie", 4: "Wikipedia"}
    header = "".join(f'<namespace key="{key}">{name}</namespace>' for key, name in names.items())
    markup = "[[datei:Karte|mini|Eine Karte]]Ein [[Wikipedia:Ort|Ort]].[[Kategorie:Ort]][[Bild:A.png|mini]]"
    dump = f"<mediawiki><siteinfo><namespaces>{header}</namespaces></siteinfo>{page(markup)}</mediawiki>"
    assert read(write(tmp_path / "a.xml", dump)) == (["Ein Ort."], [])


def test_wikiextractor_escapes_are_undone_once(tmp_path):
    document = '<doc id="1" url="u" title="A">\nAT&amp;T &lt;b&gt; &amp;amp; x?a=1&copy=2\n</doc>\n'
    assert read(write(tmp_path / "wiki_00", document)) == (["AT&T <b> &amp; x?a=1&copy=2"], [])
