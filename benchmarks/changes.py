"""How many of a month's changes of fact `updates` finds, and how many rumours it takes for facts.

`python -m benchmarks.changes` lists the errors, and the changes that the labels lack, for the tuning entities.
"""

from collections.abc import Iterator
from typing import NamedTuple

import orjson

from byname.indexer.loading.stream import index_documents
from byname.retrieval.entities.add import add_entities
from byname.scoring.updates.claims import find_updates
from byname.scoring.updates.items import HAPPENED, Change

from .data import DATA, scratch_collection
from .streams import is_set_aside, tagged_documents
from .tables import Table, mean

SINCE = "2026-05-01"


class Label(NamedTuple):
    entity: str
    description: str
    kind: str
    happened: bool  # if not, it is a trap: demanded, predicted or rumoured
    documents: list[str]

    def matches(self, change: Change) -> bool:
        """A trap is sprung by any document."""
        same = (change.entity, change.kind) == (self.entity, self.kind)
        return same and not (self.happened and set(self.documents).isdisjoint(change.documents))


def labels() -> list[Label]:
    rows = map(orjson.loads, (DATA / "tagged/wide/changes.jsonl").read_bytes().splitlines())
    return [Label(*(row[name] for name in Label._fields)) for row in rows]


def listed() -> list[Change]:
    with scratch_collection("changes") as collection:
        index_documents(collection, tagged_documents("wide"))
        for title, about in {each.entity: each.description for each in labels()}.items():
            add_entities(collection, title, about=about)
        return find_updates(collection, since=SINCE, limit=0).changes


def is_listed(label: Label, found: list[Change], as_fact: bool = True) -> bool:
    return any(label.matches(each) and (each.status == HAPPENED or not as_fact) for each in found)


def table(found: list[Change]) -> Table:
    groups = {
        "Tuning": [each for each in labels() if not is_set_aside(each.entity)],
        "Set aside": [each for each in labels() if is_set_aside(each.entity)],
        "All": labels(),
    }
    rows = []
    for name, some in groups.items():
        real, traps = [each for each in some if each.happened], [each for each in some if not each.happened]
        any_status, as_fact, sprung = (
            mean([is_listed(each, found, as_fact) for each in these], "{:.2f}")
            for these, as_fact in ((real, False), (real, True), (traps, True))
        )
        rows.append((name, str(len(real)), any_status, as_fact, str(len(traps)), sprung))
    return Table("changes", ("Entities", "Changes", "Found", "Found as `happened`", "Traps", "Called `happened`"), rows)


def changes() -> Iterator[Table]:
    yield table(listed())


if __name__ == "__main__":
    found, tuning = listed(), [each for each in labels() if not is_set_aside(each.entity)]
    print(table(found))
    for label in tuning:
        if is_listed(label, found) != label.happened:
            print("missed" if label.happened else "trapped", label.entity, label.kind, sep=" | ")
    for change in found:
        labelled = any(each.happened and each.matches(change) for each in tuning)
        if change.status == HAPPENED and not labelled and not is_set_aside(change.entity):
            print("added", change.entity, change.kind, change.value, change.date, change.text, sep=" | ")
