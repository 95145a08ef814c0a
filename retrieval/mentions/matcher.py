"""The one definition of a mention. The engine's phrase query finds a superset; this confirms it and gives offsets."""

import re
import unicodedata
from collections.abc import Container, Iterable
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...indexer.text.tokenizer import IGNORABLE, PLAIN_NAME, Words, joined_readings, name_key, table_places, word_hashes

_TABLE_BITS = 20
_ACRONYM = re.compile(r"(?<![\w.&])[A-Z]{2,4}(?![\w&])")
_INITIALS = re.compile(r"(?<!\w)(?:[A-Z](?:(?:\.\s?|\s)[A-Z](?!\w))+|[a-z](?:\.\s?[a-z](?!\w))+)\.?")
_NEXT_INITIAL = re.compile(r"\.[A-Za-z](?!\w)")
_LAST_INITIAL = re.compile(r"(?<!\w)[A-Za-z]\.$")
_MARKS = str.maketrans(
    dict.fromkeys("’‘ʼʻ`´\u05f3", "'") | dict.fromkeys("“”„«»\u05f4", '"') | dict.fromkeys("‐‑‒–−_・·\u05be\u058a", "-")
)
# What may follow a comma in the name of a person or a firm.
_SUFFIXES = frozenset(
    """jr sr jnr snr junior senior ii iii iv esq phd md qc kc mp inc incorporated ltd limited llc llp lp plc corp
    corporation co sa sl spa nv bv ag gmbh na pc""".split()
)
_ABBREVIATIONS = frozenset(
    "st ste dr mt ft jr sr mr mrs ms prof rev gen col lt capt sgt gov sen rep co corp inc bros vs".split()
)


class Mention(NamedTuple):
    first: int  # words
    after: int
    start: int  # characters
    end: int
    name: int  # which of the matcher's names


class Spelling:
    """One way to write a name, and what may stand in a text where its words do."""

    def __init__(self, name: str) -> None:
        self.words = tuple(name_key(name).split())
        self.shouted = name.isupper() and len(self.words) > 1 and "&" not in name  # so its capitals mean nothing
        self._verdicts = {name: True}
        if PLAIN_NAME.fullmatch(name):
            self.pieces, self.gaps, ending = name.split(), [" "] * (len(self.words) - 1), ""
        else:
            words = Words(name)
            self.pieces, self.gaps = _pieces(words)
            ending = name[words.offsets[1][-1] :] if self.words else ""
        self.all_initials = len(self.words) > 1 and all(len(piece) == 1 and piece.isascii() for piece in self.pieces)
        self.all_initials = self.all_initials and all("." in _plain_gap(gap) for gap in self.gaps)
        self.symbols = ending if ending and not ending.strip("+#") else ""  # C++ is not C
        self.final_dot = ending.startswith(".") and len(self.pieces[-1]) == 1

    def end_in(self, text: str, start: int, end: int) -> int | None:
        """Where the mention ends, if the words at `start:end` are one."""
        written = text[start:end]
        verdict = self._verdicts.get(written)
        if verdict is None:
            verdict = self._accepts(written)
            if len(self._verdicts) < 64:
                self._verdicts[written] = verdict
        if not verdict or (text.startswith(("'t", "’t"), end) and written[-1] == "n"):  # Don, in "don't"
            return None
        if self.symbols:
            return end + len(self.symbols) if text.startswith(self.symbols, end) else None
        if self.all_initials and (
            _NEXT_INITIAL.match(text, end) or _LAST_INITIAL.search(text, max(start - 2, 0), start)
        ):
            return None  # U.S., in "U.S.S.R."
        return end + 1 if self.final_dot and text.startswith(".", end) else end

    def _accepts(self, written: str) -> bool:
        pieces, gaps = _pieces(Words(written))
        for own, found in zip(self.pieces, pieces, strict=True):
            # US is not "us", nor WHO "Who"; but the British press writes Nato.
            if len(own) > 1 and own.isupper() and not self.shouted:  # noqa: SIM102
                if not (found.isupper() if len(own) <= 3 else found[0].isupper()):
                    return False
        return all(self._accepts_gap(place, _plain_gap(gap)) for place, gap in enumerate(gaps))

    def _accepts_gap(self, place: int, found: str) -> bool:
        own, before, rest = _plain_gap(self.gaps[place]), self.words[place], self.words[place + 1 :]
        if re.search(r"\n\s*\n|\u2029", found) or ("&" in own) != ("&" in found):
            return False
        if self.all_initials and "." not in found:
            return False
        marks = {mark for mark in found if not mark.isspace()} - set(own) - {'"'}
        if found == "-" or ("'" in found and found.strip() != found):  # a hyphen, or a quote around a nickname
            marks -= {"-", "'"}
        if (len(before) == 1 and before.isalpha()) or before in _ABBREVIATIONS:
            marks.discard(".")
        if rest[0] in _SUFFIXES or "".join(rest) in _SUFFIXES:  # "Jr", or "S.A."
            marks.discard(",")
        return not marks


