"""Pages of text about a value, such as a profession. They stand in for the persons that a rare value lacks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .. import limits
from ..engine.bulk import Bulk
from ..errors import InputError
from ..formats.files import PathLike
from ..formats.tables import Layout, read_table
from ..formats.wsdm import VALUE_HEADINGS
from ..store.collection import Collection, key_id
from ..text.titles import clean_title


class ValuePage(NamedTuple):
    relation: str
    value: str
    text: str


def _parse(cells: list[str]) -> tuple[str, str]:
    if len(cells) < 2 or not cells[0] or not cells[1]:
        raise ValueError("the value or the text is missing")
    if len(cells[0]) > limits.NAME_CHARS or sum(map(len, cells)) > limits.DOCUMENT_CHARS:
        raise ValueError(f"a value can have {limits.NAME_CHARS} characters, and a text {limits.DOCUMENT_CHARS:,}")
    return clean_title(cells[0]), " ".join(cells[1:])


_PAGES = Layout((VALUE_HEADINGS, ("text", "page", "paragraph", "body")), _parse, "a value and a text")


def read_pages(path: PathLike) -> Iterator[tuple[str, str]]:
    """The value and the text on each row."""
    row = None
    for row in read_table(path, _PAGES):
        yield row
    if row is None:
        raise InputError(str(path), f"has no rows. A row needs {_PAGES.expected}.")


def store_pages(collection: Collection, relation: str, value: str, texts: Sequence[str]) -> None:
    """Store a value's pages in place of its earlier ones."""
    index, describes = collection.create("values"), key_id(relation, value)
    pages = {key_id(describes, text): ValuePage(relation, value, text) for text in texts}
    with Bulk(collection.engine) as bulk:
        for id, page in pages.items():
            bulk.index(index, id, {"describes": describes, "page": page._asdict()})
    earlier = {"filter": {"term": {"describes": describes}}, "must_not": {"ids": {"values": list(pages)}}}
    collection.delete("values", {"bool": earlier})


def stored_pages(collection: Collection) -> Iterator[tuple[str, ValuePage]]:
    """Every page, with its id."""
    for hit in collection.engine.scan(collection.index("values"), {"query": {"exists": {"field": "describes"}}}, 500):
        yield hit["_id"], ValuePage(**hit["_source"]["page"])
