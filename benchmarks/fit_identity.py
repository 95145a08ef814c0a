"""Rebuild `retrieval/identity.json` on made-up namesakes.

Persons of the news before the split, and Wikipedia persons who share a surname, are all given one name. Each is then
described by one text, and the model must tell that person's later documents from the others'.
"""

import json
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold

from byname.indexer.records import Document, Topic
from byname.indexer.times import DAY
from byname.retrieval.identity import EVIDENCE, GROWN_EVIDENCE, Profile, Weights
from byname.retrieval.lessons import Pupil
from byname.retrieval.reading import Reading
from byname.retrieval.targets import Target
from byname.retrieval.terms import common_words
from byname.retrieval.tracking import describe

from .data import ROOT, news_documents, news_split, wiki_sentences

GIVEN, SURNAME = "Alun", "Marlow"
MARK = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")
CONFIDENT = (0.0, 1.0, 2.0)


class Task(NamedTuple):
    group: str
    description: str
    stream: list[tuple[Reading, bool]]  # and whether it is about the one described
    weight: float = 1.0


def tasks_of(group: str, persons: list[list[str]], descriptions: list[str], chance: random.Random) -> Iterator[Task]:
    texts = [(number, text) for number, own in enumerate(persons) for text in own]
    chance.shuffle(texts)
    readings = [(number, Reading(Document(str(day), day * DAY, "", text))) for day, (number, text) in enumerate(texts)]
    for number, description in enumerate(descriptions):
        yield Task(group, description, [(reading, owner == number) for owner, reading in readings])


def news_tasks(chance: random.Random) -> Iterator[Task]:
    bodies = list(dict.fromkeys(document.body for document in news_documents(news_split()) if len(document.body) > 900))
    about: dict[tuple[str, str], list[str]] = defaultdict(list)
    for body in bodies:
        for given, surname in set(re.findall(r"\b([A-Z][a-z]+) ([A-Z][a-z]+)(?= said| told|, (?:an? |the )?[a-z])", body)):
            if given.lower() not in common_words() and surname.lower() not in common_words():
                about[given, surname].append(body)
    speakers = {name for name in about if any(re.search(rf"{name[1]} (?:said|told)", body) for body in about[name])}
    texts = {
        name: [
            re.sub(rf"\b{name[1]}\b", SURNAME, body.replace(" ".join(name), f"{GIVEN} {SURNAME}"))
            for body in bodies
            if " ".join(name) in body
        ][:40]
        for name in sorted(speakers)
    }
    often = [own for own in texts.values() if len(own) >= 4]
    rarely = [own for own in texts.values() if len(own) < 4]
    chance.shuffle(often)
    for start in range(0, len(often), 4):
        described = often[start : start + 4]
        others = [own[1:] for own in described] + chance.sample(rarely, 20)
        yield from tasks_of(f"news {start}", others, [own[0] for own in described], chance)


def wiki_tasks(chance: random.Random) -> Iterator[Task]:
    own: dict[str, list[str]] = defaultdict(list)
    elsewhere: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for article, sentence in wiki_sentences():
        for person in {mark[0].replace("_", " ") for mark in MARK.findall(sentence)}:
            (own[person] if person == article else elsewhere[person][article]).append(sentence)
    by_surname = defaultdict(list)
    for person in sorted(elsewhere):
        by_surname[person.split()[-1]].append(person)

    def renamed(person: str, sentences: list[str]) -> str:
        def name(mark: re.Match[str]) -> str:
            if mark[1].replace("_", " ") != person or mark[2].lower() in ("he", "his", "him", "she", "her"):
                return mark[2]
            return f"{GIVEN} {SURNAME}" if " " in mark[2] else SURNAME

        return MARK.sub(name, " ".join(sentences))

    def document(person: str, article: str) -> str:
        """The sentences about the person, amid more of their article where there is any."""
        around = own.get(article, [])
        start = chance.randrange(len(around) or 1)
        return renamed(person, list(dict.fromkeys(elsewhere[person][article][:4] + around[start : start + chance.choice((0, 8, 30))])))

    for surname, persons in by_surname.items():
        described = [person for person in persons if len(own.get(person, ())) >= 5 and len(elsewhere[person]) >= 5][:3]
        if described and len(persons) >= 5:
            ordered = described + [person for person in persons if person not in described][:25]
            texts = [[document(person, article) for article in list(elsewhere[person])[:25]] for person in ordered]
            descriptions = [renamed(person, own[person][: chance.choice((1, 3, 10, 30, 100))]) for person in described]
            yield from tasks_of(surname, texts, descriptions, chance)


class Sample(NamedTuple):
    task: int
    evidence: list[float]
    truth: bool
    reading: Reading


