"""Whether a later report adds something big to what a reader was sent of its story. In doubt, it does."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from ..stories.story import outlet
from ..stream.hits import Hit

LEAD = 60  # words
FEW = 8  # telling words. A lead with fewer says no more than a headline.
BIG = 0.35  # the share of new words, averaged over the headline and the lead
# Not the commonest words, for "died" and "won" are among those.
_EMPTY = re.compile(r"an|the|and|as|at|by|for|from|in|of|on|to|with|after|that|is|has|he|she|it|his|her|its|their")


class Opening(NamedTuple):
    """The telling words of a report's headline and lead."""

    headline: set[str]
    lead: set[str]


def opening_of(hit: Hit, body: str) -> Opening:
    names = _words(" ".join([hit.entity, *hit.mentions, outlet(hit)]))
    lead = " ".join(body.split(maxsplit=LEAD)[:LEAD])
    headline = hit.title or re.split(r"(?<=[.!?])\s", lead)[0]
    return Opening(_words(headline) - names, _words(lead) - names)


def adds_much(report: Opening, sent: Iterable[Opening]) -> bool:
    known = {word for each in sent for word in each.headline | each.lead}
    headline, lead = report.headline - known, report.lead - known
    if len(report.lead) < FEW:  # one word is all the difference between "ill" and "dead"
        return bool(headline or lead)
    if not lead:  # a copy, whatever its headline
        return False
    if {word[:3] for word in headline} & {word[:3] for word in report.lead}:  # as "dies" and "died"
        return True  # the headline has a new word, and the lead bears it out
    return (len(headline) / max(len(report.headline), 1) + len(lead) / len(report.lead)) / 2 >= BIG


def _words(text: str) -> set[str]:
    """Tenses stay apart, since to face arrest is not to be arrested."""
    return {word.removesuffix("s") for word in re.findall(r"\w\w+", text.casefold()) if not _EMPTY.fullmatch(word)}
