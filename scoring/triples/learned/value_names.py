"""The words that name a value in text."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from ....indexer.text.titles import without_qualifier
from ....indexer.text.tokenizer import Words, name_key

_AGENT = re.compile(r"(?<=\w{3})(?:er|or|ist|ian|ant|ic|a|o|e|y)$")
_ENDINGS = ("", "s", "e", "es", "ed", "ing", "ion", "ions", "y", "ry", "o", "al", "ical", "ism", "er", "ers", "or")
_DEMONYM_ENDINGS = ("n", "an", "ian", "ese", "i", "ish", "s")


class ValueNames(NamedTuple):
    """How a value shows in text. For "Film Director": the name, "director", and "directed" or "direction"."""

    names: re.Pattern[str]
    words: tuple[str, ...]  # of its name
    head: re.Pattern[str]
    kin: re.Pattern[str]
    deeds: re.Pattern[str]  # what a holder does or has: "directed a film"
    place: bool


@cache
def read_list(path: Path) -> list[tuple[str, list[str]]]:
    """The rows of a shipped list, each written as `heading: entry, entry`."""
    rows = (line.partition(":") for line in path.read_text("utf-8").splitlines() if not line.startswith("#"))
    return [(heading, [entry.strip() for entry in entries.split(",")]) for heading, _, entries in rows]


@cache
def _word_list(name: str) -> dict[str, list[str]]:
    return {name_key(value): entries for value, entries in read_list(Path(__file__).with_name(name))}


def _any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(re.escape(phrase) for phrase in sorted(set(phrases)) if phrase)
    return re.compile(f" (?:{choices or '(?!)'})(?= )")


def _deeds(keys: Iterable[str]) -> re.Pattern[str]:
    known = _word_list("deeds.txt")
    deeds = next((known[key] for key in keys if key in known), [])
    choices = ("(?: \\w+)*".join(f" (?:{word.replace('/', '|')})s?" for word in deed.split()) for deed in deeds)
    return re.compile(f"(?:{'|'.join(choices) or '(?!)'}) ")


@lru_cache(maxsize=4096)
def names_of(value: str, other_names: tuple[str, ...] = (), place: bool = False) -> ValueNames:
    words = Words(without_qualifier(value)).words or [""]
    name = " ".join(words)
    # Wikidata's short aliases are codes, and as words they mean something else: "IN", "NO", "us".
    given = [name, *(key for other in other_names if len(key := name_key(other)) > 3)]
    names = [*given, *(name_key(word) for key in given for word in _word_list("synonyms.txt").get(key, ()))]
    if place:
        stems = {name, name.rstrip("aeoy")} if name else set()
        pattern = _any_of([*names, *(stem + ending for stem in stems for ending in _DEMONYM_ENDINGS)])
        return ValueNames(pattern, (name,), pattern, pattern, _deeds([]), True)
    head = words[-2] if words[-1] == "player" and len(words) > 1 else words[-1]
    stem = _AGENT.sub("", head)
    heads = [*names, head, "actress" if head == "actor" else head]
    kin = [*heads, *(stem + ending for ending in _ENDINGS if stem), *([head + "s"] if head else [])]
    return ValueNames(_any_of(names), tuple(words), _any_of(heads), _any_of(kin), _deeds([*given, head]), False)
