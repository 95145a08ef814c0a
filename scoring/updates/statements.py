"""What one document says about an entity."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ...indexer.records import Entity
from ...retrieval.mentions.matcher import Mention
from ...retrieval.mentions.parsed_document import ParsedDocument
from .parser import parse

VERSION = "0"
ABOUT = 0.5


class Event(NamedTuple):
    kind: str  # death, appointment, departure, award, acquisition or legal
    value: str
    status: str  # happened, expected or denied
    date: str  # YYYY-MM-DD


class Statement(NamedTuple):
    text: str
    start: int  # in the parsed document's text
    end: int
    place: int  # 0 for the headline
    weight: float
    negated: bool
    events: list[Event]
    before: str = ""


def statements(documents: Sequence[tuple[ParsedDocument, Sequence[Mention]]], entity: Entity) -> list[list[Statement]]:
    found = []
    for parsed, mentions in documents:
        spans = enumerate(pairwise([0, *parsed.sentence_starts, len(parsed.text)]))
        own = [(place, a, b) for place, (a, b) in spans if any(a <= each.start < b for each in mentions)][:12]
        texts = [" ".join(parsed.text[a:b].split()) for _, a, b in own]
        found.append(
            [
                Statement(doc.text, a, b, place, 0.5, any(word.dep_ == "neg" for word in doc), [])
                for (place, a, b), doc in zip(own, parse(texts), strict=True)
            ]
        )
    return found
