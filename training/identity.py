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
from byname.indexer.records import GARBAGE, PERSON, Document, Entity, Topic
from byname.indexer.text.splitter import sentences
from byname.indexer.text.tokenizer import name_key
from byname.indexer.wikipedia.person_marks import MARK, unmarked
from byname.indexer.wikipedia.wikitext import WikiLink, tidy
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity import bearer
from byname.retrieval.identity.cues import NOTES, Cues, use_cues
from byname.retrieval.identity.linker import Linker
from byname.retrieval.identity.linking import Sighting
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import CONTESTED, UNPROVED, USUAL, Target
from byname.retrieval.mentions.vocabulary import NOUN_CLASS, known_names, ordinary_words

from .corpora import gum, wikinews, wikipedia

GIVEN, SURNAME = "Alun", "Marlow"
SHRINKAGE = 0.3  # of each weight towards nothing
PROMINENT, SELDOM = 8, 0.25  # with so many right examples an entity counts fully, and with none still so much
OPENING = "capital of the sentence", "opens a compound", "ordinary elsewhere"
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


def listed_persons() -> set[str]:
    return {line.split("\t")[0] for line in (DATA / "triples/persons").read_text().splitlines()}


def entities_of(titles: Iterable[str]) -> list[Entity]:
    """Those that are named things. Their kinds are guessed, as a user's are, unless they are listed persons."""
    persons, named = listed_persons(), {title for _, ratings in (*wikinews(), *gum()) for title in ratings}

    def is_named(title: str) -> bool:
        words = re.sub(r" \(.*", "", title).split()
        if ", " in title and name_key(title.partition(", ")[0]) in known_names() and title in named:
            return False  # such as "Chicago, Illinois", which only redirects to the city that everybody knows
        if len(words) == 1:
            return title[0].isupper() and words[0].lower() not in ordinary_words()
        topic = words[-1].islower() and NOUN_CLASS.get(words[-1]) != "team"  # such as "French cuisine"
        return title[0].isupper() and not topic and not title.startswith("List of")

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
        texts += ((cut, labels) for cut in cuts)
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


def wiki_examples() -> Iterator[Example]:
    """Each form that stands in a link's text, and whether the link leads to the form's entity."""
    linked = Counter(link.target for article in wikipedia().values() for link in article.links)
    linker = Linker(None, list(map(Target, entities_of(title for title in linked if linked[title] >= 3))))
    for _, text, links in paragraphs():
        parsed, at, targets = ParsedDocument(Document("", 0, "", text)), 0, {}
        for link in links:
            if (start := parsed.text.find(link.label, at)) >= 0:
                at = start + len(link.label)
                targets |= dict.fromkeys(range(start, at), link.target)
        for target, usages in linker.spotter.spot(parsed).items():
            if not any(use.mention.start in targets for usage in usages.values() for use in usage.uses):
                continue
            sighting, title = Sighting(linker.bearers[target], usages, parsed), target.entity.title
            for place in {*sighting.full, *sighting.short}:
                form = target.forms[place]
                for use in sighting.full.get(place, []) * (not form.weak) or sighting.open_uses(place, UNPROVED):
                    # A link to the form itself may lead to the entity by a redirect.
                    meant = targets.get(use.mention.start)
                    if meant == title or (meant and (meant != form.name or name_key(meant) in known_names())):
                        cues = {
                            f"wiki {cue}" if cue.startswith("form") else cue: value
                            for cue, value in sighting.bearer.form_cues(place).items()
                        }
                        beside = use_cues(target, use, sighting.usages[place], parsed)
                        yield Example(cues | dict.fromkeys(beside, 1.0), meant == title, title)


def examples_in(linker: Linker, texts: list[tuple[Document, Labels]], standings: bool = False) -> Iterator[Example]:
    """One for each form that would be weighed. With `standings`, each has the one that its earlier labels give it."""
    earlier: dict[tuple[str, int], list[tuple[str, bool]]] = defaultdict(list)
    for document, labels in texts:
        parsed = ParsedDocument(document)
        for target, usages in linker.spotter.spot(parsed).items():
            title, sighting = target.entity.title, Sighting(linker.bearers[target], usages, parsed)
            claimants, right = sighting.claimants(hindsight=False)[0], labels.get(title, False)
            for claimant in [each for each in claimants if each.full][:1] or claimants[:1]:
                form, shared = target.forms[claimant.place], sighting.bearer.shared
                # The labels are not complete, so a title that lacks one proves nothing, unless the text says otherwise.
                unlinked = claimant.full and title not in labels and not shared
                if right is None or (unlinked and (" " in form.name or claimant.weighed.use.alone)):
                    continue
                place, standing = 0 if claimant.full and form.weak else claimant.place, UNPROVED
                before = [label for id, label in earlier[title, place] if id != document.id]
                if standings and len(before) >= 3 and (form.weak or shared):
                    standing = USUAL if np.mean(before) > 0.8 else CONTESTED if np.mean(before) < 0.2 else UNPROVED
                earlier[title, place] = [*earlier[title, place][-20:], (document.id, right)]
                cues = sighting.bearer.name_cues(place, standing, parsed)
                yield Example(cues | dict.fromkeys(claimant.weighed.beside, 1.0), right, title)


