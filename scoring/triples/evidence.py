"""The sentences that show a person's facts. No evidence is better than a sentence about someone else."""

from collections.abc import Sequence

from ...indexer.knowledge.facts import Fact
from ...indexer.records import Sentence
from ...indexer.wikipedia.person_marks import unmarked
from .attribution import IMPLIED, strength
from .descriptions import Description, Form, descriptions
from .learned.biography import MOST_SENTENCES, find_leads, padded
from .learned.lexicon import fact_terms, is_possession

EVIDENCE = 3  # sentences for one fact


class Evidence:
    """One person's sentences, read once for all of the person's facts."""

    def __init__(self, person: str, sentences: Sequence[Sentence]) -> None:
        start = next(iter(find_leads(person, sentences)), None)
        self._lead = None if start is None else sentences[start].text
        sentences = [*sentences[start or 0 :], *sentences[: start or 0]][:MOST_SENTENCES]
        self._described = {sentence.text: descriptions(person, sentence.text) for sentence in sentences}

    def of(self, fact: Fact, nearest: Sequence[str] = ()) -> list[str]:
        """The best sentences, with their marks: the lead, then the plainest. Among equals, `nearest` come first."""
        strengths = {text: self._strength(fact, text, found) for text, found in self._described.items()}
        places = {text: place for place, text in enumerate(nearest)}
        found = [text for text, worth in strengths.items() if worth]
        found.sort(key=lambda text: (text != self._lead, -strengths[text], places.get(text, len(places))))
        return found[:EVIDENCE]

    def _strength(self, fact: Fact, text: str, found: Sequence[Description]) -> float:
        names = fact_terms(fact)
        if worth := strength(found, names):
            return worth
        phrases = []
        if text == self._lead and not any(one.form is Form.NOUN for one in found):
            phrases = [padded(unmarked(text))]  # in another language, too, the lead is about the person
        elif is_possession(fact.relation):
            phrases = [phrase for one in found if one.form is Form.CLAUSE for phrase in one.phrases]
        return IMPLIED if any(map(names.names.search, phrases)) else 0.0
