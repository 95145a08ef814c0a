"""The default method's features: how prominent the entity is in a document of any length.

They depend on the document alone, and are shares and ranks where they can be, so as to carry over to other streams.
"""

import math
from bisect import bisect_left, bisect_right
from collections import Counter

from ....indexer.records import ORGANISATION, PLACE
from ....retrieval.identity.linking import Link
from ....retrieval.mentions.matcher import Mention
from ....retrieval.mentions.parsed_document import ParsedDocument
from ....retrieval.mentions.term_vectors import rarity
from ..methods import Pair

GROUPS = {
    "title": ("in_title", "title_position", "title_share", "in_lead"),
    "position": ("first_word", "first_share", "first_sentence", "first_in_sentence", "in_opening", "length"),
    "spread": ("mentions", "density", "sentences", "sentence_share", "spread", "last_share"),
    "competition": ("names_before", "share_of_names", "against_top_name", "rank_among_names", "listed"),
    "role": ("subject", "speaks", "possessive", "after_preposition", "embedded"),
    "names": ("person", "place", "organisation", "by_adjective", "by_weak_name", "by_own_name", "variants_used"),
    "profile": ("profile_cosine", "related_entities", "identity"),
}
FEATURES = tuple(feature for group in GROUPS.values() for feature in group)

OPENING_WORDS = 50
NOWHERE = 2000  # the position of a first mention that the body lacks

_SPEECH = frozenset(
    "said says told tells announced announces added warned wrote reported plans will has have is was".split()
)
_PREPOSITIONS = frozenset("in to from with at of for by on against including like between".split())


def competing_names(parsed: ParsedDocument) -> tuple[list[int], list[int]]:
    """Where each name of the body starts, and how often each occurs, most often first.

    A name is a run of capitalised words that are not common.
    """
    places = (parsed.capitalised & (rarity(parsed.terms) > 11)).nonzero()[0].tolist()
    places = places[bisect_left(places, parsed.title_words) :]
    starts = [place for before, place in zip([-2, *places], places, strict=False) if place - before > 1]
    # By their first letters, so that Brazil and Brazilian are one name.
    counts = Counter([parsed.words[place][:5] for place in starts])
    return starts, sorted(counts.values(), reverse=True)


class SalienceDescriber:
    def __init__(self) -> None:
        self._parsed: ParsedDocument | None = None
        self._names: tuple[list[int], list[int]] = [], []

    def complete(self, pairs: list[Pair]) -> None:
        pass

    def describe(self, parsed: ParsedDocument, link: Link) -> list[float]:
        """The values of FEATURES."""
        if parsed is not self._parsed:
            self._parsed, self._names = parsed, competing_names(parsed)
        (names, frequencies), mentions, profile = self._names, link.mentions, link.profile
        assert profile, "the default linker gives every link its profile"
        cosine, related, _ = profile.overlap(parsed)
        skip, count = parsed.title_words, len(mentions)
        length = max(len(parsed) - skip, 1)
        body = [mention for mention in mentions if mention.first >= skip]
        in_title = count - len(body)
        first, last = (body[0].first - skip, body[-1].first - skip) if body else (NOWHERE if length > 1 else 0, 0)
        starts = parsed.sentence_starts
        sentences = [bisect_right(starts, mention.start) - 1 for mention in body]
        into = [mention.start - starts[sentence] for mention, sentence in zip(body, sentences, strict=True)]
        # Without a title, a mention in the first words stands in for one there.
        headlined = in_title if skip else first < 12
        title_place = mentions[0].first if headlined else 30
        in_lead = bool(in_title) or (not skip and first < OPENING_WORDS)
        own = max(len(body), 1)
        variants = [link.target.forms[mention.name] for mention in mentions]
        return [
            headlined, title_place, title_place / (skip or 12) if headlined else 1, in_lead,
            first, min(first / length, 1), sentences[0] if body else first // 25, into[0] if body else 0,
            sum(mention.first - skip < OPENING_WORDS for mention in body), length,
            count, count / len(parsed), len(set(sentences)), len(set(sentences)) / len(starts),
            (last - first) / length if body else 0, last / length,
            bisect_left(names, first + skip), own / (len(names) + 1), own / (frequencies[0] if frequencies else 1),
            sum(frequency > own for frequency in frequencies[:20]),
            *_roles(parsed, body, into),
            link.target.entity.person, link.target.entity.kind == PLACE, link.target.entity.kind == ORGANISATION,
            sum(variant.adjective for variant in variants) / count,
            sum(variant.weak for variant in variants) / count,
            sum(mention.name == 0 for mention in mentions) / count,
            len({mention.name for mention in mentions}),
            round(cosine, 6), related / math.sqrt(len(names) + 1),
            round(link.identity, 6),
        ]  # fmt: skip


def _roles(parsed: ParsedDocument, body: list[Mention], into: list[int]) -> list[float]:
    """The shares of mentions that are in a list, open a sentence, act, own, follow a preposition, or are in a name."""
    text, words, capital, last = parsed.text, parsed.words, parsed.capitals, len(parsed) - 1
    listed = subject = speaks = owns = governed = embedded = 0
    for (first, after, start, end, _), offset in zip(body[:12], into, strict=False):
        before = words[first - 1] if offset else ""
        following = words[after] if after <= last else ""
        named_next = after <= last and capital[after]
        named_before = offset > 5 and capital[first - 1]
        listed += (
            (named_next and text[end] == ",")
            or (named_before and text[start - 2] == ",")
            or (following in ("and", "or") and after < last and capital[after + 1])
            or (before in ("and", "or") and first > 1 and capital[first - 2])
        )
        subject += offset <= 5
        speaks += following in _SPEECH
        owns += following == "s"
        governed += before in _PREPOSITIONS or (before == "the" and words[first - 2] in _PREPOSITIONS)
        embedded += (named_next and text[end] == " ") or (named_before and text[start - 2].isalpha())
    return [tally / (min(len(body), 12) or 1) for tally in (listed, subject, speaks, owns, governed, embedded)]
