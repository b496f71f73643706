"""The research formats: Senseval's lexical samples, the unified all-words XML, and SemCor."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html.entities import html5
from xml.parsers import expat

from pwsd.errors import InputError
from pwsd.formats.examples.passages import Passage, Tag, passage_of, refuse
from pwsd.formats.options import ReadOptions
from pwsd.formats.readers.base import Source
from pwsd.formats.records import read_whole
from pwsd.tasks.senses.wordnet import head_of, plain_key

Keys = Mapping[str, tuple[str, ...]]  # From an instance's id to its senses.

_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_SEMCOR_ITEM = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<|</s>")
_SEMCOR_ATTRIBUTE = re.compile(r'(\w+)="?([^\s"]*)')
_WEIGHED = re.compile(r"(.+)/(\d*\.?\d+)")
_SENSE_ID = re.compile(r"%\d:|^\d{5,}$")  # WordNet's keys, or a dictionary's numbers.
_MAX_DEPTH = 50
# The British National Corpus, the source of the English samples, adds these to the standard's entities.
_CORPUS_ENTITIES = {"bquo": "“", "equo": "”", "ft": "′", "ins": "″", "shilling": "/-", "formula": "formula"}


@dataclass
class _Element:
    name: str
    attributes: dict[str, str]
    line: int
    children: list[_Element | str] = field(default_factory=list)

    def find(self, name: str) -> Iterator[_Element]:
        for child in self.children:
            if not isinstance(child, str):
                yield from [child] if child.name == name else child.find(name)

    def text(self) -> str:
        parts = (child if isinstance(child, str) else child.text() for child in self.children)
        return " ".join(" ".join(parts).split())

    def words(self, target: str, tag_of: Callable[[_Element], Tag]) -> Iterator[tuple[str, Tag | None]]:
        """Yield the words within. An element named `target` is one word, and has a tag."""
        for child in self.children:
            if isinstance(child, str):
                yield from ((word, None) for word in child.split())
            elif child.name == target:
                yield child.text().replace("_", " "), tag_of(child)
            else:
                yield from child.words(target, tag_of)


def read_keys(source: Source) -> list[list[str]]:
    return [line.partition("!!")[0].split() for line in _in_utf8(source).splitlines()]


def _in_utf8(source: Source) -> str:
    """The encoding that the user gives is that of tables."""
    return read_whole(replace(source, options=ReadOptions()))


def read_xml(
    name: str, content: bytes, key_lines: Callable[[], list[list[str]]], beside: Callable[[str], bytes | None]
) -> list[Passage]:
    """Read either XML format. `key_lines` is asked only if the labels are not inside, and `beside` for the DTD."""
    root = _parse(name, content, beside)
    if items := list(root.find("lexelt")):
        has_answers = any(root.find("answer"))
        keys = {} if has_answers else {line[1]: _by_weight(line[2:]) for line in key_lines() if len(line) > 1}
        cases = [_lexical_sample(name, item, case, keys) for item in items for case in item.find("instance")]
        passages = list(_without_flags(cases))
    elif sentences := list(root.find("sentence")):
        keys = {line[0]: tuple(map(plain_key, line[1:])) for line in key_lines() if line}
        passages = [_all_words(name, sentence, keys) for sentence in sentences]
    else:
        raise InputError(f"{name} has neither <lexelt> nor <sentence> elements; give Senseval or all-words XML.")
    tags = (target.tag for passage in passages for target in passage.targets)
    refuse([f"{tag.where}: the instance has no label" for tag in tags if not tag.labels])
    return passages


def read_semcor(source: Source) -> list[Passage]:
    """Read a SemCor file, leaving out the tags of proper names and of senses that WordNet has dropped."""
    passages: list[Passage] = []
    words: list[tuple[str, Tag | None]] = []
    name, text = source.path, _in_utf8(source)
    if "</contextfile>" not in text:
        raise InputError(f"{name} ends before </contextfile>; download or copy it again.")
    for number, line in enumerate(text.split("\n"), 1):
        for item in _SEMCOR_ITEM.finditer(line):
            if item[0] == "</s>":
                passages.append(passage_of(words))
                words = []
            elif word := item[2].replace("_", " ").strip():
                words.append((word, _semcor_tag(item[1], f"{name}, line {number}") if "lexsn" in item[1] else None))
    return passages


def _semcor_tag(markup: str, where: str) -> Tag | None:
    attributes = dict(_SEMCOR_ATTRIBUTE.findall(markup))
    if "pn" in attributes or attributes.get("wnsn") == "0":
        return None
    keys = tuple(plain_key(f"{attributes.get('lemma', '')}%{sense}") for sense in attributes["lexsn"].split(";"))
    if not (head := head_of(keys[0])):
        raise InputError(f"{where}: {keys[0]} is no WordNet sense key; mend the word's lemma and lexsn.")
    return Tag(head, keys, where)


def _lexical_sample(name: str, item: _Element, instance: _Element, keys: Keys) -> Passage:
    answers = tuple(filter(None, (answer.attributes.get("senseid") for answer in instance.find("answer"))))
    labels = answers or keys.get(instance.attributes.get("id", ""), ())
    tag = Tag(item.attributes.get("item", ""), labels, f"{name}, line {instance.line}")
    passage = passage_of(word for context in instance.find("context") for word in context.words("head", lambda _: tag))
    if not passage.targets:
        refuse([f"{tag.where}: the instance has no <head> around its target"])
    return passage._replace(targets=passage.targets[:1])


def _by_weight(answers: Sequence[str]) -> tuple[str, ...]:
    """A key file may weigh each sense, as in `bank_1/0.75`."""
    weighed = [
        (match[1], float(match[2])) if (match := _WEIGHED.fullmatch(answer)) else (answer, 1.0) for answer in answers
    ]
    return tuple(sense for sense, _ in sorted(weighed, key=lambda pair: -pair[1]))


def _without_flags(cases: Sequence[Passage]) -> Iterator[Passage]:
    """In Senseval's files `P` is no sense: it marks a proper name. `U`, unassignable, counts after the true senses."""
    answers = [case.targets[0].tag.labels for case in cases]
    is_senseval = any(("P" in labels and len(labels) > 1) or any(map(_SENSE_ID.search, labels)) for labels in answers)
    for case, labels in zip(cases, answers, strict=True):
        if not is_senseval or not labels:
            yield case
        elif senses := tuple(sorted((label for label in labels if label != "P"), key="U".__eq__)):
            target = case.targets[0]
            yield case._replace(targets=[target._replace(tag=target.tag._replace(labels=senses))])


