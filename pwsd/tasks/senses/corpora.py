"""The research formats: Senseval's lexical samples, the unified all-words XML, and SemCor."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from xml.parsers import expat

from pwsd.errors import InputError
from pwsd.tasks.senses.passages import Passage, Tag, passage_of
from pwsd.tasks.senses.wordnet import head_of, plain_key
from pwsd.tasks.spreadsheet import decoded, refuse

Keys = Mapping[str, tuple[str, ...]]  # From an instance's id to its senses.

_PARTS_OF_SPEECH = {"NOUN": "n", "VERB": "v", "ADJ": "a", "ADV": "r"}
_SEMCOR_ITEM = re.compile(r"<(?:wf|punc)([^>]*)>([^<]*)<|</s>")
_SEMCOR_ATTRIBUTE = re.compile(r'(\w+)="?([^\s"]*)')
_MAX_DEPTH = 50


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


def parse_keys(name: str, content: bytes) -> list[list[str]]:
    return [line.partition("!!")[0].split() for line in decoded(name, content).splitlines()]


def read_xml(name: str, content: bytes, key_lines: Callable[[], list[list[str]]]) -> list[Passage]:
    """Read either XML format. `key_lines` is asked for the key file only if the labels are not inside."""
    root = _parse(name, content)
    if items := list(root.find("lexelt")):
        has_answers = any(root.find("answer"))
        keys = {} if has_answers else {line[1]: tuple(line[2:]) for line in key_lines() if len(line) > 1}
        passages = [_lexical_sample(name, item, case, keys) for item in items for case in item.find("instance")]
    elif sentences := list(root.find("sentence")):
        keys = {line[0]: tuple(map(plain_key, line[1:])) for line in key_lines() if line}
        passages = [_all_words(name, sentence, keys) for sentence in sentences]
    else:
        raise InputError(f"{name} has neither <lexelt> nor <sentence> elements; give Senseval or all-words XML.")
    tags = (target.tag for passage in passages for target in passage.targets)
    refuse([f"{tag.where}: the instance has no label" for tag in tags if not tag.labels])
    return passages


def read_semcor(name: str, content: bytes) -> list[Passage]:
    """Read a SemCor file, leaving out the tags of proper names and of senses that WordNet has dropped."""
    passages: list[Passage] = []
    words: list[tuple[str, Tag | None]] = []
    text = decoded(name, content)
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


def _all_words(name: str, sentence: _Element, keys: Keys) -> Passage:
    def tag_of(instance: _Element) -> Tag:
        lemma, part = instance.attributes.get("lemma", "").lower(), instance.attributes.get("pos", "")
        labels = keys.get(instance.attributes.get("id", ""), ())
        return Tag(lemma and f"{lemma}-{_PARTS_OF_SPEECH.get(part, part)}", labels, f"{name}, line {instance.line}")

    return passage_of(sentence.words("instance", tag_of))


def _parse(name: str, content: bytes) -> _Element:
    """Build a tree that keeps line numbers, which ElementTree's does not."""
    parser, open_elements = expat.ParserCreate(), [_Element("", {}, 0)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(open_elements) > _MAX_DEPTH:
            raise InputError(f"{name}, line {parser.CurrentLineNumber}: the XML is nested over {_MAX_DEPTH} deep.")
        element = _Element(tag, attributes, parser.CurrentLineNumber)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda text: open_elements[-1].children.append(text)
    try:
        parser.Parse(content, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise InputError(f"{name}, line {error.lineno}: the XML is broken ({cause}); mend it there.") from None
    return open_elements[0]
