"""Forms that might be names of an entity. They are cheap, since the stream decides which of them are."""

import re
from collections.abc import Iterator

from ...indexer.records import PLACE, Entity, Variant
from ..mentions.vocabulary import (
    CALENDAR,
    HONORIFICS,
    PARTICLES,
    common_words,
    is_title,
    known_names,
    usual_given_names,
)

PART, INITIALS, ENDING = PROPOSED = "part", "initials", "ending"
NAMES, WORDS = 3, 8  # only so many of an entity's names, of at most so many words, give proposals
_WORD = re.compile(r"[^\W_](?:[\w'’&.]*[\w.])?")
_REIGNING = frozenset("king queen prince princess pope emperor empress".split())
_ENDINGS = ("", "s", "n", "an", "ian", "ese", "ish", "i")


def proposals(entity: Entity, names: list[str]) -> Iterator[Variant]:
    """From the entity's full names, of which the first is its title."""
    for name in names[: 1 if entity.person else NAMES]:
        words = list(_WORD.finditer(name))
        if len(words) <= WORDS:
            written = [word[0] for word in words]
            yield from (_proposed(part, PART) for part in _parts(name, words, entity.person))
            yield from (_proposed(letters, INITIALS) for letters in _initials(written, entity.person))
    title = _WORD.findall(names[0]) if names else []
    if entity.person:
        given = next((word for word in title if not is_title(word.lower())), "")
        royal = (role for role in entity.roles if role in HONORIFICS or role in _REIGNING)
        yield from (_proposed(f"{role.title()} {given}", PART) for role in royal if given)
    elif title:
        yield from (_proposed(form, ENDING, entity.kind == PLACE) for form in _with_endings(title))


def _proposed(name: str, origin: str, adjective: bool = False) -> Variant:
    return Variant(name, 0.1, origin, True, adjective)


def _parts(name: str, words: list[re.Match[str]], person: bool) -> Iterator[str]:
    """Each run of the name's words, its first word with its last, and "Transport Ministry" for "Ministry of …"."""
    for first, opening in enumerate(words):
        if not opening[0][0].isupper() or opening[0].lower() in PARTICLES | CALENDAR:
            continue
        for last in words[first:]:
            part = name[opening.start() : last.end()].removesuffix("'s").removesuffix("’s")
            if last[0].lower() in PARTICLES or len(part.strip(".")) < 2 or is_title(part.lower()):
                continue
            if not person or _may_name_a_person(part, name):
                yield part
    if len(words) > 2 and not person:
        yield f"{words[0][0]} {words[-1][0]}"
    if inverted := re.search(r"(\w+) (?:of|for) (?:the )?([A-Z]\w+(?: [A-Z]\w+)?)$", name):
        yield f"{inverted[2]} {inverted[1]}"


def _may_name_a_person(part: str, name: str) -> bool:
    """Not a word of a title such as "Grand Duchess of Keldria", nor a given name that too many have."""
    key = part.lower()
    if " " in part:
        return not is_title(key.rpartition(" ")[2])
    return key not in common_words() and key not in known_names() and (key not in usual_given_names() or "," in name)


def _initials(words: list[str], person: bool) -> Iterator[str]:
    """Of the whole name, and of its end: with the particles and without."""
    for start in range(1 if person else len(words)):
        for some in (words[start:], [word for word in words[start:] if word[0].isupper()]):
            letters = "".join(word[0] for word in some if word[0].isalpha()).upper()
            if words[start][0].isupper() and (2 if start == 0 and not person else 3) <= len(letters) <= 5:
                yield letters


def _with_endings(words: list[str]) -> Iterator[str]:
    """Keldrian for Keldria, South Keldrian for South Keldria, Rovers for Rover Athletic."""
    for before, word in [("", words[0]), ("".join(f"{each} " for each in words[:-1]), words[-1])]:
        if word.isalpha() and word.istitle() and len(before.split()) < 2:
            stems = (word[: len(word) - cut] for cut in range(3) if len(word) - cut >= 4)
            yield from (before + stem + ending for stem in stems for ending in _ENDINGS)