def _all_words(name: str, sentence: _Element, keys: Keys) -> Passage:
    def tag_of(instance: _Element) -> Tag:
        lemma, part = instance.attributes.get("lemma", "").lower(), instance.attributes.get("pos", "")
        labels = keys.get(instance.attributes.get("id", ""), ())
        return Tag(lemma and f"{lemma}-{_PARTS_OF_SPEECH.get(part, part)}", labels, f"{name}, line {instance.line}")

    return passage_of(sentence.words("instance", tag_of))


def _parse(name: str, content: bytes, beside: Callable[[str], bytes | None]) -> _Element:
    """Build a tree that keeps line numbers, which ElementTree's does not."""
    parser, open_elements = expat.ParserCreate(), [_Element("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > _MAX_DEPTH:
            raise InputError(f"{name}, line {parser.CurrentLineNumber}: the XML is nested over {_MAX_DEPTH} deep.")
        element = _Element(tag, attributes, parser.CurrentLineNumber)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def add_text(text: str) -> None:
        children = open_elements[-1].children
        if children and isinstance(children[-1], str):  # An entity, or the buffer's end, may fall within a word.
            text = f"{children.pop()}{text}"
        children.append(text)

    def read_dtd(context: str | None, base: str | None, address: str | None, public_id: str | None) -> int:
        """Only a DTD that lies beside the file is read, whatever its address."""
        if context is not None:
            cause = f"an entity stands for the file {address}, which is not read"
            raise InputError(f"{name}, line {parser.CurrentLineNumber}: {cause}; put its text in its place.")
        if address and (file := address.rpartition("/")[2]).lower().endswith(".dtd") and (dtd := beside(file)):
            with suppress(expat.ExpatError):  # Some are SGML. An entity that stays unknown is named below.
                inner = parser.ExternalEntityParserCreate(None)
                inner.ExternalEntityRefHandler = None
                inner.Parse(dtd, True)
        return 1

    def add_undeclared(entity: str, is_parameter: bool) -> None:
        if is_parameter:
            return
        if (text := _CORPUS_ENTITIES.get(entity) or html5.get(f"{entity};")) is None:
            cause = f"the entity &{entity}; is not declared"
            raise InputError(f"{name}, line {parser.CurrentLineNumber}: {cause}; put the file's DTD beside it.")
        add_text(text)

    parser.buffer_text = True
    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.ExternalEntityRefHandler, parser.SkippedEntityHandler = read_dtd, add_undeclared
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = add_text
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{name}, line {error.lineno}: the XML is broken ({cause}); mend it there.") from None
    return open_elements[0]
