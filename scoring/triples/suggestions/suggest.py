"""`triples suggest`: facts that a person's text supports and the knowledge base lacks."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ....indexer import progress
from ....indexer._util import batched
from ....indexer.errors import BynameError
from ....indexer.formats.topics import topic_of
from ....indexer.formats.wsdm import TOP_SCORE, relation_name
from ....indexer.knowledge.facts import Fact, find_facts
from ....indexer.records import OTHER, Entity
from ....indexer.store.collection import Collection
from ....indexer.store.state import Records
from ....indexer.text.titles import page_title, title_key
from ....indexer.text.tokenizer import name_key
from ....retrieval.entities.store import entity_keys, tracked_entities
from ....retrieval.persons import by_person, sentence_counts
from ..attribution import LISTED, STATED
from ..learned.biography import padded
from ..learned.examples import describe
from ..learned.lexicon import is_place
from ..learned.model import Scorer, scorer_for
from .person_text import WIKIPEDIA, Person, Quotation, read_persons
from .support import Analysis, Support, default_model, read
from .vocabulary import covers, read_vocabulary, same_words

MIN_SCORE = 4  # only what the text says outright, and is new, scores this much
EVIDENCE = 3  # sentences for one suggestion
SHORTLIST = 8  # values that the scorer weighs, beside those that the text says outright
SHORT_TEXT = 10  # sentences
LIKELY = 0.1  # the chance that a value needs, if a longer text says it only once and outside the lead
DECISIONS = ACCEPTED, DISMISSED = "accepted", "dismissed"
DECIDED = Records("suggestion", dict[str, str])  # for each person, the decision on each value
_AT_ONCE = 200  # persons whose text is in memory


class Suggestion(NamedTuple):
    subject: str
    relation: str
    value: str
    score: int
    evidence: list[Quotation]
    covered_by: str = ""  # a fact, or a better suggestion, of which this is a synonym or a generalisation
    accepted: bool = False
    wikipedia: str = ""  # the language of the Wikipedia in which the subject is the title of the person's article


@dataclass
class Suggestions:
    facts: list[Suggestion] = field(default_factory=list)
    persons: int = 0
    without_text: list[str] = field(default_factory=list)
    not_persons: list[str] = field(default_factory=list)
    partly_read: list[str] = field(default_factory=list)  # persons with more sentences or documents than are read
    below_score: int = 0
    over_limit: int = 0
    dismissed: int = 0


def suggest_facts(
    collection: Collection,
    names: str | Iterable[str],
    relation: str | None = None,
    limit: int = 10,
    min_score: int = MIN_SCORE,
    *,
    values: Iterable[str] = (),
    accepted: bool = False,
    keep_dismissed: bool = False,
) -> Suggestions:
    """For each person in the order given, up to `limit` suggestions, best first. A limit of 0 is none.

    `values` chooses those values and `accepted` those that a user has accepted, whatever their scores.
    """
    if limit < 0 or not 0 <= min_score <= TOP_SCORE:
        raise BynameError(f"The limit must be 0 or more, and the least score from 0 to {TOP_SCORE}.")
    collection.refresh("facts", "sentences", "stream", "hits")
    whole_vocabulary = read_vocabulary(collection)
    vocabulary = _of_relation(whole_vocabulary, relation)
    chosen = {_value_key(vocabulary, value) for value in values}
    report, scorer = Suggestions(), scorer_for(collection)
    persons = _persons(collection, [names] if isinstance(names, str) else list(names), report)
    with progress.task("Persons", len(persons)) as advance:
        for batch in batched(persons, _AT_ONCE):
            read_persons(collection, batch)
            facts = _facts(collection, batch)
            decisions = DECIDED.read(collection, (page_title(person.title) for person in batch))
            for person in batch:
                advance(1)
                unknown_kind = person.entity and not person.entity.person
                found = suggest_for(
                    person, facts[person.title], whole_vocabulary if unknown_kind else vocabulary, scorer
                )
                if not _shown_as_person(person, facts[person.title], found):
                    report.not_persons.append(person.title)
                    continue
                report.persons += 1
                if not person.passages:
                    report.without_text.append(person.title)
                if person.cut:
                    report.partly_read.append(person.title)
                decided, kept = decisions.get(page_title(person.title), {}), []
                for one in (one for one in found if one.relation in vocabulary):
                    key = name_key(one.value)
                    one = one._replace(accepted=decided.get(key) == ACCEPTED)
                    if (chosen and key not in chosen) or (accepted and not one.accepted):
                        continue
                    if decided.get(key) == DISMISSED and not keep_dismissed:
                        report.dismissed += 1
                    elif chosen or one.accepted or one.score >= min_score:
                        kept.append(one)
                    else:
                        report.below_score += 1
                report.facts += kept[: limit or None]
                report.over_limit += len(kept[limit:]) if limit else 0
                person.passages = []
    return report


def judge_suggestion(collection: Collection, name: str, value: str, decision: str | None) -> str:
    """Accept or dismiss a value, or with None take that back, and give the person's title. No fact changes."""
    if decision not in (*DECISIONS, None):
        raise BynameError(f"{decision!r} is not a decision. Use {' or '.join(DECISIONS)}.")
    key = _value_key(read_vocabulary(collection), value)
    persons = _persons(collection, [name], Suggestions())
    title = persons[0].title if persons else ""
    if not persons or not (persons[0].entity or sentence_counts(collection, [title])):
        raise BynameError(f"{name!r} is no person with text. Give the name as `byname triples suggest` shows it.")
    with collection.writing(), collection.in_turn("suggestions"):
        decided = DECIDED.get(collection, page_title(title)) or {}
        decided = {each: state for each, state in (decided | {key: decision}).items() if state}
        DECIDED.write(collection, {page_title(title): decided or None})
    return title


