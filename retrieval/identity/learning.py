"""Keeping the entities' samples up to date as the stream grows.

Only what each document shows is stored, so a new document costs no reading of the old ones. Scoring that reads the
same documents anyway hands in what they show, and then they are read only once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from itertools import dropwhile, islice
from typing import NamedTuple

from ...indexer import progress
from ...indexer.engine.client import Json
from ...indexer.errors import EngineError
from ...indexer.formats.times import HOUR
from ...indexer.loading.loads import Position, current_position
from ...indexer.records import GARBAGE, Entity
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import Progress
from ..candidates import Candidate, during, scan_names, scan_queries
from ..documents import document_versions, revised_ids
from ..entities.store import namesake_key, tracked_entities
from ..mentions.spotter import Spotter
from ..mentions.target import Finding, Target
from .asking import form_queries
from .corrections import read_corrections
from .linker import Knowledge, Linked, Linker, Request, linked
from .samples import Observed, Sample, findings

VERSION = "4"  # of what is observed, and of the model; another one has every sample taken again
FIRST_REVIEW = 2000  # documents, after which the engine is asked again for fewer forms; then twice as many
_EVERYONE = ""  # the note of how far the samples of all entities are up to date


class SampleNote(NamedTuple):
    position: Position
    signature: str
    forms: dict[str, list[Observed]]
    apart: bool = False  # whether it was stored without the samples of the other entities


SAMPLES = Progress("sample", SampleNote)


class Learning:
    """A linker for some entities, with their samples. With `everyone`, they are all that the collection tracks."""

    def __init__(self, collection: Collection, entities: Sequence[Entity], everyone: bool = False) -> None:
        self.collection, self.everyone, self._now = collection, everyone, current_position(collection)
        titles = [entity.title for entity in entities]
        others = [] if everyone else tracked_entities(collection, map(namesake_key, entities), titles, profiles=False)
        self.linker = Linker(collection, list(map(Target, entities)), list(map(Target, others)))
        self._targets = dict(zip(titles, self.linker.targets, strict=True))
        self._rated = _rated(collection, None if everyone else titles)
        self._samples: dict[Target, dict[str, Sample]] = {target: {} for target in self.linker.targets}
        self.behind: dict[Target, Position | None] = {}  # where each sample has stopped; None for before the start
        self._unsaved: set[Target] = set()
        self.changes = 0  # of standings
        self.changed: dict[str, int] = {}  # for each form, the number of its last change
        self.touched: dict[str, Knowledge] = {}  # by title, all that has been learned since it was last cleared
        self._open(SAMPLES.read(collection, [_EVERYONE, *titles]))
        self.look_back()

    def _open(self, notes: dict[str, SampleNote]) -> None:
        self._common = notes[_EVERYONE].position if _EVERYONE in notes else Position()
        revised: dict[Position, set[str]] = {}
        for title, target in self._targets.items():
            note = notes.get(title)
            if not note or note.signature != self._signature(target):
                self.behind[target] = None
                continue
            # A sample that was stored on its own may have overwritten a later one, so it speaks only for itself.
            position = note.position if note.apart else max(note.position, self._common)
            if not position.covers(self._now):
                if position not in revised:
                    self.collection.refresh("stream")
                    revised[position] = set(revised_ids(self.collection, position))
                # A revised document may have left the sample, and only the stream knows which takes its place.
                if revised[position] and any(
                    each.id in revised[position] for own in note.forms.values() for each in own
                ):
                    self.behind[target] = None
                    continue
                self.behind[target] = position
            if note.apart and self.everyone:
                self._unsaved.add(target)
            self._samples[target] = {
                name: self._new_sample(target, name, observed) for name, observed in note.forms.items()
            }

    def _signature(self, target: Target) -> str:
        return key_id(VERSION, self.linker.signature(target))

    def _new_sample(self, target: Target, name: str, observed: Iterable[Observed] = ()) -> Sample:
        place = [form.name for form in target.forms].index(name)
        return self.linker.bearers[target].new_sample(place, observed)

    def sample(self, target: Target, name: str) -> Sample | None:
        return self._samples[target].get(name)

    def note(self, observed: Iterable[tuple[str, str, Observed]]) -> None:
        """Take what a document shows. A new standing counts at once, from its hour on."""
        for title, name, each in observed:
            target = self._targets[title]
            samples = self._samples[target]
            sample = samples.get(name) or samples.setdefault(name, self._new_sample(target, name))
            standings, full = sample.findings.copy(), sample.ends.copy()
            sample.add(each)
            self._unsaved.add(target)
            if sample.findings != standings:
                self.changes += 1
                self.changed[f"{title}|{name}"] = self.changes
            if sample.findings != standings or sample.ends != full:
                self._conclude(target)
                self.touched[title] = Knowledge(target.findings, target.sampled)

    def is_outdated(self, read: Linked, changes: int) -> bool:
        """Whether a document that was linked after so many changes would now be linked differently."""
        return any(self.changed.get(name, 0) > changes for name in read.weighed)

    def _conclude(self, target: Target) -> None:
        samples, shared = self._samples[target], self.linker.bearers[target].shared
        target.learn(findings(target, samples, self._rated.get(target.entity.title, ()), shared))
        target.sampled = {(name, year): end for name, each in samples.items() for year, end in each.ends.items()}

    def look_back(self, targets: Iterable[Target] | None = None) -> None:
        """Let all that is known by now count for earlier documents: usual forms, new acronyms, and examples."""
        grown = False
        for target in self.linker.targets if targets is None else targets:
            if self._samples[target] or target.entity.title in self._rated:
                forms = target.forms
                self._conclude(target)
                if target.findings != target.past:
                    self.linker.bearers[target].examples = None
                target.look_back(target.findings)
                target.seen = frozenset(self._samples[target])
                grown = grown or forms != target.forms
        if grown:
            self.linker.spotter = Spotter(self.linker.targets)

    def catch_up(self, targets: Iterable[Target] | None = None) -> None:
        """Read the documents that the samples lack."""
        lacking = {each for each in (self.linker.targets if targets is None else targets) if each in self.behind}
        self._read(lacking, full_names=False)
        self.finish(lacking)

    def join(self, targets: Sequence[Target], later: Position | None) -> set[Target]:
        """Those that can learn from a reading of all documents, or of those loaded `later`. The rest catch up now."""

        def can_join(target: Target) -> bool:
            position = self.behind[target]
            if any(each.kind == "garbage" for each in self._rated.get(target.entity.title, ())):
                return False  # its documents are compared with earlier ones, which must be known first
            return later is None or (
                position is not None and position.last >= later.last and {*position.open} <= {*later.open}
            )

        joining = {target for target in targets if target in self.behind and can_join(target)}
        self.catch_up(set(targets) - joining)
        compared = {each for each in joining if each.entity.person and self.linker.bearers[each].shared}
        self._read(compared, full_names=True)
        self.look_back(compared)
        return joining

    def _read(self, targets: Set[Target], full_names: bool) -> None:
        groups: dict[bool, set[Target]] = defaultdict(set)
        for target in targets:
            groups[self.behind[target] is None].add(target)
        with progress.task("Learning names") as advance:
            for group in groups.values():
                positions = [position for target in group if (position := self.behind[target])]
                opened = tuple({load for position in positions for load in position.open})
                filters = [Position(min(positions).last, opened).later()] if positions else []
                if full_names:
                    names = (name for target in group for name in target.full_names)
                    candidates = scan_names(self.collection, names, filters)
                else:
                    candidates = self.candidates((), group, filters)
                for _, _, read in linked(self.linker, candidates, request=Request(frozenset(), group, aside=False)):
                    self.note(read.observed)
                    advance(1)

    def candidates(self, wanted: Sequence[Target], learning: Set[Target], filters: list[Json]) -> Iterator[Candidate]:
        """In order of time, the documents that may name a `wanted` target, or teach one that is `learning`."""
        if not learning:
            yield from scan_queries(self.collection, form_queries(wanted), filters)
            return
        self.collection.refresh("stream")
        for since, until in _years(self.collection, filters):
            reached, most = (since, ""), FIRST_REVIEW
            while True:  # as the samples fill, fewer forms are asked for
                queries = form_queries(wanted, learning, reached[0])
                found = scan_queries(self.collection, queries, [*filters, *during(reached[0], until)])
                count = 0
                for candidate in islice(dropwhile(lambda each, last=reached: _place(each) <= last, found), most):
                    yield candidate
                    count, reached = count + 1, _place(candidate)
                if count < most:
                    break
                most *= 4

    def finish(self, targets: Set[Target]) -> None:
        """Note that these targets have seen all their documents, and store their samples."""
        for target in targets:
            if self.behind.pop(target) is None or not self.everyone:
                self._unsaved.add(target)
        self.look_back(targets)
        done = self._unsaved - self.behind.keys()
        self._unsaved -= done
        notes: dict[str, SampleNote | None] = {}
        for target in done:
            forms = {name: sample.observed for name, sample in self._samples[target].items()}
            notes[target.entity.title] = SampleNote(self._now, self._signature(target), forms, not self.everyone)
        with suppress(EngineError):  # a reader without the right to write gets the same answer, only slower
            SAMPLES.write(self.collection, notes)
            if self.everyone and not self.behind and self._common != self._now:
                self._common = self._now
                SAMPLES.write(self.collection, {_EVERYONE: SampleNote(self._now, "", {})})


def open_linker(collection: Collection, entities: Sequence[Entity], everyone: bool = False) -> Linker:
    """A linker with all that the stream has taught."""
    learning = Learning(collection, entities, everyone)
    learning.catch_up()
    return learning.linker


def _place(candidate: Candidate) -> tuple[int, str]:
    return candidate.document.time, candidate.document.id


def _years(collection: Collection, filters: list[Json]) -> list[tuple[int, int]]:
    """The time of the first document in each year, and the second after its last."""
    years = {"date_histogram": {"field": "@timestamp", "calendar_interval": "year", "min_doc_count": 1}}
    span = {"aggs": {end: {end: {"field": "@timestamp"}} for end in ("min", "max")}}
    body = {"size": 0, "query": {"bool": {"filter": filters}}, "aggs": {"years": years | span}}
    found = collection.engine.search(collection.index("stream"), body).get("aggregations", {})
    buckets = found.get("years", {}).get("buckets", [])
    return [(int(each["min"]["value"]) // 1000, int(each["max"]["value"]) // 1000 + 1) for each in buckets]


def _rated(collection: Collection, titles: list[str] | None) -> dict[str, list[Finding]]:
    """Each entity's rated documents. Any rating but garbage confirms that the document names the entity."""
    corrections, rated = read_corrections(collection, titles), defaultdict(list)
    versions = document_versions(collection, {each.id for each in corrections})
    for each in corrections:
        if each.id in versions:
            time, load = versions[each.id]
            kind = "garbage" if each.rating == GARBAGE else "confirmed"
            rated[each.entity].append(Finding(kind, f"{load} {each.id}", time // HOUR + 1))
    return rated
