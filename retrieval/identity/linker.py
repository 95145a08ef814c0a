"""The one way from a document to its entities: their mentions, and how surely those are theirs."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.formats.times import HOUR
from ...indexer.records import GARBAGE, Document, Entity
from ...indexer.store.collection import Collection, key_id
from ..candidates import Candidate
from ..documents import document_versions, find_documents
from ..entities.store import add_details, namesake_key, tracked_entities
from ..mentions.matcher import Mention
from ..mentions.parsed_document import ParsedDocument
from ..mentions.spotter import Sighting, Spotter
from ..mentions.target import EXAMPLES, Learned, Target
from .bearer import DOUBTFUL, NAMESAKE, Bearer
from .corrections import read_corrections
from .examples import Examples
from .feedback import findings, observe
from .profile import Profile
from .sample import samples


class Link(NamedTuple):
    target: Target
    mentions: list[Mention]
    identity: float = 1.0
    note: str = ""  # why it is in doubt
    aside: bool = False  # the words are there, but as no name of this entity's, so the pair is no hit
    profile: Profile | None = None

    @property
    def namesake(self) -> bool:
        return self.identity < NAMESAKE

    @property
    def doubtful(self) -> bool:
        return NAMESAKE <= self.identity < DOUBTFUL


class Blueprint(NamedTuple):
    """A linker in little space, to be built again in another process."""

    entities: list[tuple[Entity, list[Learned]]]
    namesakes: list[Entity]

    def build(self, collection: Collection) -> "Linker":
        targets = [Target(entity) for entity, _ in self.entities]
        for target, (_, learned) in zip(targets, self.entities, strict=True):
            target.learn(learned)
        return Linker(collection, targets, [Target(entity) for entity in self.namesakes])


class Linker:
    """Links documents to `targets`. Their tracked `namesakes` compete for the mentions, and get no links."""

    pages_kept: float = 200  # with more targets, only their profiles' terms stay in memory

    def __init__(
        self, collection: Collection | None, targets: Sequence[Target], namesakes: Sequence[Target] = ()
    ) -> None:
        self.collection, self.targets = collection, list(targets)
        self._spotter = Spotter(targets)
        self.bearers = {target: Bearer(target) for target in (*targets, *namesakes)}
        groups: dict[str, list[Bearer]] = defaultdict(list)
        for bearer in sorted(self.bearers.values(), key=lambda bearer: bearer.target.entity.title):
            groups[namesake_key(bearer.target.entity)].append(bearer)
        for group in groups.values():
            for bearer in group:
                bearer.namesakes = [other for other in group if other is not bearer]

    def signature(self, target: Target) -> str:
        """Changes with all that the target's links depend on, but for what it has learned."""
        return key_id(target.entity.digest, *(other.target.entity.digest for other in self.bearers[target].namesakes))

    def blueprint(self, targets: Sequence[Target]) -> Blueprint:
        def light(target: Target) -> Entity:
            return replace(target.entity, profile="", linked=[], cited=[], detailed=False)

        namesakes = {other.target for target in targets for other in self.bearers[target].namesakes} - set(targets)
        return Blueprint([(light(target), target.learned) for target in targets], list(map(light, namesakes)))

    def _prepare(self, targets: Iterable[Target]) -> None:
        """An entity's page and examples are read when a document first names it."""
        bearers = [self.bearers[target] for target in targets]
        lacking = {each for own in bearers for each in (own, *own.namesakes) if not each.target.entity.detailed}
        if self.collection:
            add_details(self.collection, (each.target.entity for each in lacking))
            for bearer in lacking if len(self.targets) > self.pages_kept else ():
                bearer.profile.condense()
        wanted = {
            bearer: {each.name.partition(" ")[2]: each for each in bearer.target.learned if each.kind in EXAMPLES}
            for bearer in bearers
            if bearer.examples is None
        }
        for batch in batched((bearer for bearer, ids in wanted.items() if ids), 20):
            parsed = {
                each.id: ParsedDocument(each) for each in self._fetch({id for own in batch for id in wanted[own]})
            }
            for bearer in batch:
                bearer.examples = Examples([])
                bearer.study((each, parsed[id]) for id, each in wanted[bearer].items() if id in parsed)

    def _fetch(self, ids: set[str]) -> Iterable[Document]:
        return find_documents(self.collection, ids) if self.collection else ()

    def link(self, documents: Sequence[ParsedDocument]) -> list[list[Link]]:
        """Each document's links."""
        sighted = [self._spotter.spot(parsed) for parsed in documents]
        self._prepare({each.target for sightings in sighted for each in sightings if each.uses})
        return [[self._link(each, parsed) for each in own] for parsed, own in zip(documents, sighted, strict=True)]

    def _link(self, sighting: Sighting, parsed: ParsedDocument) -> Link:
        target, uses, ruled_out = sighting
        if not uses:
            return Link(target, sighting.mentions, 0.0, ruled_out[0].note, aside=True)
        bearer = self.bearers[target]
        identity, note = bearer.identity(sighting, parsed)
        # Every other bearer of a surname would be a garbage hit.
        aside = identity < NAMESAKE and target.entity.person and not sighting.sure
        return Link(target, sighting.mentions, identity, note, aside, bearer.profile)


class ExactLinker(Linker):
    """The paper's way: any match of a variant is a link."""

    pages_kept = math.inf  # its features read them

    def link(self, documents: Sequence[ParsedDocument]) -> list[list[Link]]:
        matches = [self._spotter.matches(parsed) for parsed in documents]
        self._prepare({target for found in matches for target in found})
        return [[Link(target, mentions) for target, mentions in found.items()] for found in matches]


def _rated(collection: Collection, titles: list[str] | None) -> dict[str, list[Learned]]:
    """Each entity's rated documents. Any rating but garbage confirms that the document names the entity."""
    corrections, rated = read_corrections(collection, titles), defaultdict(list)
    versions = document_versions(collection, {each.id for each in corrections})
    for each in corrections:
        if each.id in versions:
            time, load = versions[each.id]
            kind = "garbage" if each.rating == GARBAGE else "confirmed"
            rated[each.entity].append(Learned(kind, f"{load} {each.id}", time // HOUR + 1))
    return rated


def open_linker(collection: Collection, entities: Sequence[Entity], everyone: bool = False) -> Linker:
    """A linker with all that the stream has taught. With `everyone`, the entities are all that are tracked."""
    titles = [entity.title for entity in entities]
    others = [] if everyone else tracked_entities(collection, map(namesake_key, entities), titles, profiles=False)
    targets = [Target(entity) for entity in entities]
    bearers = Counter(map(namesake_key, (*entities, *others)))
    rated = _rated(collection, None if everyone else titles)

    @cache
    def profile(target: Target) -> Profile:
        add_details(collection, [target.entity])
        return Profile(target)

    for target, sample in samples(collection, targets, partial(observe, profile=profile), everyone).items():
        shared = bearers[namesake_key(target.entity)] > 1
        target.learn(findings(target, sample, rated[target.entity.title], shared))
    return Linker(collection, targets, [Target(entity) for entity in others])


def linked(
    linker: Linker, candidates: Iterable[Candidate], at_once: int = 200
) -> Iterator[tuple[Candidate, ParsedDocument, list[Link]]]:
    for batch in batched(candidates, at_once):
        documents = [ParsedDocument(candidate.document) for candidate in batch]
        yield from zip(batch, documents, linker.link(documents), strict=True)