def decisions_on(collection: Collection, title: str) -> dict[str, str]:
    """The decisions on a person's suggestions, by the name key of the value."""
    return DECIDED.get(collection, page_title(title)) or {}


def _of_relation(vocabulary: dict[str, list[Fact]], relation: str | None) -> dict[str, list[Fact]]:
    if relation is None:
        return vocabulary
    if (name := relation_name(relation)) not in vocabulary:
        raise BynameError(f"No values are known for {relation!r}. Choose one of: {', '.join(vocabulary)}.")
    return {name: vocabulary[name]}


def _value_key(vocabulary: dict[str, list[Fact]], value: str) -> str:
    from difflib import get_close_matches

    known = {name_key(fact.value): fact.value for facts in vocabulary.values() for fact in facts}
    if (key := name_key(value.replace("_", " "))) not in known:
        close = ", ".join(known[each] for each in get_close_matches(key, known))
        advice = f"Did you mean {close}?" if close else "`byname triples suggest NAME --min-score 0` lists some."
        raise BynameError(f"{value[:80]!r} is not a value that can be suggested. {advice}")
    return key


def may_be_person(entity: Entity) -> bool:
    """The kind "other" may mean only that nothing has told the kind."""
    if entity.kind != OTHER:
        return entity.person
    return not (entity.basis == "page" or entity.stated_kind or entity.source_kind or entity.noun_class)


def _shown_as_person(person: Person, facts: Sequence[Fact], found: Sequence[Suggestion]) -> bool:
    """Films and firms are called Greek too. So an entity of unknown kind needs a profession, known or said outright."""
    if not person.entity or person.entity.person or not person.passages:
        return True
    relations = {fact.relation for fact in facts} | {one.relation for one in found if one.score >= MIN_SCORE}
    return not all(map(is_place, relations))


def _persons(collection: Collection, names: Sequence[str], report: Suggestions) -> list[Person]:
    titles = [topic_of(name).title for name in names]
    entities = tracked_entities(collection, map(title_key, names))
    by_key = {key: entity for entity in entities for key in entity_keys(entity)}
    by_title = {page_title(entity.title): entity for entity in entities}  # two pages may differ only in case
    persons: dict[str, Person] = {}
    for name, title in zip(names, titles, strict=True):
        entity = by_title.get(page_title(name)) or by_key.get(title_key(name))
        if entity and not may_be_person(entity):
            report.not_persons.append(entity.title)
        else:
            person = Person(entity.title if entity else title, entity)
            persons.setdefault(person.title, person)
    return list(persons.values())