def _plain_gap(gap: str) -> str:
    """What stands between two words, with one character for each kind of mark, in whatever width or script."""
    if gap.isascii():
        return gap.translate(_MARKS)
    return unicodedata.normalize("NFKC", IGNORABLE.sub("", gap).translate(_MARKS)).translate(_MARKS)


def _pieces(words: Words) -> tuple[list[str], list[str]]:
    """A text's words as written, and what stands between them."""
    starts, ends = (offsets.tolist() for offsets in words.offsets)
    pieces = [words.text[start:end] for start, end in zip(starts, ends, strict=True)]
    return pieces, [words.text[end:start] for end, start in zip(ends, starts[1:], strict=False)]


@lru_cache(maxsize=1 << 16)
def spellings(name: str) -> tuple[Spelling, ...]:
    """The ways of writing a name that give other words: initials apart or together, `&` or `and`, a closed hyphen."""
    if PLAIN_NAME.fullmatch(name) and " And " not in name:
        return (Spelling(name),)
    forms = list(dict.fromkeys([name, *joined_readings(name)]))
    for respell in (
        lambda form: _INITIALS.sub(lambda found: re.sub(r"\W", "", found[0]).upper() + " ", form),
        lambda form: _ACRONYM.sub(lambda found: ".".join(found[0]) + ".", form),
        lambda form: re.sub(r"(?<=\w)\s*&\s*(?=\w)", " and ", form),
        lambda form: re.sub(r"(?<=\w) and (?=\w)", " & ", form, flags=re.I),
        lambda form: re.sub(r"(?<=\w)-(?=[a-z])", "", form),
    ):
        forms += [other for other in map(respell, forms) if other not in forms]
    distinct = {spelling.words: spelling for spelling in map(Spelling, reversed(forms)) if spelling.words}
    return tuple(reversed(distinct.values()))


class Matcher:
    """Finds many names at once, by a trie over their words.

    `capitals` are the numbers of the names that `find` may pass over where they are in lower case.
    """

    def __init__(self, names: Iterable[str], capitals: Container[int] = ()) -> None:
        self._trie: dict[Any, Any] = {}
        self._any_case: set[str] = set()  # opening words
        for number, name in enumerate(names):
            for spelling in spellings(name):
                if number not in capitals:
                    self._any_case.add(spelling.words[0])
                node = self._trie
                for word in spelling.words:
                    node = node.setdefault(word, {})
                node.setdefault(None, []).append((number, spelling))

    @cached_property
    def _openers(self) -> NDArray[np.uint8]:
        """By a word's hash: 2 if it may open a name, and 1 if only with a capital."""
        table = np.zeros(1 << _TABLE_BITS, np.uint8)
        for value, words in enumerate((self._trie, self._any_case), 1):
            table[table_places(word_hashes(list(words)), _TABLE_BITS)] = value
        return table

    def _firsts(self, text: Words, any_case: bool) -> list[int]:
        """The words that may open a name: for one opening word by looking for it, for more by their hashes."""
        if len(self._trie) != 1:
            opening = self._openers.take(table_places(text.hashes, _TABLE_BITS))
            return (opening if any_case else opening + text.capitalised > 1).nonzero()[0].tolist()
        (opener,), places = self._trie, [-1]
        with suppress(ValueError):
            while True:
                places.append(text.words.index(opener, places[-1] + 1))
        return places[1:]

    def find(self, text: Words, any_case: bool = True) -> list[Mention]:
        """Every mention of every name, in order. They may overlap."""
        found = self._find(text, any_case)
        if not text.other_readings:
            return found
        # A mention in another reading counts if it is made of whole words, so that no name ends at a soft hyphen.
        starts, ends = text.offsets
        for reading in text.other_readings:
            for mention in self._find(reading, any_case):
                end = reading.offsets[1].item(mention.after - 1)
                first, last = int(starts.searchsorted(mention.start)), int(ends.searchsorted(end))
                if first <= last < len(text) and (starts[first], ends[last]) == (mention.start, end):
                    found.append(mention._replace(first=first, after=last + 1))
        return sorted(set(found))

    def _find(self, text: Words, any_case: bool) -> list[Mention]:
        words, found = text.words, []
        for first in self._firsts(text, any_case):
            node, after = self._trie.get(words[first]), first + 1
            while node:
                if None in node:
                    starts, ends = text.offsets
                    start, last = starts.item(first), ends.item(after - 1)
                    for number, spelling in node[None]:
                        if end := spelling.end_in(text.text, start, last):
                            found.append(Mention(first, after, start, end, number))
                node = node.get(words[after]) if after < len(words) else None
                after += 1
        return found


def longest(mentions: list[Mention]) -> list[Mention]:
    """Of mentions that overlap, the one that starts first; of those, the longest."""
    if len(mentions) < 2:
        return mentions
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.first, -mention.after, mention.name)):
        if not kept or mention.first >= kept[-1].after:
            kept.append(mention)
    return kept


def find_mentions(names: Iterable[str], text: str) -> list[Mention]:
    return longest(Matcher(names).find(Words(text)))
