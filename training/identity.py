"""Rebuild `retrieval/identity/identity.json`, the one model that weighs a mention.

Three kinds of example teach three kinds of cue:

- In Wikinews and GUM, every entity that any article names is tracked in all of them. That gives each form's odds.
- Wikipedia's paragraphs are labelled by their links. They teach only the words beside a mention, since an encyclopedia
  introduces its names otherwise than news does.
- Made-up namesakes are texts about two entities that were given one name. They are as often right as wrong, so what a
  text shares with a description is learned as a ratio of likelihoods.
"""

import json
import logging
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from benchmarks.data import DATA, ROOT, wiki_sentences
from byname.indexer.formats.times import HOUR
from byname.indexer.records import GARBAGE, PERSON, Document, Entity, Topic
from byname.indexer.text.splitter import sentences
from byname.indexer.wikipedia.person_marks import MARK, unmarked
from byname.indexer.wikipedia.wikitext import WikiLink, tidy
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity import bearer
from byname.retrieval.identity.cues import NOTES, Cues
from byname.retrieval.identity.linker import Linker
from byname.retrieval.identity.linking import Sighting
from byname.retrieval.identity.profile import Profile, context_of
from byname.retrieval.identity.samples import Sample
from byname.retrieval.mentions.matcher import find_mentions
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import CONTESTED, UNPROVED, USUAL, Target
from byname.retrieval.mentions.vocabulary import ordinary_words

from .corpora import gum, wikinews, wikipedia

GIVEN, SURNAME = "Alun", "Marlow"
SHRINKAGE = 0.3  # of each weight towards nothing
MISS = 3.0  # how many false alarms a miss counts as
SUPPORTING = ("own title", "own field", "called so", "quoted", "rest of the name", "shares", USUAL)

Labels = dict[str, bool | None]  # by title; None where it is not known whether the text names the entity


class Example(NamedTuple):
    cues: Cues
    right: bool
    entity: str


def own_sentences() -> dict[str, list[str]]:
    """The marked sentences of each person's own article."""
    own = defaultdict(list)
    for article, sentence in wiki_sentences():
        if f"[{article.replace(' ', '_')}|" in sentence:
            own[article].append(sentence)
    return own


def entities_of(titles: Iterable[str]) -> list[Entity]:
    """Those that are named things. Their kinds are guessed, as a user's are, unless they are listed persons."""
    persons = {line.split("\t")[0] for line in (DATA / "triples/persons").read_text().splitlines()}

    def is_named(title: str) -> bool:
        words = re.sub(r" \(.*", "", title).split()
        plain = words[0].lower() in ordinary_words() and not any(word[0].isupper() for word in words[1:])
        return title[0].isupper() and not plain and not title.startswith("List of")

    def made(title: str) -> Entity:
        opening = wikipedia()[title].text[:400] if title in wikipedia() else ""
        entity = describe(Topic(title, title, None), opening, kind=PERSON if title in persons else "")
        entity.profile, entity.cited = "", []  # the context is learned from the made-up namesakes
        return entity

    return [made(title) for title in sorted(set(titles)) if is_named(title)]


def news_texts(chance: random.Random) -> list[tuple[Document, Labels]]:
    """Each article, its headline, and some of its sentences as teasers."""
    texts = []
    for document, ratings in sorted([*wikinews(), *gum()], key=lambda each: each.document.time):
        labels: Labels = {title: rating != GARBAGE for title, rating in ratings.items()}
        split = list(sentences(document.body))
        cuts = [document, document._replace(body="")]
        cuts += (document._replace(title="", body=each) for each in chance.sample(split, min(len(split), 6)))
        for cut in cuts:
            texts.append((cut._replace(id=str(len(texts)), time=HOUR * len(texts)), labels))
    return texts


def paragraphs() -> Iterator[tuple[str, str, list[WikiLink]]]:
    """Each paragraph of Wikipedia, after its page's title, and with its links."""
    for title, article in wikipedia().items():
        text, links = "", []
        for piece in [*article.pieces, "\n\n"]:
            if isinstance(piece, str):
                *ends, rest = re.split(r"\n\s*\n", piece)
                for end in ends:
                    if links and len(text + end) > 150:
                        yield title, tidy(text + end), links
                    text, links = "", []
                text += rest
            else:
                text, links = text + piece.label, [*links, piece]


