"""A document's whole names, whoever is tracked: where each begins and ends, and whether it is a person's."""

from collections.abc import Iterator
from typing import NamedTuple

from .parsed_document import ParsedDocument
from .vocabulary import (
    CALENDAR,
    GENERATIONS,
    NOUN_CLASS,
    PARTICLES,
    common_words,
    given_names,
    is_proper_adjective,
    is_title,
    known_names,
    ordinary_words,
)

LONGEST = 4  # words that a name may reach to either side
FUNCTION_WORDS = 30  # the commonest words, which belong to no name even with a capital
_INNER = PARTICLES - {"the", "and", "for", "on", "in"}
_NICKNAME = str.maketrans(dict.fromkeys("\"“”‘'’()"))


class Name(NamedTuple):
    """The whole name around some words."""

    first: int
    after: int
    title: str = ""  # the word before it, such as "senator"
    personal: bool = False  # whether a given name comes before those words, or a surname after them


def name_around(parsed: ParsedDocument, first: int, after: int) -> Name:
    if (name := parsed.names.get((first, after))) is None:
        name = parsed.names[first, after] = _name_around(parsed, first, after)
    return name


def whole_names(parsed: ParsedDocument) -> Iterator[Name]:
    """All of them, in order."""
    reached = 0
    for word in parsed.capitalised.nonzero()[0].tolist():
        if word >= reached and _is_in_a_name(parsed, word) and not is_title(parsed.words[word]):
            name = name_around(parsed, word, word + 1)
            reached = name.after
            yield name


def _name_around(parsed: ParsedDocument, first: int, after: int) -> Name:
    words, start, end = parsed.words, first, after
    while start > first - LONGEST and (word := _next_word(parsed, start, -1)) is not None:
        start = word
    while end < after + LONGEST and (word := _next_word(parsed, end - 1, 1, end - start)) is not None:
        end = word + 1
    title = words[start - 1] if is_title(words[start - 1]) and _are_joined(parsed, start - 1) else ""
    given = any(_is_given_name(parsed, word) for word in range(start, first))
    given = given or (start < first and _is_rare_given_name(parsed, first - 1))
    surname = end > after and words[first] in given_names() and is_unknown_word(words[end - 1])
    if end < len(words) and words[end] in GENERATIONS and parsed.gap(end - 1) in (" ", ", "):
        end += 1
    return Name(start, end, title, given or surname)


def _next_word(parsed: ParsedDocument, word: int, step: int, length: int = 1) -> int | None:
    """The word with which a name goes on in one direction, perhaps after a particle as in "Bank of Keldria"."""
    words, near, far = parsed.words, word + step, word + 2 * step
    if not 0 <= near < len(words):
        return None
    if parsed.capitals[near]:
        # A hyphen joins a double surname, but parts the two sides of "Keldria-Lowmark talks".
        double = parsed.gap(min(word, near)) == "-" and (length > 1 or _is_given_name(parsed, min(word, near) - 1))
        joined = double or _are_joined(parsed, min(word, near))
        return near if joined and not is_title(words[near]) and _is_in_a_name(parsed, near) else None
    if words[near] not in _INNER or not 0 <= far < len(words) or not parsed.capitals[far]:
        return None
    left = min(word, far)
    if parsed.gap(left) != " " or parsed.gap(left + 1) not in (" ", "-") or is_title(words[left]):
        return None
    if words[near] == "of" and words[left] not in NOUN_CLASS:  # "Mara Quill of Keldria" is two names
        return None
    return far if _is_in_a_name(parsed, far) else None


def _are_joined(parsed: ParsedDocument, left: int) -> bool:
    """Whether only blanks, the dot of an abbreviation or the marks of a nickname follow a word."""
    gap = parsed.gap(left)
    if gap == " ":
        return True
    if gap.isspace():
        return gap.count("\n") < 2
    if gap in ("'", "’"):  # O'Dorrell
        return len(parsed.words[left]) == 1
    if gap.translate(_NICKNAME) == " ":
        return _is_given_name(parsed, left) or _is_given_name(parsed, left - 1)
    return gap == " & " or parsed.is_abbreviation(left)


def _is_in_a_name(parsed: ParsedDocument, place: int) -> bool:
    """Whether a word's capital is its own, and not the sentence's or the headline's."""
    word = parsed.words[place]
    if len(word) == 1:
        return word not in "ai" or parsed.gap(place).startswith(".")
    if word in CALENDAR or word in GENERATIONS or common_words().get(word, FUNCTION_WORDS) < FUNCTION_WORDS:
        return False
    if word not in ordinary_words():
        return not (word.endswith(("ing", "ed", "ly")) and parsed.opens_sentence(place)) or word in given_names()
    if parsed.in_headline_case(place):
        return False
    return word in given_names() or not parsed.opens_sentence(place)


def _is_given_name(parsed: ParsedDocument, place: int) -> bool:
    if place < 0 or not parsed.capitals[place]:
        return False
    word, gap = parsed.words[place], parsed.gap(place)
    if len(word) == 1:  # an initial, or the O of O'Dorrell, but not the S of U.S.
        return gap[0] in ".'’" and parsed.gap(place - 1) != "."
    return word in given_names()


def _is_rare_given_name(parsed: ParsedDocument, place: int) -> bool:
    word = parsed.words[place]
    if not is_unknown_word(word) or word in known_names() or word in _INNER or parsed.gap(place) != " ":
        return False
    return not parsed.span(place, place + 1).isupper() and not parsed.in_headline_case(place)


def is_unknown_word(word: str) -> bool:
    """Neither an ordinary word nor an adjective, and so likely to be somebody's name."""
    return len(word) > 2 and word not in ordinary_words() and not is_proper_adjective(word)