def context_examples(entity: Entity, texts: Iterable[tuple[str, bool]]) -> Iterator[Example]:
    linker = Linker(None, [Target(entity)])
    for text, right in texts:
        parsed = ParsedDocument(Document("", 0, "", text))
        for target, usages in linker.spotter.spot(parsed).items():
            claimants, mentions = Sighting(own := linker.bearers[target], usages, parsed).claimants(hindsight=False)
            if claimants:
                cues = own.context_cues(mentions, parsed) | dict.fromkeys(claimants[0].weighed.beside, 1.0)
                yield Example(cues, right, entity.profile[:99])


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
        yield from context_examples(entity, [*((each, True) for each in right), *((each, False) for each in wrong)])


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
                yield from context_examples(entity, pairs)


def news_namesakes(chance: random.Random) -> Iterator[Example]:
    """Entities of several articles. Each is described by one of those, and given other entities' articles too."""
    naming = defaultdict(list)
    for document, ratings in wikinews():
        for title in ratings:
            if ratings[title] != GARBAGE and title in document.body:
                naming[title].append((ratings[title], f"{document.title}\n\n{document.body}"))
    persons = [entity.title for entity in entities_of(naming) if entity.person]

    def renamed(title: str, text: str) -> str:
        return text.replace(title, f"{GIVEN} {SURNAME}").replace(title.split()[-1], SURNAME)

    for title in (title for title in persons if len(naming[title]) > 1):
        for _, about in sorted(naming[title], reverse=True)[:4]:
            entity = describe(Topic(f"{GIVEN} {SURNAME} (1)", "", None), renamed(title, about), kind=PERSON)
            right = [(renamed(title, text), True) for _, text in naming[title] if text != about][:8]
            others = ((other, chance.choice(naming[other])[1]) for other in chance.sample(persons, len(right)))
            wrong = [(renamed(other, text), False) for other, text in others if title not in text]
            yield from context_examples(entity, right + wrong)


def fit(parts: list[list[Example]], fixed: Cues) -> Cues:
    """The cues of `fixed` keep their weights."""
    every = [each for examples in parts for each in examples]
    weights = []
    for examples in parts:
        counts = Counter((each.entity, each.right) for each in examples)
        for each in examples:
            # Users follow entities that are in the news, so one that is seldom named counts less. None drowns the rest.
            prominence = min(max(counts[each.entity, True] / PROMINENT, SELDOM), 1)
            crowd = max(counts[each.entity, each.right] / 10, 1) ** 0.5
            weights.append(prominence / crowd)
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
        return 0 if cue.startswith(SUPPORTING) else None, 0 if cue in NOTES or cue.startswith(CONTESTED) else None

    found = minimize(loss, np.zeros(len(names)), jac=True, method="L-BFGS-B", bounds=list(map(bounds, names)))
    return fixed | {name: round(weight, 3) for name, weight in zip(names, found.x.tolist(), strict=True)}


def use(weights: Cues) -> None:
    kept = {cue: weight for cue, weight in sorted(weights.items()) if weight and not cue.startswith("wiki")}
    (ROOT / "retrieval/identity/identity.json").write_text(json.dumps(kept, indent=1) + "\n")
    bearer.model.cache_clear()


def fit_all(namesakes: list[Example], wiki: list[Example], news: list[Example], with_standings: list[Example]) -> Cues:
    # A label of the news says that a text names an entity, but not where. So only links can judge a shape or a place.
    # But "the Keldria Museum" is news of Keldria though no link to it, and only news opens its headlines with names.
    weights = fit([namesakes, wiki], {})
    fixed = {cue: weight for cue, weight in weights.items() if not cue.startswith(("before", *OPENING))}
    wiki = [each for each in wiki if OPENING[0] not in each.cues]
    # The standings rest on the rest of the model, so they are fitted last.
    return fit([with_standings], fit([namesakes, wiki, news], fixed))


def all_examples() -> tuple[list[Example], ...]:
    chance = random.Random(0)
    namesakes = [*person_namesakes(chance), *other_namesakes(chance), *news_namesakes(chance)]
    news = news_texts(chance)
    # Users also follow entities that are seldom in the news, whose names are then mostly other bearers'.
    linked = sorted({link.target for article in wikipedia().values() for link in article.links})
    titles = [
        *(title for _, labels in news for title in labels),
        *(title for title in linked if re.search(r"\)$|, ", title)),
    ]
    linker = Linker(None, list(map(Target, entities_of([*titles, *chance.sample(sorted(listed_persons()), 5000)]))))
    return namesakes, list(wiki_examples()), list(examples_in(linker, news)), list(examples_in(linker, news, True))


def main() -> None:
    logging.disable(logging.WARNING)
    use({})
    for _ in range(2):  # which use of a form is the best depends on the weights
        use(fit_all(*(parts := all_examples())))
    print(
        ", ".join(
            f"{len(part):,} {name}" for part, name in zip(parts, ("namesakes", "links", "mentions"), strict=False)
        )
    )


if __name__ == "__main__":
    main()
