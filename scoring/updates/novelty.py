"""Whether a sentence says more than what is known: an entity's page or description."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from ...indexer.text.splitter import sentences
from .wording import DENIAL, DETAILS, NAME, WORD, Term, terms

NEW = 0.6  # the novelty from which a sentence is a claim
ENOUGH = 7  # of a longer sentence, it is not the share of new words that counts, but their weight against this
SHORT = 8  # sentences; so short a text is read as one
SUPPORT = 3  # sentences of a longer one that a rewording may draw on
ALIKE = 0.6  # the share of its other words that a changed sentence has in common with the known one

_DATELINE = re.compile(r"^[A-Z][A-Z .,]{3,30}[\w ,.]{0,20}(?:\(\w[\w ]{0,20}\))?\s*[-–—]+\s")
_ATTRIBUTION = re.compile(
    r",\s+(?:according to [^,]{1,50}|[^,]{1,40} (?:said|says|reported|reports)(?: on \w+day)?)\W*$"
    r"|^According to [^,]{1,50},"
)
_TOPICAL = re.compile(
    r"\b(?:will|plans to|is to|[A-Z][a-z]{2,5}day|today|yesterday|tomorrow|(?:this|last|next) (?:week|month|year))\b"
)
# How a page says that a life or a post has ended.
_DEAD = re.compile(r"^[^.]{0,80}\([^)]*\d{4}\s*[–-][^)]*\d{4}\)|\b(?:[Hh]e|[Ss]he) died\b|\b(?:[Hh]is|[Hh]er) death\b")
_ENDED = re.compile(r"\b(?:former|until|resign\w+|retired|left|stepped down|\d{4}(?: to |–)\d+)\b")
_CLAUSE = re.compile(r";|\b(?:who|which|but)\b|\band (?=is|now|has been|serves|(?:the )?current)")


class Difference(NamedTuple):
    """The known sentence that a claim repeats, and the dates, numbers or names in which the two differ."""

    known: str
    was: list[str]
    now: list[str]


class Novelty(NamedTuple):
    score: float  # 0 for a copy, 1 for what is wholly new or changed
    change: Difference | None = None


def _root(term: Term) -> str:
    """Turkey and Turkish, or Europe and European, are one name."""
    return re.sub(r"(?<=\w{4})(?:ian|ean|an|ese|es|ish|ia|ey|[aeiouy])$", "", term.key)


class Known:
    """What an entity's page says. `names` are its own, which tell nothing."""

    def __init__(self, text: str, names: Iterable[str]) -> None:
        self._own = {_root(term) for name in names for term in terms(name)}
        self.sentences = [" ".join(each.split()) for each in sentences(text)]
        self._terms = [self.terms(each) for each in self.sentences]
        self._keys = [{term.key for term in own} | _initials(own) for own in self._terms]
        self._having: dict[str, list[int]] = defaultdict(list)
        for number, keys in enumerate(self._keys):
            for key in keys:
                self._having[key].append(number)

    def terms(self, sentence: str) -> list[Term]:
        found = (term._replace(key=_root(term)) for term in terms(sentence))
        return [term for term in found if term.key not in self._own]

    def said(self, sentence: str) -> list[Term]:
        """A report's terms, without who says so."""
        return self.terms(_ATTRIBUTION.sub("", _DATELINE.sub("", sentence)))

    def novelty(self, sentence: str) -> Novelty:
        said = self.said(sentence)
        weights = {term.key: term.weight for term in said}
        if not said:
            return Novelty(0.0)
        support = self._support(weights)
        read = range(len(self.sentences)) if len(self.sentences) <= SHORT else support
        covered = {key for number in read for key in self._keys[number]}
        rest = list({term.key: term for term in said if term.key not in covered}.values())
        if support and (change := self._change(said, support)):
            return Novelty(1.0, change)
        if any(term.kind in (*DETAILS, DENIAL) and term.key not in self._having for term in rest):
            return Novelty(1.0)
        # What follows the entity's name is mostly the verb, and "has bought" is no rewording of "has sold".
        if (said[0] in rest and said[0].kind == WORD) or (rest and _TOPICAL.search(sentence)):
            return Novelty(0.9)
        return Novelty(min(sum(term.weight for term in rest) / min(sum(weights.values()), ENOUGH), 0.9))

    def has(self, kind: str, value: str, year: str) -> bool:
        """Whether the page has a change. The same prize or post in other years only is another change."""
        if kind == "death":
            return any(map(_DEAD.search, self.sentences))
        wanted = {term.key for term in self.terms(value)}
        for sentence, keys in zip(self.sentences, self._keys, strict=True):
            if wanted and wanted <= keys and (kind != "departure" or self._has_ended(sentence, wanted)):
                years = re.findall(r"\b(?:1\d|20)\d\d\b", sentence)
                if year in years or not (years or kind == "legal"):
                    return True
        return False

    def _has_ended(self, sentence: str, post: set[str]) -> bool:
        """Only the post's own clause counts: "a former player who is the coach" is still the coach."""
        ended = filter(_ENDED.search, _CLAUSE.split(sentence))
        return any(post <= {term.key for term in self.terms(clause)} for clause in ended)

    def _support(self, weights: dict[str, float]) -> list[int]:
        """The known sentences that have most of the terms. Each adds what those before it lack."""
        shared = Counter(number for key in weights for number in self._having.get(key, ()))
        left, support = dict(weights), []
        for _ in range(SUPPORT):
            gains = Counter[int]()
            for key, weight in left.items():
                gains.update(dict.fromkeys(self._having.get(key, ()), weight))  # pyright: ignore[reportArgumentType]
            fit = (number for number in gains if not support or shared[number] > 1)
            best = max(fit, key=lambda n: (round(gains[n], 6), shared[n], -len(self._keys[n]), -n), default=None)
            if best is None:
                break
            support.append(best)
            left = {key: weight for key, weight in left.items() if key not in self._keys[best]}
        return support

    def _change(self, said: list[Term], support: list[int]) -> Difference | None:
        keys, known = {term.key for term in said}, self._terms[support[0]]
        if all(keys & self._keys[number] != keys for number in support[1:]):
            was, now = replaced(known, said)
            if now:
                return Difference(self.sentences[support[0]], _written(was), _written(now))
        # In other words or another order: a detail that no supporting sentence has, for one of its kind that is gone.
        covered = {key for number in support for key in self._keys[number]}
        now = [term for term in said if term.kind in DETAILS and term.key not in covered]
        kinds = {term.kind for term in now}
        was = [term for term in known if term.kind in kinds and term.key not in keys]
        others = [term for term in said if term not in now]
        shared = [term for term in others if term.key in self._keys[support[0]]]
        alike = len(shared) > 1 and sum(each.weight for each in shared) >= ALIKE * sum(each.weight for each in others)
        alike = alike and max(len(now), len(was)) <= len(shared) and len(shared) >= len(known) / 4
        if was and alike and {term.kind for term in was} == kinds:
            return Difference(self.sentences[support[0]], _written(was), _written(now))
        return None


