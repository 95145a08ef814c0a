"""Whom a word describes: whether a sentence says a value of a person, and not of someone else in it."""

import re
from collections.abc import Iterable

from .descriptions import Description, Form
from .learned.value_names import ValueNames

STATED = 1.0  # "X is a poet", "the poet X", "X, a poet,", "his career as a poet", "X is a French citizen"
LISTED = 0.8  # "poets such as X"; or stated in another word, as "senator" for Politician
IMPLIED = 0.5  # "X wrote poems", "X was born in France"

# A demonym before these says what the person does, and not where the person is from.
_SUBJECT_MATTER = re.compile(
    r" (?:football|language|literature|history|studies|horn|teacher|professor|translator|open|civil war|rules|indian)\b"
)


def strength(found: Iterable[Description], names: ValueNames) -> float:
    """How strongly a person's descriptions give the value: `STATED`, `LISTED`, `IMPLIED`, or 0 for not at all.

    The value counts for nothing in "X worked with the poet Y", "X was the son of a poet" or "X played a poet".
    """
    return max((_of_place(one, names) if names.place else _of_role(one, names) for one in found), default=0.0)


def _of_place(description: Description, names: ValueNames) -> float:
    form, phrases = description
    worth = {Form.NOUN: STATED, Form.LIST: LISTED, Form.CITIZEN: LISTED, Form.ORIGIN: IMPLIED}.get(form, 0.0)
    for phrase in phrases if worth else ():
        for found in names.names.finditer(phrase):
            other_place = phrase[: found.start()].endswith(
                (" new", " latin", " south", " northern", " anti", " pro", " all")
            )
            if form is Form.CITIZEN and phrase[found.end() :].split()[:1] not in ([], ["and"]):
                continue  # "President of the French Academy"
            if not other_place and not _SUBJECT_MATTER.match(phrase, found.end()):
                return worth
    return 0.0


def _of_role(description: Description, names: ValueNames) -> float:
    form, phrases = description
    if form is Form.DEED:
        return IMPLIED if any(map(names.deeds.match, phrases)) else 0.0
    if form not in (Form.NOUN, Form.LIST):
        return 0.0
    best, (*modifiers, head) = 0.0, names.words
    for phrase in phrases:
        if not names.head.search(phrase) and not phrase.endswith(("s ", " player ")):
            continue
        # Only a phrase's last word says what the person is: a "pilot instructor" may be no pilot.
        for ending in {phrase, re.sub("(?<=[^s])s $|(?<=ss)es $", " ", phrase)}:
            if ending.endswith(f" {head} ") and all(f" {word} " in "".join(phrases) for word in modifiers):
                best = STATED  # also "film director and producer", for Film Producer
            elif any(found.end() == len(ending) - 1 for found in names.names.finditer(ending)):
                best = max(best, STATED if ending.endswith(" actress ") else LISTED)
    return min(best, LISTED) if form is Form.LIST else best
