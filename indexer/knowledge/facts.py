"""Storing facts: from a `.kb` file, or from Wikidata for one person."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .. import progress
from ..engine.bulk import Bulk
from ..engine.client import Json
from ..errors import InputError
from ..formats.files import PathLike
from ..formats.tables import read_rows
from ..formats.wsdm import TRIPLES, cleaned, relation_name
from ..records import LoadReport, Skipped
from ..store.collection import Collection, key_id
from ..text.titles import clean_title

log = logging.getLogger("byname")


class Fact(NamedTuple):
    subject: str
    relation: str
    value: str
    names: tuple[str, ...] = ()  # other words for the value
    origin: str = ""  # "file" or "wikidata", if it is stored
    score: int | None = None
    method: str | None = None

    @property
    def id(self) -> str:
        return key_id(self.relation, self.subject, self.value.casefold())


def count_by(collection: Collection, kind: str, field: str, query: Json | None = None) -> Iterator[tuple[str, int]]:
    """Each term of a field with the number of its records, in order, however many there are."""
    return collection.engine.buckets(collection.index(kind), {"terms": {"field": field}}, query)


def find_facts(collection: Collection, **fields: str | list[str]) -> Iterator[Fact]:
    """The stored facts whose fields have the given terms: `find_facts(collection, subject="Ada Byron")`."""
    filters = [{"terms": {field: [terms] if isinstance(terms, str) else terms}} for field, terms in fields.items()]
    for hit in collection.engine.scan(collection.index("facts"), {"query": {"bool": {"filter": filters}}}, 10_000):
        record = hit["_source"]
        record["names"] = tuple(record.get("names", ()))
        yield Fact(**record)


def index_facts(collection: Collection, relation: str, path: PathLike) -> LoadReport:
    """Load a `.kb` file. A fact that is already stored keeps its score."""
    relation, report = relation_name(relation), LoadReport()
    with collection.writing(), Bulk(collection.engine) as bulk, progress.task("Facts") as advance:
        index = collection.create("facts")
        collection.refresh("facts")
        from_wikidata: dict[str, list[Fact]] = defaultdict(list)
        for fact in find_facts(collection, relation=relation, origin="wikidata"):
            from_wikidata[fact.subject].append(fact)
        seen, subjects, values = set[str](), set[str](), set[str]()
        try:
            for row in read_rows(path, TRIPLES):
                if row.record is None:
                    report.skip(Skipped("not a fact", str(InputError(str(path), row.fault, row.line))))
                    continue
                subject, value, _ = cleaned(row.record)
                id = Fact(subject, relation, value).id
                if id in seen:
                    report.skip(Skipped("repeated"))
                    continue
                seen.add(id)
                subjects.add(subject)
                values.add(value)
                fields: Json = {"subject": subject, "relation": relation, "value": value, "origin": "file"}
                if twin := _twin(value, from_wikidata.get(subject, [])):
                    from_wikidata[subject].remove(twin)
                    fields["names"] = list(dict.fromkeys([twin.value, *twin.names]))
                    if twin.id not in seen:
                        bulk.delete(index, twin.id)
                bulk.update(index, id, fields, upsert=True)
                report.indexed += 1
                advance(1)
            if not report.indexed and not report.skipped:
                raise InputError(str(path), f"has no rows. A row needs {TRIPLES.expected}.")
        except InputError as error:
            report.fault(str(error))
    if len(values) > max(5 * len(subjects), 50):
        log.warning("%s has far more values than names. If the names come second, add a header: value, name.", path)
    collection.refresh("facts")
    return report


def _twin(value: str, facts: list[Fact]) -> Fact | None:
    """The fact from Wikidata that says the same, by its label or else by one of its other names."""
    by_label = (fact for fact in facts if _spelling([fact.value], [value]))
    by_alias = (fact for fact in facts if _spelling(fact.names, [value]))
    return next(by_label, None) or next(by_alias, None)


def _spelling(names: Iterable[str], values: Iterable[str]) -> str | None:
    """The value that the first fitting name spells, in any letter case."""
    folded = {value.casefold(): value for value in values}
    return next((folded[name.casefold()] for name in names if name.casefold() in folded), None)


def store_facts(collection: Collection, subject: str, relation: str, values: dict[str, list[str]]) -> None:
    """Store Wikidata's values for one person, each with its other names, in place of its earlier ones.

    Where a loaded `.kb` file has a value under its label or one of those names, the file's spelling is used.
    """
    subject, relation = clean_title(subject), relation_name(relation)
    with collection.writing():
        index = collection.create("facts")
        collection.refresh("facts")
        stored = list(find_facts(collection, subject=subject, relation=relation))
        own = [fact.value for fact in stored if fact.origin == "file"]
        from_files = {"bool": {"filter": [{"term": {"relation": relation}}, {"term": {"origin": "file"}}]}}
        loaded = [value for value, _ in count_by(collection, "facts", "value", from_files)]
        names: dict[str, list[str]] = defaultdict(list)
        for label, others in values.items():
            if label := clean_title(label):
                value = _spelling([label], loaded) or _spelling(others, own) or _spelling(others, loaded) or label
                names[value] += [label, *others]
        with Bulk(collection.engine) as bulk:
            kept = set()
            for value, others in names.items():
                kept.add(id := Fact(subject, relation, value).id)
                fields: Json = {"subject": subject, "relation": relation, "value": value}
                fields["names"] = [name for name in dict.fromkeys(others) if name != value]
                bulk.update(index, id, fields | {"origin": "file" if value in own else "wikidata"}, upsert=True)
            for fact in stored:
                if fact.origin == "wikidata" and fact.id not in kept:
                    bulk.delete(index, fact.id)
        collection.refresh("facts")