def replaced(known: Sequence[Term], said: Sequence[Term]) -> tuple[list[Term], list[Term]]:
    """Where two sentences run alike but for details: all those that went, and those that came in their place."""
    matcher = SequenceMatcher(None, [term.key for term in known], [term.key for term in said], autojunk=False)
    same = sum(block.size for block in matcher.get_matching_blocks())
    was: list[Term] = []
    now: list[Term] = []
    for step, start, end, first, after in matcher.get_opcodes() if same >= max(ALIKE * len(said), 2) else ():
        old, new = known[start:end], said[first:after]
        kinds = {term.kind for term in new}
        details = kinds == {term.kind for term in old} and kinds.issubset(DETAILS)
        if step == "replace" and len(old) <= 3 and details and not _initials(old) & {term.key for term in new}:
            was, now = [*was, *old], [*now, *new]
    return was, now


def _initials(known: Sequence[Term]) -> set[str]:
    """What runs of names can be shortened to, as the International Monetary Fund is to IMF."""
    runs = "".join(term.key[0] if term.kind == NAME else " " for term in known).split()
    return {run[at : at + size] for run in runs for size in (2, 3, 4) for at in range(len(run) - size + 1)}


def _written(found: Iterable[Term]) -> list[str]:
    return list(dict.fromkeys(term.written for term in found))