def wiki_texts() -> list[tuple[Document, Labels]]:
    linked = {title: dict.fromkeys(link.target for link in page.links) for title, page in wikipedia().items()}
    return [
        (Document("", 0, "", text), linked[title] | dict.fromkeys([title, *(link.target for link in links)], True))
        for title, text, links in paragraphs()
    ]


def examples_in(linker: Linker, texts: list[tuple[Document, Labels]], learning: bool = False) -> Iterator[Example]:
    """One for each form that would be weighed. With `learning`, the forms get their standings as the texts go by."""
    samples: dict[tuple[Target, int], Sample] = {}
    for document, labels in texts:
        parsed = ParsedDocument(document)
        for target, usages in linker.spotter.spot(parsed).items():
            title, sighting = target.entity.title, Sighting(linker.bearers[target], usages, parsed)
            claimants = sighting.claimants(hindsight=False)[0]
            for claimant in [each for each in claimants if each.full][:1] or claimants[:1]:
                right, form = labels.get(title, False), target.forms[claimant.place]
                # The labels are not complete, so a title that lacks one proves nothing, unless the text says otherwise.
                unlinked = claimant.full and title not in labels and not sighting.bearer.shared
                if unlinked and (" " in form.name or claimant.weighed.use.alone):
                    continue
                if right is not None:
                    sample = samples.get((target, claimant.place))
                    standing = sample.findings[-1].kind if sample and sample.findings else UNPROVED
                    place = 0 if claimant.full and form.weak else claimant.place
                    cues = sighting.bearer.name_cues(place, UNPROVED, parsed)
                    cues |= dict.fromkeys(claimant.weighed.beside, 1.0)
                    if standing != UNPROVED and not (claimant.full and target.entity.person):
                        cues[standing] = 1.0
                    yield Example(cues, right, title)
            for place in usages if learning else ():
                if observed := sighting.observe(place):
                    samples.setdefault((target, place), Sample("")).add(observed)


def context_examples(entity: Entity, name: str, texts: Iterable[tuple[str, bool]]) -> Iterator[Example]:
    profile = Profile(entity)
    for text, right in texts:
        parsed = ParsedDocument(Document("", 0, "", text))
        if mentions := find_mentions([name], parsed.text):
            yield Example(profile.cues(parsed, context_of(parsed, mentions)), right, entity.title + entity.profile[:99])


def person_namesakes(chance: random.Random) -> Iterator[Example]:
    """Persons of one surname. Each is described by the start of their article, and named in other articles."""
    own, elsewhere = own_sentences(), defaultdict(lambda: defaultdict(list))
    for article, sentence in wiki_sentences():
        for person in sorted({mark[0].replace("_", " ") for mark in MARK.findall(sentence)} - {article}):
            elsewhere[person][article].append(sentence)

    def renamed(person: str, marked: list[str]) -> str:
        def name(mark: re.Match[str]) -> str:
            if mark[1].replace("_", " ") != person or mark[2].lower() in ("he", "his", "him", "she", "her"):
                return mark[2]
            return f"{GIVEN} {SURNAME}" if " " in mark[2] else SURNAME

        return unmarked(MARK.sub(name, " ".join(marked)))

    def texts(person: str) -> list[str]:
        """Mentions amid more of their article, and passages of the person's own that no description takes."""
        found, later = [], own.get(person, [])[30:90]
        for article, marked in list(elsewhere[person].items())[:6]:
            start = chance.randrange(len(around := own.get(article, [])) or 1)
            found.append([*marked[:4], *around[start : start + chance.choice((0, 0, 8, 25))]])
        found += (later[start : start + 20] for start in range(0, len(later), 20))
        return [renamed(person, list(dict.fromkeys(marked))) for marked in found]

    named = sorted(person for person in elsewhere if len(elsewhere[person]) >= 3)
    for person in chance.sample([each for each in named if len(own.get(each, ())) >= 5], 800):
        about = renamed(person, own[person][: chance.choice((1, 2, 3, 10, 30))])
        entity = describe(Topic(f"{GIVEN} {SURNAME} (1)", "", None), about, kind=PERSON)
        right = texts(person)
        wrong = [chance.choice(texts(other)) for other in chance.sample(named, len(right)) if other != person]
        yield from context_examples(
            entity, SURNAME, [*((each, True) for each in right), *((each, False) for each in wrong)]
        )


