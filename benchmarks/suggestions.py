"""Whether `triples suggest` finds a person's main profession once it is hidden.

The lexicon and the model of support were learned without the labelled persons, and each person is scored by
regressions that saw none of that person's labels.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean

from byname.indexer.knowledge.facts import Fact, find_facts
from byname.indexer.store.collection import Collection, key_id
from byname.indexer.text.tokenizer import name_key
from byname.indexer.wikipedia.person_marks import unmarked
from byname.retrieval.persons import by_person, person_sentences, sample, sentence_counts, with_other_values
from byname.scoring import suggest_facts
from byname.scoring.triples.learned.examples import describe_all
from byname.scoring.triples.learned.model import Scorer, default_scorer, fit_scorer
from byname.scoring.triples.suggestions.person_text import Person, read_persons
from byname.scoring.triples.suggestions.suggest import MIN_SCORE, Suggestion, suggest_for
from byname.scoring.triples.suggestions.vocabulary import read_vocabulary
from byname.scoring.triples.train import read_labels

from .tables import Cell, Table, count, difference, mean
from .triples_data import LABELS, loaded_collection

FOLDS = 10
SAMPLED = 600  # other persons of the knowledge base, for how often there is a suggestion
READ = 50
VERDICTS = Path(__file__).with_name("suggestions.tsv")

METHODS = ("Counting each profession's name", "`suggest --min-score 0`", "**`suggest`, by default**")

Run = list[bool]  # whether each value of a ranking is the hidden one


def _fold(subject: str) -> int:
    return zlib.crc32(subject.encode()) % FOLDS


def _fold_scorers(collection: Collection, labels: Sequence[Fact]) -> list[Scorer]:
    lexicon, scores = default_scorer().lexicon, {fact.id: fact.score for fact in labels}
    examples = list(describe_all(collection, with_other_values(collection, labels), lexicon, None))
    trainings = ([one for one in examples if _fold(one.facts[0].subject) != fold] for fold in range(FOLDS))
    return [fit_scorer(some, [[scores.get(f.id) for f in one.facts] for one in some], lexicon) for some in trainings]


def _by_count(text: str, values: Sequence[Fact], facts: Sequence[Fact]) -> list[str]:
    held = {fact.value for fact in facts}
    counts = Counter({one.value: text.count(f" {name_key(one.value)} ") for one in values if one.value not in held})
    return [value for value, times in counts.most_common() if times]


def _found(runs: Sequence[Sequence[Run]], depth: int) -> list[float]:
    """For each person, the share of the hidden values that were found so high."""
    return [fmean(any(run[:depth]) for run in own) for own in runs]


def hidden_profession(collection: Collection) -> Table:
    """The main profession has the highest label. Of several such, each is hidden in turn."""
    labels, labelled = read_labels(LABELS.values()), defaultdict(list)
    for fact in labels:
        labelled[fact.subject] += [fact] * (fact.relation == "profession")
    mains = {name: [f for f in own if f.score == max(g.score for g in own)] for name, own in labelled.items() if own}
    hidden = {fact.id for own in mains.values() for fact in own}
    facts = list(find_facts(collection, relation="profession"))
    groups, still_held = by_person(facts), {fact.value for fact in facts if fact.id not in hidden}
    values = [value for value in read_vocabulary(collection)["profession"] if value.value in still_held]
    scorers, stored = _fold_scorers(collection, labels), dict(person_sentences(collection, mains))
    read_persons(collection, persons := [Person(name) for name in stored])

    def tried(person: Person, main: Fact) -> list[Run]:
        left = [fact for fact in groups[person.title, "profession"] if fact.id != main.id]
        found = suggest_for(person, left, {"profession": values}, scorers[_fold(person.title)])
        text = f" {name_key(' '.join(unmarked(sentence.text) for sentence in stored[person.title]))} "
        shown = [one.value for one in found if one.score >= MIN_SCORE]
        rankings = _by_count(text, values, left), [one.value for one in found], shown
        return [[value == main.value for value in ranking] for ranking in rankings]

    results = [[tried(person, main) for main in mains[person.title]] for person in persons]
    runs = [[[each[number] for each in own] for own in results] for number in range(len(METHODS))]
    headings = "Method", "First", "Against counting", "Among the first three", "Against counting"

    def cells(its_runs: list[list[Run]], depth: int) -> tuple[Cell, Cell]:
        found = _found(its_runs, depth)
        return mean(found), "" if its_runs is runs[0] else difference(found, _found(runs[0], depth))

    rows = [(method, *cells(its, 1), *cells(its, 3)) for method, its in zip(METHODS, runs, strict=True)]
    return Table("hidden-profession", headings, rows)


def others(collection: Collection, most: int, seed: int) -> list[str]:
    """Persons with text and facts, but no labels."""
    labelled = {fact.subject for fact in read_labels(LABELS.values())}
    subjects = {fact.subject for fact in find_facts(collection)}
    return sample(subjects & sentence_counts(collection).keys() - labelled, most, seed)


def suggestion_key(one: Suggestion) -> str:
    return key_id(one.subject, one.relation, one.value)


def to_read(found: Sequence[Suggestion]) -> list[Suggestion]:
    return sorted(found, key=suggestion_key)[:READ]


def nothing_hidden(collection: Collection) -> Table:
    """How often there is a suggestion by default, and how many of fifty were labelled as acceptable."""
    lines = VERDICTS.read_text("utf-8").splitlines()
    verdicts = {key: verdict for key, verdict, *_ in (line.split("\t") for line in lines if not line.startswith("#"))}
    names = others(collection, SAMPLED, seed=3)
    suggested = suggest_facts(collection, names).facts
    subjects = {one.subject for one in suggested}
    read = [float(verdicts[key] == "accept") for key in map(suggestion_key, to_read(suggested)) if key in verdicts]
    headings = "Persons", "Suggestions", "Share of persons with one", "Suggestions labelled", "Share acceptable"
    share = mean([float(name in subjects) for name in names])
    return Table(
        "suggestions", headings, [(count(len(names)), count(len(suggested)), share, count(len(read)), mean(read))]
    )


def suggestions() -> Iterator[Table]:
    with loaded_collection("suggestions") as collection:
        yield hidden_profession(collection)
        yield nothing_hidden(collection)
