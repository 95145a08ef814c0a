"""Words in a document that a reader might take for an entity's name, and why they are none."""

from collections.abc import Iterator
from difflib import get_close_matches
from typing import NamedTuple

from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import name_key
from ...retrieval.mentions.matcher import Matcher, Mention, spellings
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import Target
from ...retrieval.mentions.vocabulary import common_words

MOST = 10


class NearMiss(NamedTuple):
    text: str  # as the document has it
    kind: str  # blocked, unused name, refused, given name, part of the name, or other spelling
    note: str


Found = tuple[int, int, str, str]  # the first word, the one after the last, the kind and the note


def near_misses(target: Target, parsed: ParsedDocument, mentions: list[Mention]) -> list[NearMiss]:
    """Those outside the `mentions`. Each word gets the first reason that fits it."""
    taken = {word for mention in mentions for word in range(mention.first, mention.after)}
    misses: dict[str, NearMiss] = {}
    for find in (_names_not_in_force, _refused, _single_words):
        for first, after, kind, note in find(target, parsed):
            if taken.isdisjoint(range(first, after)):
                taken.update(range(first, after))
                text = parsed.span(first, after)
                misses.setdefault(text, NearMiss(text, kind, note))
    return list(misses.values())[:MOST]


def _names_not_in_force(target: Target, parsed: ParsedDocument) -> Iterator[Found]:
    entity, used = target.entity, {variant.name for variant in target.variants}
    names = [(name, "blocked", "you have blocked this name") for name in entity.blocked]
    names += [
        (variant.name, "unused name", f"this method does not use this variant ({variant.origin})")
        for variant in entity.variants
        if variant.name not in used
    ]
    found = Matcher(name for name, _, _ in names).find(parsed) if names else []
    for mention in sorted(found, key=lambda mention: (mention.first - mention.after, mention.name, mention.first)):
        yield mention.first, mention.after, *names[mention.name][1:]


def _refused(target: Target, parsed: ParsedDocument) -> Iterator[Found]:
    """A name's words, in its order, that the matcher does not take for it."""
    present = set(parsed.words)
    for variant in target.variants:
        for words in (spelling.words for spelling in spellings(variant.name) if spelling.words[0] in present):
            for first in (place for place, word in enumerate(parsed.words) if word == words[0]):
                if tuple(parsed.words[first : (after := first + len(words))]) == words:
                    written = parsed.span(first, after)
                    recased = written != variant.name and written.casefold() == variant.name.casefold()
                    lacks = "the capitals" if recased else "the punctuation"
                    yield first, after, "refused", f"it has the letters of “{variant.name}”, but not {lacks}"


def _single_words(target: Target, parsed: ParsedDocument) -> Iterator[Found]:
    name = without_qualifier(target.entity.title)
    own = [word for word in name_key(name).split() if len(word) > 2 and word not in common_words()]
    given = target.given if target.entity.person else frozenset[str]()
    places = {parsed.words[place]: place for place in reversed(parsed.capitalised.nonzero()[0].tolist())}
    alike = {other for word in own for other in get_close_matches(word, places, cutoff=0.8)}
    for word, place in sorted(places.items(), key=lambda item: item[1]):
        if word in given:
            yield place, place + 1, "given name", "a given name alone is not taken for the person"
        elif word in own:
            yield place, place + 1, "part of the name", f"it is only one word of “{name}”"
        elif word in alike:
            yield place, place + 1, "other spelling", f"it is spelled nearly like a word of “{name}”"