def other_namesakes(chance: random.Random) -> Iterator[Example]:
    """Entities with a page, in the texts that link to them, and in place of another entity in other texts."""
    naming = defaultdict(list)
    for page, text, links in paragraphs():
        for link in links:
            if link.target != page and link.label[:1].isupper():
                naming[link.target].append((text, link.label))
    for document, ratings in wikinews():
        for title in (title for title in ratings if ratings[title] != GARBAGE and title in document.body):
            naming[title] += [(f"{document.title}\n\n{document.body}", title)] * 2

    def text(title: str) -> str:
        whole, label = chance.choice(naming[title])
        cut = next((each for each in sentences(whole) if label in each), whole) if chance.random() < 0.3 else whole
        return cut.replace(label, SURNAME)

    others = sorted(title for title in naming if len(naming[title]) >= 3)
    for title in (title for title in others if title in wikipedia()):
        for length in (200, 400, 20_000):
            about = wikipedia()[title].text[:length].replace(re.sub(r" \(.*", "", title), SURNAME)
            if not (entity := describe(Topic(f"{SURNAME} (1)", "", None), about)).person:
                count = min(len(naming[title]), 10)
                pairs = [(text(title), True) for _ in range(count)]
                pairs += [(text(other), False) for other in chance.sample(others, count) if other != title]
                yield from context_examples(entity, SURNAME, pairs)


def fit(parts: list[tuple[list[Example], float]], fixed: Cues) -> Cues:
    """Each part comes with the weight of its right examples. The cues of `fixed` keep their weights."""
    every = [each for examples, _ in parts for each in examples]
    weights = []
    for examples, right in parts:
        counts = Counter(each.entity for each in examples)  # no entity must drown the rest
        weights += (min(counts[each.entity] / 10, 1e9) ** -0.5 if counts[each.entity] > 10 else 1 for each in examples)
        weights[-len(examples) :] = np.multiply(
            weights[-len(examples) :], [right if each.right else 1 for each in examples]
        )
    vectorizer = DictVectorizer()
    rows, truths = vectorizer.fit_transform([each.cues for each in every]), np.array([each.right for each in every])
    names = vectorizer.feature_names_

    def loss(given: np.ndarray) -> tuple[float, np.ndarray]:
        odds = rows @ given
        total = np.dot(weights, np.logaddexp(0, odds) - truths * odds) + SHRINKAGE * given @ given
        return total, rows.T @ (weights * (expit(odds) - truths)) + 2 * SHRINKAGE * given

    def bounds(cue: str) -> tuple[float | None, float | None]:
        if cue in fixed:
            return fixed[cue], fixed[cue]
        return 0 if cue.startswith(SUPPORTING) else None, 0 if cue in NOTES or cue == CONTESTED else None

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=list(map(bounds, names)))
    return fixed | {name: round(weight, 3) for name, weight in zip(names, found.x.tolist(), strict=True)}


def apart(examples: Iterable[Example]) -> list[Example]:
    """With cues of their own for the forms, so that they teach only the words beside a mention."""
    own = ("form", "unintroduced")
    return [
        each._replace(cues={f"wiki {cue}" if cue.startswith(own) else cue: value for cue, value in each.cues.items()})
        for each in examples
    ]


def use(weights: Cues) -> None:
    kept = {cue: weight for cue, weight in sorted(weights.items()) if weight and not cue.startswith("wiki")}
    (ROOT / "retrieval/identity/identity.json").write_text(json.dumps(kept, indent=1) + "\n")
    bearer.model.cache_clear()


def main() -> None:
    logging.disable(logging.WARNING)
    chance = random.Random(0)
    context = fit([([*person_namesakes(chance), *other_namesakes(chance)], 1.0)], {})
    news, wiki = news_texts(chance), wiki_texts()
    linked = Counter(title for _, labels in wiki for title, right in labels.items() if right)
    titles = {title for _, labels in news for title in labels}, [title for title in linked if linked[title] >= 3]
    in_news, in_wiki = (Linker(None, list(map(Target, entities_of(some)))) for some in titles)
    use(weights := context)
    for _ in range(2):  # which use of a form is the best depends on the weights
        parts = [(list(examples_in(in_news, news)), MISS), (apart(examples_in(in_wiki, wiki)), MISS)]
        use(weights := fit(parts, context))
    # The standings rest on the rest of the model, so they are fitted last.
    use(fit([(list(examples_in(in_news, news, learning=True)), MISS)], weights))
    print(f"{len(parts[0][0]):,} mentions in news, and {len(parts[1][0]):,} in Wikipedia")


if __name__ == "__main__":
    main()
