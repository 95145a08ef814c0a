"""What a word is. The engine's analyser and the Python tokeniser are both made from the ranges here.

The analyser only splits and folds, which keeps loading fast. Initials, ampersands and sentence ends are
left to the query and the matcher. Python folds more than the analyser, which stored indices fix for good. So a
document that the two would read differently also holds Python's words, in its `folded` field.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

_SEPARATORS = [
    (0x00, 0x2F), (0x3A, 0x40), (0x5B, 0x60), (0x7B, 0xBF), (0xD7, 0xD7), (0xF7, 0xF7), (0x2B9, 0x2BF),
    (0x5BE, 0x5BE), (0x5F3, 0x5F4), (0x60C, 0x60C), (0x61B, 0x61F), (0x6D4, 0x6D4), (0x964, 0x965),
    (0x1680, 0x1680), (0x2000, 0x2BFF), (0x2E00, 0x2E7F), (0x3000, 0x3004), (0x3008, 0x303F), (0x30FB, 0x30FB),
    (0xD800, 0xF8FF), (0xFE00, 0xFE6F), (0xFEFF, 0xFF0F), (0xFF1A, 0xFF20), (0xFF3B, 0xFF40), (0xFF5B, 0xFF65),
    (0xFFE0, 0xFFFF), (0x1F000, 0x1FFFF), (0x32400, 0x10FFFF),
]  # fmt: skip
# Scripts that put no space around a name: Thai, Lao, Burmese, Khmer, kana, Han, Hangul. Each character is a word.
_UNSPACED = [
    (0xE00, 0xEFF), (0x1000, 0x109F), (0x1780, 0x17FF), (0x3005, 0x3007), (0x3040, 0x30FA), (0x30FC, 0x30FF),
    (0x3400, 0x9FFF), (0xAC00, 0xD7AF), (0xF900, 0xFAFF), (0x20000, 0x323FF),
]  # fmt: skip
# The analyser knows nothing of the ranges from here on.
# Greek, Armenian, Arabic and Ethiopic punctuation, which it takes for letters.
_PUNCTUATION = [
    (0x37E, 0x37E), (0x384, 0x385), (0x387, 0x387), (0x55D, 0x55D), (0x589, 0x58A), (0x66A, 0x66D), (0x1361, 0x1368),
]  # fmt: skip
# What a word may be written with or without: loose accents, Hebrew, Arabic and Syriac vowel marks, the tatweel.
_MARKS = [
    (0x300, 0x36F), (0x591, 0x5BD), (0x5BF, 0x5BF), (0x5C1, 0x5C2), (0x5C4, 0x5C5), (0x5C7, 0x5C7), (0x610, 0x61A),
    (0x640, 0x640), (0x64B, 0x65F), (0x670, 0x670), (0x6D6, 0x6DC), (0x6DF, 0x6E4), (0x6E7, 0x6E8), (0x6EA, 0x6ED),
    (0x730, 0x74A), (0x180B, 0x180F), (0x1AB0, 0x1AFF), (0x1DC0, 0x1DFF),
]  # fmt: skip
# Invisible, and no end of a word: the soft hyphen, joiners, marks of direction, variation selectors.
_JOINERS = [
    (0xAD, 0xAD), (0x61C, 0x61C), (0x200D, 0x200F), (0x202A, 0x202E), (0x2060, 0x206F), (0xFE00, 0xFE0F),
    (0xFE20, 0xFE2F),
]  # fmt: skip
# Invisible, and found both inside words and in place of a space.
_ZERO_WIDTH_SPACES = [(0x200B, 0x200C), (0xFEFF, 0xFEFF)]
# Other shapes of ordinary letters: ligatures, letters with a nukta, Hangul and kana in parts, presentation forms,
# full and half widths, mathematical bold and italic.
_SHAPES = [
    (0x132, 0x133), (0x13F, 0x140), (0x17F, 0x17F), (0x1C4, 0x1CC), (0x1F1, 0x1F3), (0x587, 0x587), (0x958, 0x95F),
    (0x9DC, 0x9DF), (0x1100, 0x11FF), (0x3099, 0x309A), (0xF900, 0xFDFF), (0xFE70, 0xFEFC), (0xFF10, 0xFF19),
    (0xFF21, 0xFF3A), (0xFF41, 0xFF5A), (0xFF66, 0xFF9F), (0x1D400, 0x1D7FF),
]  # fmt: skip
_GREEK = [*range(0x370, 0x400), *range(0x1F00, 0x2000)]
# Letters that writers put for one another: in Greek, Cyrillic, Arabic and Persian. Lucene folds ǧ to a capital.
_ALIKE = dict(zip("ςϲёѐѝآأإٱىیکةǧ", "σσееиااااييكهg", strict=True))

_STROKED = dict(zip("øłđðħıŧİ", "olddhiti", strict=True))  # no Unicode decomposition takes these to ASCII
_LIGATURES = {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"}
_SPACE = 32


def _char_class(ranges: list[tuple[int, int]]) -> str:
    return "[" + "".join(f"{chr(first)}-{chr(last)}" for first, last in ranges if first <= last) + "]"


_LETTERS = [(one[1] + 1, other[0] - 1) for one, other in pairwise(sorted(_SEPARATORS + _UNSPACED))]
ANALYSIS = {
    "tokenizer": {"words": {"type": "simple_pattern", "pattern": f"{_char_class(_LETTERS)}+|{_char_class(_UNSPACED)}"}},
    "filter": {"short": {"type": "truncate", "length": 255}},
    "analyzer": {"words": {"tokenizer": "words", "filter": ["short", "lowercase", "asciifolding"]}},
}

# What may stand between two words and change nothing. The last range selects variants of Han characters.
IGNORABLE = re.compile(_char_class([*_MARKS, *_JOINERS, *_ZERO_WIDTH_SPACES, (0xE0100, 0xE01EF)]))

_UNSPACED_CHAR = re.compile(_char_class(_UNSPACED))
_LIGATURE = re.compile(f"[{''.join(_LIGATURES)}]")
_SHAPE = re.compile(_char_class(_SHAPES))
_IRREGULAR = re.compile(_char_class(_MARKS + _JOINERS + _SHAPES))  # a text with these is read word by word
_UNUSUAL = re.compile(_char_class(_MARKS + _JOINERS + _SHAPES + _UNSPACED) + f"|{_LIGATURE.pattern}")
_INVISIBLE = re.compile(_char_class(_JOINERS + _ZERO_WIDTH_SPACES) + "+")
_ZERO_WIDTH_SPACE = re.compile(_char_class(_ZERO_WIDTH_SPACES))
PLAIN_NAME = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)*")
_ASCII = bytes(range(128))
_BASE = 0x9E3779B97F4A7C15


def _fold_letter(char: str) -> str:
    lower = _STROKED.get(char) or char.lower()
    base = unicodedata.normalize("NFD", lower)[0]
    base = _STROKED.get(base, base)
    if base.isalpha() and (base.isascii() or "α" <= base <= "ω"):
        lower = base
    return _ALIKE.get(lower, lower)


@cache
def _tables() -> tuple[NDArray[np.uint32], NDArray[np.bool_]]:
    """For each code point: what it folds to (a space for a separator), and whether it is a word by itself."""
    size = _SEPARATORS[-1][0] + 1  # look-ups clip to the last entry
    folded = np.arange(size, dtype="<u4")
    for code in (*range(0x700), *range(0x1C90, 0x1CC0), *range(0x1E00, 0x2000)):
        folded[code] = ord(_fold_letter(chr(code)))
    for first, last in _SEPARATORS + _PUNCTUATION:
        folded[first : last + 1] = _SPACE
    for first, last in _JOINERS:
        folded[first : last + 1] = 0x2060
    unspaced = np.zeros(size, dtype=bool)
    for first, last in _UNSPACED:
        unspaced[first : last + 1] = True
    return folded, unspaced


@cache
def _word_pattern() -> re.Pattern[str]:
    """A word, in a text that has been through the table. Half-width kana and Hangul parts make one a syllable."""
    marks, joiners = _char_class(_MARKS), _char_class(_JOINERS)
    letter = "[^ " + _char_class([*_MARKS, *_JOINERS, *_UNSPACED, (0x1100, 0x11FF), (0xFF66, 0xFF9F)])[1:]
    return re.compile(
        f"{letter}+(?>(?:{joiners}*+(?:{letter}+|{marks}+))*)|[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?"
        f"|(?!{marks}|{joiners})[^ ][\u3099\u309a\uff9e\uff9f]?"
    )


@cache
def _beyond_the_analyser() -> re.Pattern[str]:
    """A character that Python folds and the analyser does not."""
    codes = [code for code in range(0x700) if chr(code).lower() in _ALIKE]
    codes += [code for code in _GREEK if _fold_letter(chr(code)) != chr(code).lower()]
    return re.compile(_char_class(_PUNCTUATION + _MARKS + _SHAPES + [(code, code) for code in codes]))


def _inside_a_word(invisible: re.Match[str]) -> bool:
    start, end = invisible.span()
    around = invisible.string[max(start - 1, 0) : start] + invisible.string[end : end + 1]
    return len(around) == 2 and " " not in _folded(around) and not _UNSPACED_CHAR.search(around)


def _without_ascii(text: str) -> str:
    """Dropping the ASCII first is several times as fast as letting a pattern pass over it."""
    return text.encode(errors="ignore").translate(None, _ASCII).decode()


def needs_folding(text: str) -> bool:
    """Whether the analyser might miss a name that the matcher would find in the text."""
    if text.isascii():
        return False
    rest = _without_ascii(text)
    if _beyond_the_analyser().search(rest):
        return True
    return bool(_INVISIBLE.search(rest)) and any(map(_inside_a_word, _INVISIBLE.finditer(text)))


def joined_readings(text: str) -> list[str]:
    """The text with its zero-width spaces taken to be inside words: all of them, and all but those before a capital."""
    return [
        _ZERO_WIDTH_SPACE.sub("\u2060", text),
        _ZERO_WIDTH_SPACE.sub(lambda found: found[0] if _next_char(found).isupper() else "\u2060", text),
    ]


def _split_reading(text: str) -> str:
    """The text with every invisible character taken for a space, except the soft hyphens of ordinary hyphenation."""
    return _INVISIBLE.sub(
        lambda found: found[0] if found[0] == "\xad" and _next_char(found).islower() else "\u200b" * len(found[0]), text
    )


def _next_char(found: re.Match[str]) -> str:
    return found.string[found.end() : found.end() + 1]


def _code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


def _fold(codes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return _tables()[0].take(codes, mode="clip")


def _folded(text: str) -> str:
    return _fold(_code_points(text)).tobytes().decode("utf-32-le")


@lru_cache(maxsize=1 << 14)
def _regular(word: str) -> str:
    """A word in ordinary letters, without marks. It is composed first, so that й stays apart from и."""
    plain = _SHAPE.sub(lambda shape: unicodedata.normalize("NFKC", shape[0]), word.replace("\u2060", ""))
    return IGNORABLE.sub("", _folded(unicodedata.normalize("NFC", plain))).replace(" ", "") or word


@lru_cache(maxsize=4)
def _powers(size: int) -> list[NDArray[np.uint64]]:
    """Powers of the base, and of its inverse, modulo 2**64."""
    return [np.full(size, base, np.uint64).cumprod() for base in (_BASE, pow(_BASE, -1, 2**64))]


def _hash_spans(codes: NDArray[np.uint32], starts: NDArray[np.intp], ends: NDArray[np.intp]) -> NDArray[np.uint64]:
    """A polynomial hash of each span, from one running sum."""
    powers, inverses = _powers(1 << max(len(codes).bit_length(), 16))
    sums = np.zeros(len(codes) + 1, np.uint64)
    np.cumsum(codes * powers[: len(codes)], out=sums[1:])
    return (sums[ends] - sums[starts]) * inverses[starts] * powers[1]


def word_hashes(words: Sequence[str]) -> NDArray[np.uint64]:
    """What `Words.hashes` gives for words that are folded already."""
    lengths = np.array([len(word) for word in words], np.intp)
    return _hash_spans(_code_points("".join(words)), lengths.cumsum() - lengths, lengths.cumsum())


def table_places(hashes: NDArray[np.uint64], bits: int) -> NDArray[np.int64]:
    """Places in a table of 2**bits entries."""
    return (hashes >> np.uint64(64 - bits)).view(np.int64)


class Words:
    """A text as folded words, with the offsets of each in the text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._written = _code_points(text)
        self._codes = _fold(self._written)
        self._unspaced = self._respelled = False
        self._spans: list[tuple[int, int]] | None = None
        folded = self._codes.tobytes().decode("utf-32-le")
        if not folded.isascii() and _UNUSUAL.search(_without_ascii(folded)):
            length = len(folded)
            if _IRREGULAR.search(folded):
                self._spans = [word.span() for word in _word_pattern().finditer(folded)]
                written = (folded[start:end] for start, end in self._spans)
                folded = " ".join([_regular(word) if _IRREGULAR.search(word) else word for word in written])
            else:
                folded, found = _UNSPACED_CHAR.subn(r" \g<0> ", folded)
                self._unspaced = found > 0
            folded = _LIGATURE.sub(lambda ligature: _LIGATURES[ligature[0]], folded)
            self._respelled = self._spans is not None or len(folded) != length
        self.words: list[str] = folded.split()

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def offsets(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each word starts and ends."""
        if self._spans is not None:
            starts, ends = np.array(self._spans, np.intp).reshape(-1, 2).T
            return starts, ends
        inside = np.zeros(len(self._codes) + 2, dtype=bool)
        np.not_equal(self._codes, _SPACE, out=inside[1:-1])
        if not self._unspaced:
            edges = (inside[1:] != inside[:-1]).nonzero()[0]
            return edges[::2], edges[1::2]
        joins = inside.copy()
        joins[1:-1] &= ~_tables()[1].take(self._codes)
        joined = joins[:-1] & joins[1:]
        return (inside[1:] & ~joined).nonzero()[0], (inside[:-1] & ~joined).nonzero()[0]

    @cached_property
    def hashes(self) -> NDArray[np.uint64]:
        """A hash of each word, the same in every process. Looking words up one by one takes five times as long."""
        return word_hashes(self.words) if self._respelled else _hash_spans(self._codes, *self.offsets)

    @cached_property
    def other_readings(self) -> list["Words"]:
        """The other ways to divide the text into words, where invisible characters leave a doubt. Offsets agree."""
        text = self.text
        if text.isascii() or (self._spans is None and not any(space in text for space in "\u200b\u200c\ufeff")):
            return []
        readings: list[Words] = [self]
        for other in map(
            Words, dict.fromkeys(each for each in (*joined_readings(text), _split_reading(text)) if each != text)
        ):
            if not any(np.array_equal(other.offsets[0], known.offsets[0]) for known in readings):
                readings.append(other)
        return readings[1:]

    @cached_property
    def capitalised(self) -> NDArray[np.bool_]:
        return _capitals().take(self._written[self.offsets[0]], mode="clip")


@cache
def _capitals() -> NDArray[np.bool_]:
    return np.array([chr(code).isupper() for code in range(0xFF3C)])  # as far as the full-width Z, and one more


def folded_form(title: str, body: str) -> str | None:
    """A document's `folded` field, or None if the analyser finds the same words without it."""
    if not (needs_folding(title) or needs_folding(body)):
        return None
    words = Words(f"{title} {body}")
    return " ".join(word for reading in (words, *words.other_readings) for word in reading.words)


@lru_cache(maxsize=1 << 15)
def name_key(name: str) -> str:
    """Equal for names that differ only in case, accents or punctuation."""
    if PLAIN_NAME.fullmatch(name):  # as most are, and `Words` takes ten times as long
        return name.lower()
    return " ".join(Words(name).words)
