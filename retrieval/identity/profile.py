"""What is known of one bearer of a name, and what a document shares with that."""

import base64
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...indexer.records import Document, Entity
from ...indexer.text.titles import without_qualifier
from ...indexer.text.tokenizer import Words, name_key
from ..entities.variants import active_variants, is_a_name
from ..mentions.matcher import Mention, find_mentions
from ..mentions.parsed_document import ParsedDocument, phrase_ids
from ..mentions.term_vectors import EMPTY, Bag, Terms, centroid, term_ids, tfidf_bag
from ..mentions.vocabulary import common_words

PROFILE_TERMS = 1000
OPENING = 20_000  # characters, in which the first mentions are looked for
WINDOWS = (25, 8, 8, 4)  # words on each side of a mention; the nearer count more often
_PACKED = (np.uint64, np.float32, np.uint64, np.float32, np.uint64)


class Context(NamedTuple):
    """What stands around some mentions."""

    bag: Bag
    near: NDArray[np.bool_]  # for each word of the document


def context_of(parsed: ParsedDocument, mentions: Sequence[Mention]) -> Context:
    """It is worked out once for all the bearers of a name."""
    key = tuple([mention[:2] for mention in mentions])
    if key not in parsed.contexts:
        terms, parts = parsed.terms, [EMPTY.terms]
        for first, after in key[:8]:
            for width in WINDOWS:
                parts += terms[max(first - width, 0) : first], terms[after : after + width]
        parsed.contexts[key] = Context(tfidf_bag(np.concatenate(parts)), parsed.near(mentions))
    return parsed.contexts[key]


def packed_profile(entity: Entity) -> list[str]:
    """An entity's page or description as arrays, to be stored with it: all its terms, its focus, its related names.

    The focus is the qualifier, and the words around the first mentions.
    """
    names = [each.name for each in active_variants(entity) if is_a_name(each, entity)]
    own = np.union1d(term_ids(Words(" ".join(names))), phrase_ids(names))  # every namesake's documents have these
    page = ParsedDocument(Document("", 0, "", entity.profile))
    mentions = [each for each in find_mentions(names, page.text[:OPENING]) if page.capitals[each.first]]
    around = context_of(page, mentions[:8]).bag if mentions else tfidf_bag(page.terms[:60])
    qualifier = name_key(entity.title.removeprefix(without_qualifier(entity.title))).split()
    hinted = " ".join(word for word in qualifier if not word.isdigit())
    hint = tfidf_bag(term_ids(Words(hinted))).scaled(0.25) if hinted else EMPTY
    whole = centroid([page.bag.without(own), hint]).heaviest(PROFILE_TERMS)
    related = [name for name in entity.linked[:300] + entity.cited[:300] if name.lower() not in common_words()]
    arrays = *whole, *centroid([around.without(own), hint]), np.setdiff1d(phrase_ids(related), own)
    return [
        base64.b64encode(array.astype(kind).tobytes()).decode() for array, kind in zip(arrays, _PACKED, strict=True)
    ]


class Profile:
    def __init__(self, entity: Entity) -> None:
        self.entity = entity

    @cached_property
    def _arrays(self) -> tuple[Bag, Bag, Terms]:
        packed = self.entity.terms or packed_profile(self.entity)
        arrays: list[Any] = [
            np.frombuffer(base64.b64decode(text), kind) for text, kind in zip(packed, _PACKED, strict=True)
        ]
        return Bag(*arrays[:2]), Bag(*arrays[2:4]), arrays[4]

    def overlap(self, parsed: ParsedDocument) -> tuple[float, int, np.ndarray]:
        """The document's cosine with the profile, how many related entities it names, and at which words."""
        if self not in parsed.overlaps:
            (whole, _, related), (ids, starts) = self._arrays, parsed.phrases
            count, words = 0, starts[:0]
            if len(related):
                places = related.searchsorted(ids)
                found = (related.take(places, mode="clip") == ids).nonzero()[0]
                count, words = len(set(places[found].tolist())), starts[found]
            parsed.overlaps[self] = parsed.bag.cosine(whole), count, words
        return parsed.overlaps[self]

    def cues(self, parsed: ParsedDocument, context: Context) -> dict[str, float]:
        """What the two share; and their sizes, by which they would share something by chance."""
        whole, focus, _ = self._arrays
        if not len(whole.terms):
            return {}
        cosine, related, places = self.overlap(parsed)
        sizes = math.log1p(min(len(whole.terms), 500)), math.log1p(min(len(parsed.bag.terms), 500))
        values = (
            cosine**0.5, context.bag.cosine(focus) ** 0.5, math.log1p(related),
            math.log1p(np.count_nonzero(context.near[places])) if related else 0.0,
            sizes[0] * sizes[1] / 25, sizes[1] / 5,
        )  # fmt: skip
        return dict(zip(PERSON_CUES if self.entity.person else OTHER_CUES, values, strict=True))


_CUES = "shares words", "shares words nearby", "shares names", "shares names nearby", "size of both", "size of the text"
PERSON_CUES, OTHER_CUES = ([f"{cue}, {group}" for cue in _CUES] for group in ("person", "other"))
