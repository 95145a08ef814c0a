"""The one way from a document to its entities: their mentions, and how surely those are theirs."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...indexer._util import batched
from ...indexer.formats.times import HOUR
from ...indexer.records import Entity
from ...indexer.store.collection import Collection, key_id
from ..candidates import Candidate
from ..documents import find_documents
from ..entities.store import add_details, add_terms, namesake_key
from ..mentions.parsed_document import ParsedDocument
from ..mentions.spotter import Spotter, Usage
from ..mentions.target import EXAMPLES, Finding, Target, is_proposed
from .bearer import Bearer
from .linking import Link, Sighting, is_hopeless, not_alone
from .samples import Observed


class Knowledge(NamedTuple):
    """What the stream has shown about a target, in a form that can go to another process."""

    findings: list[Finding]
    sampled: dict[tuple[str, int], int]


class Blueprint(NamedTuple):
    """A linker in little space, to be built again in another process."""

    entities: list[tuple[Entity, list[Finding]]]  # with the findings that they look back by
    namesakes: list[Entity]

    def build(self, collection: Collection) -> "Linker":
        targets = [Target(entity) for entity, _ in self.entities]
        for target, (_, findings) in zip(targets, self.entities, strict=True):
            target.look_back(findings)
        return Linker(collection, targets, [Target(entity) for entity in self.namesakes])


@dataclass
class Linked:
    """What one document gives."""

    links: list[Link] = field(default_factory=list)  # in order of title
    aside: int = 0  # pairs that have the words of a name, but not as the entity's name
    observed: list[tuple[str, str, Observed]] = field(default_factory=list)  # after a title and a form
    weighed: set[str] = field(default_factory=set)  # each "title|form" whose standing was asked for


class Request(NamedTuple):
    """What is wanted of a linker."""

    targets: Set[Target] | None = None  # whose links; None for all
    observing: Set[Target] = frozenset()  # those that learn from the documents
    hindsight: bool = True
    aside: bool = True  # whether to give the links that are no hits, with their reasons


EVERYTHING = Request()


class Linker:
    """Links documents to `targets`. Their tracked `namesakes` compete for the mentions, and get no links."""

    def __init__(
        self, collection: Collection | None, targets: Sequence[Target], namesakes: Sequence[Target] = ()
    ) -> None:
        self.collection, self.targets = collection, list(targets)
        self.spotter = Spotter(targets)
        self.bearers = {target: Bearer(target) for target in (*targets, *namesakes)}
        groups: dict[str, list[Bearer]] = defaultdict(list)
        for bearer in sorted(self.bearers.values(), key=lambda bearer: bearer.target.entity.title):
            groups[namesake_key(bearer.target.entity)].append(bearer)
        for group in groups.values():
            for bearer in group:
                bearer.namesakes = [other for other in group if other is not bearer]

    def signature(self, target: Target) -> str:
        """Changes with all that the target's links depend on, but for its findings."""
        return key_id(target.entity.digest, *(other.target.entity.digest for other in self.bearers[target].namesakes))

    def blueprint(self, targets: Sequence[Target]) -> Blueprint:
        def light(target: Target) -> Entity:
            return replace(target.entity, profile="", linked=[], cited=[], detailed=False)

        namesakes = {other.target for target in targets for other in self.bearers[target].namesakes} - set(targets)
        return Blueprint([(light(target), target.past) for target in targets], list(map(light, namesakes)))

    def link(self, documents: Sequence[ParsedDocument]) -> list[list[Link]]:
        """Each document's links, also those that are set aside."""
        return [each.links for each in self.read(documents)]

    def read(self, documents: Sequence[ParsedDocument], request: Request = EVERYTHING) -> Iterator[Linked]:
        """A document is judged only when it is asked for, so the caller can learn from the one before it."""
        spotted = [self.spotter.spot(parsed, request.aside) for parsed in documents]
        self._prepare({target for found in spotted for target, usages in found.items() if _is_open(usages)})
        for parsed, found in zip(documents, spotted, strict=True):
            linked = Linked()
            for target, usages in found.items():
                if request.targets is None or target in request.targets or target in request.observing:
                    self._read(target, usages, parsed, request, linked)
            linked.links.sort(key=lambda link: link.target.entity.title)
            yield linked

    def _read(
        self, target: Target, usages: dict[int, Usage], parsed: ParsedDocument, request: Request, linked: Linked
    ) -> None:
        id, time = parsed.document[:2]
        wanted, forms = request.targets is None or target in request.targets, target.forms
        hungry = [place for place in usages if target.takes(place, time)] if target in request.observing else ()
        counted = wanted and not all(is_proposed(forms[place]) for place in usages)  # a mere guess is no name yet
        # Most surnames are another person's, or have long been, and then cost next to nothing.
        if not request.aside and self._is_settled(target, usages, parsed, request, bool(hungry), linked):
            for place in hungry:
                if how := not_alone(target, forms[place], usages[place]):
                    linked.observed.append((target.entity.title, forms[place].name, Observed(time, id, how)))
            linked.aside += counted
            return
        if not target.entity.terms:
            self._prepare([target])
        sighting = Sighting(self.bearers[target], usages, parsed)
        for place in hungry:
            if observed := sighting.observe(place):
                linked.observed.append((target.entity.title, forms[place].name, observed))
        if wanted:
            link = sighting.link(request.hindsight)
            linked.weighed.update([f"{target.entity.title}|{name}" for name in sighting.weighed])
            linked.aside += counted and bool(link and link.aside)
            if link and (request.aside or not link.aside):
                linked.links.append(link)

    def _is_settled(
        self,
        target: Target,
        usages: dict[int, Usage],
        parsed: ParsedDocument,
        request: Request,
        hungry: bool,
        linked: Linked,
    ) -> bool:
        """Whether each form is an ordinary word, another person's name, or hopeless and not to be observed."""
        for place, usage in usages.items():
            if usage.givens and not usage.givens.isdisjoint(target.words):
                return False
            form = target.forms[place]
            if not usage.open or (usage.bearer and form.weak and not usage.titled and target.entity.person):
                continue
            standing = target.standing(form, parsed.document.time // HOUR, request.hindsight)
            if hungry or not is_hopeless(self.bearers[target], place, usage, standing, parsed):
                return False
            linked.weighed.add(f"{target.entity.title}|{form.name}")
        return True

    def _prepare(self, targets: Iterable[Target]) -> None:
        """An entity's terms and examples are read when a document first names it."""
        if not self.collection:
            return
        bearers = [self.bearers[target] for target in targets]
        add_terms(self.collection, (each.target.entity for own in bearers for each in (own, *own.namesakes)))
        wanted = {
            bearer: {each.name.partition(" ")[2]: each for each in bearer.target.past if each.kind in EXAMPLES}
            for bearer in bearers
            if bearer.examples is None
        }
        for batch in batched((bearer for bearer, ids in wanted.items() if ids), 20):
            found = find_documents(self.collection, {id for own in batch for id in wanted[own]})
            parsed = {each.id: ParsedDocument(each) for each in found}
            for bearer in batch:
                bearer.study((each, parsed[id]) for id, each in wanted[bearer].items() if id in parsed)


def _is_open(usages: dict[int, Usage]) -> bool:
    return any(usage.open for usage in usages.values())


class ExactLinker(Linker):
    """The paper's way: any match of a variant is a link."""

    def read(self, documents: Sequence[ParsedDocument], request: Request = EVERYTHING) -> Iterator[Linked]:
        matches = [self.spotter.matches(parsed) for parsed in documents]
        if self.collection:  # its features read the pages
            add_details(self.collection, {each.entity.title: each.entity for own in matches for each in own}.values())
        for found in matches:
            wanted = (each for each in found if request.targets is None or each in request.targets)
            yield Linked([Link(each, found[each]) for each in sorted(wanted, key=lambda each: each.entity.title)])


def linked(
    linker: Linker, candidates: Iterable[Candidate], at_once: int = 200, request: Request = EVERYTHING
) -> Iterator[tuple[Candidate, ParsedDocument, Linked]]:
    for batch in batched(candidates, at_once):
        documents = [ParsedDocument(candidate.document) for candidate in batch]
        yield from zip(batch, documents, linker.read(documents, request), strict=True)
