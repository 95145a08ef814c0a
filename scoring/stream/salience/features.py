"""The default method's features: how prominent the entity is in a document of any length.

They depend on the document and the link alone.
"""

import math
from bisect import bisect_left

from ....indexer.records import ORGANISATION, PLACE
from ....retrieval.identity.linking import Link
from ....retrieval.mentions.matcher import Mention
from ....retrieval.mentions.parsed_document import ParsedDocument
from ....retrieval.mentions.term_vectors import rarity
from ..methods import Pair

GROUPS = {
    "title": ("in_lead",),
    "position": ("first_word", "first_share", "length"),
    "spread": ("mentions", "nouns", "early_mentions", "spread", "last_share"),
    "competition": ("names_before", "share_of_names", "listed"),
    "role": ("speaks", "embedded"),
    "names": ("person", "place", "organisation", "by_weak_name"),
    "profile": ("profile_cosine", "related_entities", "identity"),
}
FEATURES = tuple(feature for group in GROUPS.values() for feature in group)

OPENING_WORDS = 50  # without a title, these stand in for one
HALF_WEIGHT = 100  # the word of the body at which a mention counts half among `early_mentions`
NOWHERE = 2000  # the position of a first mention that the body lacks
MOST_ROLES = 12  # mentions whose neighbours are read

_SPEECH = frozenset(
    "said says told tells announced announces added warned wrote reported plans will has have is was".split()
)


def name_starts(parsed: ParsedDocument) -> list[int]:
    """The word of the body at which each name starts. A name is a run of capitalised words that are not common."""
    named = (parsed.capitalised & (rarity(parsed.terms) > 11))[parsed.title_words :]
    named[1:] &= ~named[:-1]
    return named.nonzero()[0].tolist()


class SalienceDescriber:
    def __init__(self) -> None:
        self._parsed: ParsedDocument | None = None
        self._names: list[int] = []

    def complete(self, pairs: list[Pair]) -> None:
        pass

    def describe(self, parsed: ParsedDocument, link: Link) -> list[float]:
        """The values of FEATURES."""
        if parsed is not self._parsed:
            self._parsed, self._names = parsed, name_starts(parsed)
        names, mentions, entity = self._names, link.mentions, link.target.entity
        assert link.profile, "the default linker gives every link its profile"
        cosine, related, _ = link.profile.overlap(parsed)
        skip, count = parsed.title_words, len(mentions)
        length = max(len(parsed) - skip, 1)
        body = [mention for mention in mentions if mention.first >= skip]
        places = [mention.first - skip for mention in body]
        first, last = (places[0], places[-1]) if body else (NOWHERE if length > 1 else 0, 0)
        forms = [link.target.forms[mention.name] for mention in mentions]
        listed, speaks, embedded = _roles(parsed, body[:MOST_ROLES])
        return [
            len(body) < count if skip else first < OPENING_WORDS,
            first, min(first / length, 1), length,
            count, sum(not form.adjective for form in forms),
            sum(HALF_WEIGHT / (HALF_WEIGHT + place) for place in places),
            (last - first) / length if body else 0, last / length,
            bisect_left(names, first), max(len(body), 1) / (len(names) + 1), listed,
            speaks, embedded,
            entity.person, entity.kind == PLACE, entity.kind == ORGANISATION, sum(form.weak for form in forms) / count,
            round(cosine, 6), related / math.sqrt(len(names) + 1), round(link.identity, 6),
        ]  # fmt: skip


def _roles(parsed: ParsedDocument, mentions: list[Mention]) -> list[float]:
    """The shares of the mentions that are in a list, that speak or act, and that are part of a longer name."""
    text, words, capital, last = parsed.text, parsed.words, parsed.capitals, len(parsed) - 1
    listed = speaks = embedded = 0
    for first, after, start, end, _ in mentions:
        following = words[after] if after <= last else ""
        named_next = after <= last and capital[after]
        named_before = first > 0 and capital[first - 1] and not parsed.opens_sentence(first - 1)
        listed += (
            (named_next and text[end] == ",")
            or (named_before and text[start - 2] == ",")
            or (following in ("and", "or") and after < last and capital[after + 1])
            or (first > 1 and words[first - 1] in ("and", "or") and capital[first - 2])
        )
        speaks += following in _SPEECH
        embedded += (named_next and text[end] == " ") or (named_before and text[start - 2].isalpha())
    return [tally / (len(mentions) or 1) for tally in (listed, speaks, embedded)]
