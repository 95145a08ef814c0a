"""How well a person's text supports each value, and the chance that the value is one of the person's facts."""

import json
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ....indexer.knowledge.facts import Fact
from ....indexer.text.tokenizer import name_key
from ..attribution import IMPLIED, LISTED, STATED, strength
from ..descriptions import Description, Form, descriptions
from ..learned.biography import Text, find_leads, padded, read_person
from ..learned.lexicon import Lexicon, dot, fact_terms, is_place, is_possession
from .person_text import Passage, Person

DEFAULT_MODEL = Path(__file__).with_name("support.json")
BY_TRIGGERS = 5  # values that are candidates for their trigger words alone
LEAST_TRIGGERS = 0.2  # their weights together, in one sentence
OPENING = 30  # sentences in which to look for such a value's evidence

# "The architect of the treaty" builds no houses, and a bank's president is no politician.
_LOOSE = re.compile(
    r" (?:(?:architect|author|critic|engineer|judge|model|prophet)s? (?:of|behind|for)|president|governor"
    r"|non \w+|(?:rules|gaelic|league|union) footballer)(?= )"
)


class Analysis(NamedTuple):
    """A person's text, read once for all values."""

    passages: Sequence[Passage]
    described: list[list[Description]]  # for each passage
    text: Text
    lead: int | None


@dataclass
class Support:
    fact: Fact
    strengths: dict[int, float] = field(default_factory=dict)  # by passage: 0 for one that has only trigger words
    features: dict[str, float] = field(default_factory=dict)


def read(person: Person) -> Analysis:
    sentences = [passage.sentence for passage in person.passages]
    seen: dict[str, int] = {}  # a sentence that many documents copy counts once
    described = [
        descriptions(person.title, text) if seen.setdefault(text, number) == number else []
        for number, (text, *_) in enumerate(sentences)
    ]
    lead = next(iter(find_leads(person.title, sentences)), None)
    return Analysis(person.passages, described, read_person(person.title, sentences), lead)


def _attributed(reading: Analysis, values: Sequence[Fact]) -> Iterator[Support]:
    """Few values are in the descriptions at all, so each is first looked for in all of them together."""
    deeds, others = [], []
    clauses = any(is_possession(value.relation) for value in values)
    for number, found in enumerate(reading.described):
        for one in found:
            if clauses or one.form is not Form.CLAUSE:
                (deeds if one.form is Form.DEED else others).append((number, one, "|".join(one.phrases)))
    all_deeds, all_others = ("|".join({text for *_, text in some}) for some in (deeds, others))
    for value in values:
        names, support = fact_terms(value), Support(value)
        for pattern, some, whole in ((names.kin, others, all_others), (names.deeds, deeds, all_deeds)):
            for number, one, text in some if pattern.search(whole) else ():
                if pattern.search(text):
                    hinted = one.form is Form.CLAUSE and names.names.search(text)
                    worth = IMPLIED if hinted else strength([one], names)
                    if worth > support.strengths.get(number, 0):
                        support.strengths[number] = worth
        for number in support.strengths:
            words = padded(reading.passages[number].evidence().text)
            if any(
                form.search(words) and not form.search(_LOOSE.sub(" 0", words)) for form in (names.names, names.kin)
            ):
                support.strengths[number] = IMPLIED
        if support.strengths:
            yield support


def _triggers(lexicon: Lexicon, value: Fact) -> dict[str, float]:
    return entry.triggers if (entry := lexicon.entry(value)) else {}


def _triggered(reading: Analysis, value: Fact, lexicon: Lexicon) -> dict[int, float]:
    """The passage that uses most of the trigger words. One that names the value says it of someone else."""
    triggers, names, points = _triggers(lexicon, value), fact_terms(value).names, {}
    for number, passage in list(enumerate(reading.passages))[reading.lead :][:OPENING]:
        words = padded(passage.evidence().text)
        if not names.search(words):
            points[number] = sum(triggers.get(word, 0) for word in sorted(set(words.split())))
    best = max(points, key=points.__getitem__, default=0)
    return {best: 0.0} if points.get(best, 0) >= LEAST_TRIGGERS else {}


@dataclass
class SupportModel:
    """A logistic regression for places and one for other values, and how often two values have one holder."""

    weights: dict[str, dict[str, float]]
    together: dict[str, dict[str, float]]  # for a value, the share of its holders who have each other one

    def supports(
        self, subject: str, reading: Analysis, facts: Sequence[Fact], values: Sequence[Fact], lexicon: Lexicon
    ) -> list[Support]:
        """The candidates among the `values` of one relation, for a person who has these `facts` of it."""
        held = {name_key(name) for fact in facts for name in (fact.value, *fact.names)}
        values = [value for value in values if name_key(value.value) not in held]
        weights = lexicon.weights(reading.text.counts)
        likeness = {value: dot(weights, _triggers(lexicon, value)) for value in values}
        found = {support.fact: support for support in _attributed(reading, values)}
        for value in sorted(values, key=lambda value: -likeness[value])[:BY_TRIGGERS]:
            if (
                value not in found
                and not is_place(value.relation)
                and (strengths := _triggered(reading, value, lexicon))
            ):
                found[value] = Support(value, strengths)
        best = max(likeness.values(), default=0)
        for value, support in found.items():
            support.fact = value._replace(subject=subject)
            support.features = _said(reading, support) | self._expected(value, facts, lexicon)
            support.features |= {"triggers": likeness[value], "of best": (likeness[value] + 0.03) / (best + 0.03)}
        return list(found.values())

    def _expected(self, value: Fact, facts: Sequence[Fact], lexicon: Lexicon) -> dict[str, float]:
        entry = lexicon.entry(value)
        shares = [self.together.get(name_key(fact.value), {}).get(name_key(value.value), 0) for fact in facts]
        return {
            "holders": math.log(entry.holders if entry else 10),
            "no facts": not facts,
            "together": math.log(0.01 + sum(shares) / len(shares)) if facts else 0,
        }

    def chance(self, support: Support) -> float:
        weights = self.weights[head_of(support.fact.relation)]
        return 1 / (1 + math.exp(-sum(weights[name] * amount for name, amount in support.features.items())))


def head_of(relation: str) -> str:
    return "place" if is_place(relation) else "role"


def _said(reading: Analysis, support: Support) -> dict[str, float]:
    counts, text, name = Counter(support.strengths.values()), reading.text, f" {name_key(support.fact.value)} "
    in_lead = support.strengths.get(-1 if reading.lead is None else reading.lead, 0)
    return {
        "constant": 1,
        "has lead": reading.lead is not None,
        "sentences": math.log(len(reading.passages)),
        "stated in lead": in_lead == STATED,
        "said in lead": in_lead > 0,
        "stated": math.log1p(counts[STATED]),
        "listed": math.log1p(counts[LISTED]),
        "implied": math.log1p(counts[IMPLIED]),
        "strongest": max(counts),
        "named": math.log1p(text.whole.count(name)),
        "qualifier": fact_terms(support.fact).head.search(text.qualifier) is not None,
    }


@cache
def default_model() -> SupportModel:
    return SupportModel(**json.loads(DEFAULT_MODEL.read_text("utf-8")))
