"""`triples enrich`: pages for the values that have few persons (section 3.1 of the paper)."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ...indexer import limits, progress
from ...indexer.errors import BynameError
from ...indexer.formats.files import PathLike
from ...indexer.knowledge.value_pages import read_pages, store_pages
from ...indexer.store.collection import Collection
from ...indexer.text.tokenizer import name_key
from ...indexer.wikipedia.dumps import Dump
from ...indexer.wikipedia.wikitext import is_disambiguation, parse_article
from ...retrieval.persons import sentence_counts, single_valued
from ...retrieval.vectors import Value
from .choices import require_facts

FEW_PERSONS = 100
PAGES = 200


@dataclass
class EnrichReport:
    rare: int  # values with few persons
    enriched: int  # those of them that got pages
    pages: int


def rare_values(collection: Collection, fewer_than: int = FEW_PERSONS, relation: str | None = None) -> list[Value]:
    """The values that have fewer single-valued persons with text."""
    facts = require_facts(collection, relation)
    with_text = sentence_counts(collection)
    persons = single_valued((fact for fact in facts if fact.subject in with_text), most=fewer_than)
    values = sorted({(fact.relation, fact.value) for fact in facts})
    return [value for value in values if len(persons.get(value, ())) < fewer_than]


def enrich(
    collection: Collection,
    dump: PathLike | None = None,
    pages: PathLike | None = None,
    relation: str | None = None,
    language: str = "en",
    fewer_than: int = FEW_PERSONS,
    limit: int = PAGES,
) -> EnrichReport:
    """Store up to `limit` pages for each rare value: from a file of `pages`, a `dump`, or else Wikipedia's search."""
    if dump and pages:
        raise BynameError("Give --dump or --pages, not both.")
    with collection.writing("triples enrich"):
        rare = rare_values(collection, fewer_than, relation)
        names = list(dict.fromkeys(value for _, value in rare))
        if pages:
            found = _from_file(pages, names, limit)
        elif dump:
            found = _from_dump(Dump(dump), names, limit)
        else:
            found = _from_wikipedia(collection, language, names, limit)
        report = EnrichReport(len(rare), 0, 0)
        for name, texts in found:
            for value in (value for value in rare if value[1] == name and texts):
                store_pages(collection, *value, texts)
                report.enriched += 1
                report.pages += len(set(texts))
    return report


def _from_file(path: PathLike, names: Sequence[str], limit: int) -> Iterator[tuple[str, list[str]]]:
    texts: dict[str, list[str]] = {name.casefold(): [] for name in names}
    for value, text in read_pages(path):
        if (kept := texts.get(value.casefold())) is not None and len(kept) < limit:
            kept.append(text)
    return ((name, texts[name.casefold()]) for name in names)


def _from_dump(dump: Dump, names: Sequence[str], limit: int) -> Iterator[tuple[str, list[str]]]:
    """A page is the better for a value, the more densely it names it. The page with the value's title is the best."""
    keys = {name: name_key(name) for name in names}
    best: dict[str, list[tuple[float, str]]] = defaultdict(list)
    for page in dump:
        if page.redirect is not None or is_disambiguation(page.wikitext):
            continue
        text, title = f" {name_key(page.wikitext)} ", name_key(page.title)
        words = Counter(text.split())
        for name, key in keys.items():
            if key.partition(" ")[0] in words and (count := text.count(f" {key} ")):
                score = math.inf if key == title else count / math.sqrt(words.total())
                (heapq.heappush if len(best[name]) < limit else heapq.heappushpop)(best[name], (score, page.wikitext))
    for name, pages in best.items():
        texts = (parse_article(wikitext, dump.namespaces).text for _, wikitext in pages)
        yield name, [text[: limits.DOCUMENT_CHARS] for text in texts if text]


def _from_wikipedia(
    collection: Collection, language: str, names: Sequence[str], limit: int
) -> Iterator[tuple[str, list[str]]]:
    from ...indexer.wikipedia.live import Wikipedia

    wikipedia = Wikipedia(collection.settings.home, language)
    with progress.task("Values searched", len(names)) as advance:
        for name in names:
            yield name, [text for _, text in wikipedia.search_pages(name, limit) if text]
            advance(1)