def _facts(collection: Collection, persons: Sequence[Person]) -> dict[str, list[Fact]]:
    """Each person's facts, with those that were loaded under an earlier title."""
    titles = {old: person.title for person in persons if person.entity for old in person.entity.former}
    titles |= {person.title: person.title for person in persons}
    facts = defaultdict(list)
    for fact in find_facts(collection, subject=list(titles)):
        facts[titles[fact.subject]].append(fact._replace(subject=titles[fact.subject]))
    return facts


def suggest_for(
    person: Person, facts: Sequence[Fact], vocabulary: dict[str, list[Fact]], scorer: Scorer
) -> list[Suggestion]:
    """All the suggestions for a person whose text has been read, best first."""
    if not person.passages:
        return []
    reading, groups, ranked = read(person), by_person(facts), []
    for relation, values in vocabulary.items():
        own = groups.get((person.title, relation), [])
        ranked += _weighed(person, reading, own, values, scorer)
    return [one for _, one in sorted(ranked, key=lambda pair: (-pair[1].score, -pair[0], pair[1].value))]


def _weighed(
    person: Person, reading: Analysis, facts: Sequence[Fact], values: Sequence[Fact], scorer: Scorer
) -> Iterator[tuple[float, Suggestion]]:
    """The triple scorer says how much a value would matter, and the support how likely it is to be true."""
    model = default_model()
    supports = sorted(model.supports(person.title, reading, facts, values, scorer.lexicon), key=model.chance)[::-1]
    supports = [
        one for rank, one in enumerate(supports) if rank < SHORTLIST or _outright(reading, one, model.chance(one))
    ]
    if not supports:
        return
    if is_place(supports[0].fact.relation):  # a word that two countries share goes to the commoner
        supports.sort(key=lambda one: -one.features["holders"])
    judged = scorer.judge(describe([*facts, *(one.fact for one in supports)], reading.text, scorer.lexicon))
    shown = list(facts)
    for support, judgement in zip(supports, judged[len(facts) :], strict=True):
        fact, chance = support.fact, model.chance(support)
        evidence = _evidence(reading, support)
        text = padded(" ".join(each.text for each in evidence))
        cover = next((other.value for other in shown if covers(other, fact) or same_words(other, fact, text)), "")
        if _outright(reading, support, chance) and not cover:
            score = max(judgement.score, MIN_SCORE)
            shown.append(fact)
        else:
            score = min(round(chance * judgement.score), MIN_SCORE - 1)
        language = person.language if person.on_wikipedia else ""
        suggestion = Suggestion(*fact[:3], score, evidence, cover, wikipedia=language)
        yield chance * (judgement.score + 1), suggestion


def _outright(reading: Analysis, support: Support, chance: float) -> bool:
    """Whether the text calls the person so. Far down a biography, that may be a summer job or a wrong mark."""
    stated = [number for number, worth in support.strengths.items() if worth == STATED]
    said = [number for number, worth in support.strengths.items() if worth >= LISTED]
    recent = any(reading.passages[number].source.source != WIKIPEDIA for number in stated)
    enough = 2 if len(reading.passages) > SHORT_TEXT else 1
    if recent or reading.lead in said or len(stated) >= enough:
        return True
    return bool(stated or said[1:]) and chance >= LIKELY


def _evidence(reading: Analysis, support: Support) -> list[Quotation]:
    """Only the strongest kind that there is: first what can be cited, and of that the lead."""
    best = max(support.strengths.values())
    numbers = [number for number, worth in sorted(support.strengths.items()) if worth == best]
    numbers.sort(key=lambda number: (not reading.passages[number].source.url, number != reading.lead))
    return [reading.passages[number].evidence() for number in numbers[:EVIDENCE]]