def replay(tasks: list[Task], weights: Weights) -> list[Sample]:
    samples = []
    for number, task in enumerate(tasks):
        title = f"{GIVEN} {SURNAME} ({number})"
        pupil = Pupil(Profile(Target(describe(Topic(title, title, None), task.description)), weights))
        for reading, _ in task.stream:
            pupil.read(reading)
        pupil.finish_hour()
        for reading, truth in task.stream:
            for sighting in pupil.spotter.spot(reading):
                samples.append(Sample(number, pupil.profile.evidence(reading, sighting.mentions), truth, reading))
    return samples


def fit(rows: list[list[float]], truths: list[bool], weights: list[float]) -> list[float]:
    model = LogisticRegression(C=3, max_iter=2000).fit(rows, truths, np.array(weights) / np.mean(weights))
    return [round(float(value), 4) for value in (*model.coef_[0], *model.intercept_)]


def fit_both(samples: list[Sample], tasks: list[Task], before: Weights) -> Weights:
    def on(width: int) -> list[float]:
        usable = [sample for sample in samples if len(sample.evidence) >= width]
        rows, truths = [sample.evidence[:width] for sample in usable], [sample.truth for sample in usable]
        return fit(rows, truths, [tasks[sample.task].weight for sample in usable]) if usable else before.grown

    return before._replace(anchor=on(len(EVIDENCE)), grown=on(len(GROWN_EVIDENCE)))


def log_odds(samples: list[Sample], weights: Weights, grown: bool = True) -> np.ndarray:
    rows = [sample.evidence if grown else sample.evidence[: len(EVIDENCE)] for sample in samples]
    return np.array([np.dot(weights.anchor if len(row) == len(EVIDENCE) else weights.grown, [*row, 1]) for row in rows])


def mean_f1(samples: list[Sample], tasks: list[Task], odds: np.ndarray, threshold: float) -> float:
    task, truth = np.array([sample.task for sample in samples]), np.array([sample.truth for sample in samples])
    chosen = odds > np.log(threshold / (1 - threshold))
    right, wanted, given = (np.bincount(task, values, len(tasks)) for values in (truth & chosen, truth, chosen))
    return float(np.average(2 * right / np.maximum(wanted + given, 1), weights=[each.weight for each in tasks]))


def cross_validated(samples: list[Sample], tasks: list[Task], weights: Weights, grown: bool = True) -> np.ndarray:
    odds = np.zeros(len(samples))
    for train, test in GroupKFold(4).split(samples, groups=[tasks[sample.task].group for sample in samples]):
        odds[test] = log_odds([samples[at] for at in test], fit_both([samples[at] for at in train], tasks, weights), grown)
    return odds


def all_tasks() -> list[Task]:
    chance = random.Random(0)
    kinds = [list(news_tasks(chance)), list(wiki_tasks(chance))[:200]]
    print(f"{len(kinds[0])} described persons from the news, {len(kinds[1])} from Wikipedia")
    return [task._replace(weight=1 / len(kind)) for kind in kinds for task in kind]  # each kind weighs the same


def main() -> None:
    tasks = all_tasks()
    blank = Weights([0.0] * (len(EVIDENCE) + 1), [0.0] * (len(GROWN_EVIDENCE) + 1), [0.0, 0.0, 0.0], np.inf, 0.5)
    samples = replay(tasks, blank)
    anchored = fit_both(samples, tasks, blank)
    anchored = anchored._replace(grown=[*anchored.anchor[:-1], 0.0, 0.0, 0.0, anchored.anchor[-1]])
    thresholds = [round(0.05 * step, 2) for step in range(2, 13)]
    odds = cross_validated(samples, tasks, anchored, grown=False)
    print(f"without growth: F1 {max(mean_f1(samples, tasks, odds, each) for each in thresholds):.3f}")
    results = []
    for confident in CONFIDENT:
        weights = anchored._replace(confident=confident)
        for _ in range(2):  # what joins the profile depends on the weights
            samples = replay(tasks, weights)
            weights = fit_both(samples, tasks, weights)
        odds = cross_validated(samples, tasks, weights)
        f1, threshold = max((mean_f1(samples, tasks, odds, each), each) for each in thresholds)
        print(f"growing from log odds {confident}: F1 {f1:.3f} at threshold {threshold}")
        results.append((f1, weights._replace(threshold=threshold)))
    best = max(results)[1]
    about = {"evidence": GROWN_EVIDENCE, "weights": best._asdict()}
    (ROOT / "retrieval/identity.json").write_text(json.dumps(about, indent=1) + "\n")


if __name__ == "__main__":
    main()
