"""How much of one text's wording another text has, in any script."""

import re
import unicodedata

STEM = 5  # letters, so that most forms of a word are one

# Thai, Lao, Myanmar, Khmer, kana, Han and Hangul: spaces do not mark the ends of their words.
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]+")
# `\w` leaves out the vowel signs of Indian scripts. Short Latin words are mostly grammar.
_WORD = re.compile(r"[\w\u0900-\u0963\u0966-\u0dff]{4,}|[^\W\x00-\u052f]{3}|\d+")
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")


def terms(text: str) -> set[str]:
    """The beginnings of its longer words, its numbers, and pairs of letters where words are not spaced."""
    text = unicodedata.normalize("NFKC", text[:100_000]).casefold()
    pairs = {run[at : at + 2] for run in _UNSPACED.findall(text) for at in range(len(run) - 1)}
    spaced = _ACCENT.sub("", unicodedata.normalize("NFD", _UNSPACED.sub(" ", text)))
    return pairs | {word[:STEM] for word in _WORD.findall(spaced)}


def share(text: str, other: str) -> float:
    """The share of the terms of `text` that `other` has too. It is 0 for a text without terms."""
    ours = terms(text)
    return len(ours & terms(other)) / max(len(ours), 1)
