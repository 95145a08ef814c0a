"""A document, read once for all the entities that it mentions."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import Any
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from ...indexer.records import Document
from ...indexer.text.splitter import sentence_around, sentence_starts
from ...indexer.text.tokenizer import Words
from .matcher import Mention
from .term_vectors import Bag, Terms, joined, term_ids, tfidf_bag
from .vocabulary import HONORIFICS

CONTEXT_WORDS = 20
NAME_WORDS = 3  # related entities are known by their first three words
SNIPPET_CHARS = 240
FEW_SENTENCES = 2  # that are found one by one, before the whole text is split

_OPENING = re.compile(r"[.!?:…“‘•|]|\n\s*\n|\s[\"']")
_SHORT = frozenset("st mt ft".split())
_BREAK = "\n\n"
_SMALL = frozenset("with from over into amid than after about".split())  # lower case even in a headline


class ParsedDocument(Words):
    """The title and the body as one text. No name reaches across the empty line between them."""

    def __init__(self, document: Document) -> None:
        super().__init__(document.title + _BREAK + document.body)
        self.document = document
        # For others to keep what they have worked out about this document.
        self.names: dict[tuple[int, int], Any] = {}
        self.contexts: dict[Any, Any] = {}
        self.overlaps: dict[Any, Any] = {}
        self._sentences: list[range] = []
        self._headline_case: dict[int, bool] = {}
        self.body_start = len(document.title) + len(_BREAK)

    @cached_property
    def version(self) -> str:
        """Changes when the text is revised."""
        return f"{crc32(self.text.encode(errors='replace')):x}"

    @cached_property
    def title_words(self) -> int:
        return int(self.offsets[0].searchsorted(self.body_start))

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        return frozenset(self.words)

    @cached_property
    def terms(self) -> Terms:
        return term_ids(self)

    @cached_property
    def bag(self) -> Bag:
        return tfidf_bag(self.terms)

    @cached_property
    def sentence_starts(self) -> list[int]:
        """Offsets of the body's sentences."""
        return sentence_starts(self.text, self.body_start)

    @cached_property
    def has_case(self) -> bool:
        """Whether its capitals mark names, as they do not in a text that is all in one case."""
        return 0 < int(self.capitalised.sum()) < len(self)

    @cached_property
    def phrases(self) -> tuple[Terms, NDArray[np.intp]]:
        """The phrases that could be names, as sorted ids and the word that each starts at."""
        starts = self.capitalised.nonzero()[0]
        phrase = self.terms[starts]
        ids = [phrase]
        for length in range(1, NAME_WORDS):
            ids.append(phrase := joined(phrase, self.terms.take(starts + length, mode="clip")))
        every = np.concatenate(ids)
        order = every.argsort()
        return every[order], starts.take(order, mode="wrap") if len(starts) else starts

    @cached_property
    def capitals(self) -> Sequence[bool]:
        """`capitalised`, in a form that is quicker for one word at a time."""
        return self.capitalised.data  # pyright: ignore[reportReturnType]

    @cached_property
    def _edges(self) -> tuple[Sequence[int], Sequence[int]]:
        return self.offsets[0].data, self.offsets[1].data

    def gap(self, word: int) -> str:
        """What stands between a word and the next."""
        starts, ends = self._edges
        return self.text[ends[word] : starts[word + 1]] if 0 <= word < len(starts) - 1 else _BREAK

    def span(self, first: int, after: int) -> str:
        """Some words as they are written."""
        starts, ends = self._edges
        return " ".join(self.text[starts[first] : ends[after - 1]].split())

    def sentence(self, word: int) -> range:
        """The words of the title, or of the sentence, that a word is in."""
        if word < self.title_words:
            return range(self.title_words)
        for found in self._sentences:
            if word in found:
                return found
        starts = self._edges[0]
        if len(self._sentences) < FEW_SENTENCES:
            start, end = sentence_around(self.text, starts[word], self.body_start)
            self._sentences.append(found := range(bisect_left(starts, start), bisect_left(starts, end)))
            return found
        firsts = self._sentence_firsts
        place = bisect_right(firsts, word)
        return range(firsts[place - 1], firsts[place])

    @cached_property
    def _sentence_firsts(self) -> list[int]:
        return [*self.offsets[0].searchsorted(self.sentence_starts).tolist(), len(self)]

    def is_abbreviation(self, word: int) -> bool:
        """Whether the dot after a word belongs to it."""
        written = self.words[word]
        return self.gap(word).rstrip(" ") == "." and (len(written) == 1 or written in HONORIFICS or written in _SHORT)

    def opens_sentence(self, word: int) -> bool:
        """By the marks before it, which is quicker than finding its sentence."""
        gap = self.gap(word - 1)
        return gap != " " and _OPENING.search(gap) is not None and not (word and self.is_abbreviation(word - 1))

    def in_headline_case(self, word: int) -> bool:
        """Whether the capitals of its sentence mark no names, as in "Apple Harvest Is Ruined"."""
        around = self.capitals[max(word - 3, 0) : word + 4]
        if word >= self.title_words and 2 * sum(around) <= len(around):
            return False
        sentence = self.sentence(word)
        if (known := self._headline_case.get(sentence.start)) is None:
            known = len(sentence) > 2 and 2 * sum(self.capitals[sentence.start : sentence.stop]) > len(sentence)
            lower = (self.words[word] for word in sentence if not self.capitals[word])
            known = known and all(len(word) < 4 or word in _SMALL or not word[0].isalpha() for word in lower)
            self._headline_case[sentence.start] = known
        return known

    def near(self, mentions: Sequence[Mention]) -> NDArray[np.bool_]:
        """Which words stand around the mentions."""
        near = np.zeros(len(self), dtype=bool)
        for mention in mentions:
            near[max(mention.first - CONTEXT_WORDS, 0) : mention.after + CONTEXT_WORDS] = True
        return near

    def written(self, mentions: list[Mention]) -> list[str]:
        return [self.text[mention.start : mention.end] for mention in mentions]

    def title_marks(self, mentions: list[Mention]) -> list[tuple[int, int]]:
        return [(mention.start, mention.end) for mention in mentions if mention.start < self.body_start]

    def snippet(self, mentions: list[Mention]) -> tuple[str, list[tuple[int, int]]]:
        """Some lines of the body from just before its first mention, and the offsets of the mentions in them."""
        text, floor = self.text, self.body_start if self.document.body else 0
        first = next((mention for mention in mentions if mention.start >= floor), None)
        start = floor
        if first and first.start - floor > SNIPPET_CHARS // 2:
            start = (
                text.find(" ", first.start - SNIPPET_CHARS // 3, first.start) + 1 or first.start - SNIPPET_CHARS // 3
            )
        end = max(start + SNIPPET_CHARS, first.end if first else 0)
        if end < len(text):
            end = max(text.rfind(" ", start, end + 1), end - 30, first.end if first else 0)
        opening = "…" if start > floor else ""
        shift = len(opening) - start
        marks = [(each.start + shift, each.end + shift) for each in mentions if start <= each.start and each.end <= end]
        return opening + text[start:end].replace("\n", " ").rstrip() + ("…" if end < len(text) else ""), marks


def phrase_ids(names: Sequence[str]) -> Terms:
    """The names' ids among `ParsedDocument.phrases`, sorted."""
    words = Words("\n".join(names))
    terms, ends = term_ids(words), np.cumsum([len(name) + 1 for name in names], dtype=np.intp)
    _, firsts, lengths = np.unique(ends.searchsorted(words.offsets[0], "right"), return_index=True, return_counts=True)
    ids = terms[firsts]
    for place in range(1, NAME_WORDS):
        ids = np.where(lengths > place, joined(ids, terms.take(firsts + place, mode="clip")), ids)
    return np.unique(ids)
