"""An explanation of one pair, for the terminal."""

from collections.abc import Iterator
from shlex import quote

from ...indexer.formats.times import iso
from ...indexer.records import CLASSES
from ...scoring.feedback.explain import Explanation
from .hits import class_label
from .terminal import say

SHOWN = 20  # names, and places; the JSON has all


def print_explanation(found: Explanation) -> None:
    document = found.document
    say(f"{document.title or '(no title)'}  ({document.id}, {iso(document.time)})", bold=True)
    say(f"For {found.entity}, by the method {found.method}:")
    say(found.summary, fg="cyan")
    sections = {
        "Names looked for": _names, "Where they stand": _places, "Near misses": _near_misses, "Identity": _identity,
        "The model": _verdict, "Your rating": _rating, "Story": _story, "The stored hit": _stored,
    }  # fmt: skip
    for heading, section in sections.items():
        if lines := list(section(found)):
            say()
            say(heading, bold=True)
            for line in lines:
                say(f"  {line}")


def _rest(count: int) -> list[str]:
    return [f"and {count - SHOWN:,} more, which --json lists"] if count > SHOWN else []


def _names(found: Explanation) -> Iterator[str]:
    names = [name.name + " (needs context)" * name.weak for name in found.names[:SHOWN]]
    yield ", ".join(names + _rest(len(found.names)))


def _places(found: Explanation) -> Iterator[str]:
    for place in found.places[:SHOWN]:
        yield f"“{place.text}” in the {place.field} is {place.taken}{': ' * bool(place.note)}{place.note}."
        yield f"    {place.context}"
    yield from _rest(len(found.places)) if found.places else ["Nowhere."]


def _near_misses(found: Explanation) -> Iterator[str]:
    for miss in found.near_misses:
        yield f"“{miss.text}”: {miss.note}."
    if found.near_misses:
        yield f"To make one a name: byname entities edit {quote(found.entity)} --alias NAME"


def _identity(found: Explanation) -> Iterator[str]:
    if found.identity is not None:
        against = f": {found.identity_note}" * bool(found.identity_note)
        yield f"The chance that it is this bearer of the name is {found.identity:g}{against}."
        yield f"Below {found.cutoffs['doubtful']} a hit is doubtful, and below {found.cutoffs['namesake']} garbage."


def _verdict(found: Explanation) -> Iterator[str]:
    if verdict := found.verdict:
        reasons = ": " * bool(verdict.reasons) + "; ".join(verdict.reasons)
        yield f"It says {CLASSES[verdict.rating]}, with confidence {verdict.confidence}{reasons}."
        relevant, central = found.cutoffs["relevant"], found.cutoffs.get("central")
        higher = f"above {central} central" if central else "central if the second classifier says so too"
        yield f"Above {relevant} a hit is relevant, and {higher}."


def _rating(found: Explanation) -> Iterator[str]:
    if correction := found.correction:
        rated = "it" if correction.id == found.document.id else f"{correction.id}, which has nearly the same text,"
        yield f"You rated {rated} {CLASSES[correction.rating]}, and that decides the class."
        yield f"To take that back: byname stream judge {quote(correction.id)} {quote(found.entity)} --undo"


def _story(found: Explanation) -> Iterator[str]:
    if found.story == found.document.id:
        yield "It is the first document of its story."
    elif found.story:
        yield f"It is in the story that {found.story} began, which another report may lead."
    elif found.hit:
        yield "It gets its story when its hit is stored."


def _stored(found: Explanation) -> Iterator[str]:
    stored = found.stored
    if found.state == "current":
        yield "It is up to date." if stored else "There is none, and a run would store none."
        return
    if stored:
        maker = f", by the method {stored.method}" * (stored.method not in ("", found.method))
        yield f"It is out of date: {class_label(stored)}, with confidence {stored.confidence}{maker}."
    else:
        yield "It is missing: no run has covered this pair, or the last one left it out."
    yield f"To mend that: {found.mend}"
