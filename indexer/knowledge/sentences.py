"""Loading the sentences that mention persons: from `wiki-sentences`, from a dump, or from one article."""

import re
import unicodedata
from collections.abc import Iterable, Iterator

from .. import limits, progress
from ..engine.bulk import Bulk
from ..errors import InputError
from ..formats.files import PathLike, read_lines
from ..records import LoadReport, Sentence, Skipped
from ..store.collection import Collection, key_id
from ..wikipedia.dumps import Dump, is_dump
from ..wikipedia.person_marks import mark_sentences, marked_persons
from ..wikipedia.wikitext import WikiArticle, parse_article
from .facts import count_by

_BIOGRAPHY = re.compile(
    r"\|\s*birth_?date\s*=\s*[^\s|}]|\{\{\s*(?:Bio|Persondata|Personendaten)\s*[|\n]"
    r"|\[\[\s*\w+:\s*(?:[^\]|\n]{1,30} births|Living people|Geboren \d+|Naissance en [^\]|]+|Nacidos en \d+)\s*[\]|]",
    re.I,
)
_STEP = 1000  # sentences between two reports of progress


def read_sentences(path: PathLike) -> Iterator[Sentence | Skipped]:
    """The lines of a `wiki-sentences` file."""
    for number, line in enumerate(read_lines(path), 1):
        if len(line) > limits.SENTENCE_CHARS:
            fault = InputError(str(path), f"is longer than {limits.SENTENCE_CHARS:,} characters. Split it.", number)
            yield Skipped("too long for a sentence", str(fault))
        elif text := line.strip():
            yield _sentence(text, number)


def derive_sentences(dump: Dump, known: Iterable[str] = ()) -> Iterator[Sentence | Skipped]:
    """The sentences of a dump that mention a person: one with a biography in it, or one of `known`. Two passes."""
    persons = {title: title for title in known}
    for page in dump:
        if page.redirect is None and _BIOGRAPHY.search(page.wikitext):
            persons[page.title] = page.title
        elif page.redirect in persons:
            persons.setdefault(page.title, persons[page.redirect])
    position = 0
    for page in dump:
        if page.redirect is None:
            for text in mark_sentences(page.title, parse_article(page.wikitext, dump.namespaces), persons):
                position += 1
                yield _sentence(text, position) if len(text) <= limits.SENTENCE_CHARS else Skipped("too long")
            position += _STEP  # the next article's sentences are not this one's neighbours


def _sentence(text: str, position: int) -> Sentence | Skipped:
    text = unicodedata.normalize("NFC", text).replace("\xa0", " ")
    persons = marked_persons(text)
    return Sentence(text, persons, position) if persons else Skipped("no person is marked")


def index_sentences(collection: Collection, paths: Iterable[PathLike]) -> LoadReport:
    """Load `wiki-sentences` files or MediaWiki dumps. A sentence's text is its id, so it is never stored twice."""
    report = LoadReport()
    with collection.writing(), Bulk(collection.engine) as bulk, progress.task("Sentences") as advance:
        index = collection.create("sentences")
        for path in paths:
            before = report.indexed
            try:
                for sentence in _sentences_of(collection, path):
                    if isinstance(sentence, Skipped):
                        report.skip(sentence)
                        continue
                    text, persons, position = sentence
                    bulk.index(index, key_id(text), {"text": text, "persons": persons, "position": position})
                    report.indexed += 1
                    if report.indexed % _STEP == 0:
                        advance(_STEP)
                if report.indexed == before:
                    advice = "Give lines with marks such as [Ada_Byron|she], or a dump that holds biographies."
                    raise InputError(str(path), f"has no sentence about a person. {advice}")
            except InputError as error:
                report.fault(str(error))
    collection.refresh("sentences")
    return report


def _sentences_of(collection: Collection, path: PathLike) -> Iterator[Sentence | Skipped]:
    if is_dump(path):
        return derive_sentences(Dump(path), (subject for subject, _ in count_by(collection, "facts", "subject")))
    return read_sentences(path)


def store_article(collection: Collection, title: str, article: WikiArticle) -> int:
    """Store the sentences of a person's own article, in place of those of its earlier version, and count them."""
    found = (_sentence(text, number) for number, text in enumerate(mark_sentences(title, article, {title: title})))
    sentences = {key_id(sentence.text): sentence for sentence in found if isinstance(sentence, Sentence)}
    with collection.writing():
        index = collection.create("sentences")
        with Bulk(collection.engine) as bulk:
            for id, sentence in sentences.items():
                bulk.update(index, id, sentence._asdict() | {"article": title}, upsert=True)
        outdated = {"filter": {"term": {"article": title}}, "must_not": {"ids": {"values": list(sentences)}}}
        collection.delete("sentences", {"bool": outdated})
    return len(sentences)
