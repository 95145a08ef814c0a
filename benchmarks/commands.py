"""How the time of each command grows with ten times the input, on the command line and in Python."""

from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

from byname import indexer, retrieval, scoring
from byname.indexer.formats.times import iso
from byname.indexer.knowledge.facts import find_facts
from byname.indexer.store.collection import Collection
from byname.retrieval.entities.preview import name_matches
from byname.retrieval.entities.store import require_entity
from byname.retrieval.persons import sample, sentence_counts
from byname.scoring import stream
from byname.scoring.reading.digests import make_digest
from byname.tools.commands.entities import ALL_NAMES
from byname.tools.output.dossier import dossier_page

from .corpus import PER_HOUR, START, dump_and_persons, hourly_folders
from .data import WORK, scratch_collection
from .speed import ENTITIES
from .tables import Figure, Table
from .timing import Run, byname, megabytes, ratio, scaled, seconds, timed
from .triples_data import loaded_collection

HOURS = 6  # of the small input
BUSY = "United States"  # about every second document names it


class Step(NamedTuple):
    name: str
    collection: Collection
    arguments: list[object]
    call: Callable[[Collection], object]


def steps(news: Collection, restored: Collection, facts: Collection, hours: int) -> Iterator[Step]:
    """Each step builds on the ones before it. There is a source for each hour, and a person for `triples suggest`."""
    folders, (dump, persons) = hourly_folders(hours), dump_and_persons()
    backup, page, since = WORK / "export.jsonl", WORK / "page.html", iso(START)

    def step(name: str, call: Callable[[Collection], object], *more: object, on: Collection = news) -> Step:
        return Step(name, on, [*name.split("`")[1].split(), *more], call)

    for name in ("`index stream`", "`index stream`, again"):
        yield step(name, lambda c: indexer.index_stream(c, folders), *folders)
    yield step("`index status`", indexer.index_status)
    scoring.add_entities(news, persons[:ENTITIES], dump=dump)
    scoring.add_entities(news, BUSY, about="The United States is a country in North America.", aliases=["U.S."])
    yield step("`entities show`", lambda c: name_matches(c, [require_entity(c, BUSY)], ALL_NAMES), BUSY)
    yield step("`search`", lambda c: retrieval.search(c, BUSY), BUSY)
    yield step("`stream run`", stream.run_stream)
    yield step("`stream hits`", lambda c: deque(stream.read_hits(c), 0))
    yield step("`stream hits --set-aside`", lambda c: deque(stream.set_aside(c), 0))
    hit = next(iter(stream.read_hits(news, BUSY, order="newest", limit=1)))
    yield step("`stream explain`", lambda c: stream.explain_pair(c, hit.id, BUSY), hit.id, BUSY)
    yield step("`show --html`", lambda c: page.write_text(dossier_page(scoring.dossier(c, BUSY)), "utf-8"), page, BUSY)
    yield step("`digest`", lambda c: make_digest(c, since=since), "--since", since)
    yield step("`updates`", lambda c: scoring.find_updates(c, BUSY), BUSY)
    yield step("`stream judge`", lambda c: stream.judge_hit(c, hit.id, BUSY, "central"), hit.id, BUSY, "central")
    yield step("`sources add`", lambda c: indexer.add_sources(c, folders), *folders)
    yield step("`sources list`", indexer.list_sources)
    yield step("`index export`", lambda c: indexer.export_collection(c, backup), backup)
    yield step("`index import`", lambda c: indexer.import_collection(c, backup), backup, on=restored)
    backup.unlink()
    known = {fact.subject for fact in find_facts(facts, relation="profession")}
    subjects = sample((name for name, n in sentence_counts(facts).items() if name in known and n >= 10), hours, 0)
    yield step("`triples suggest`", lambda c: scoring.suggest_facts(c, subjects), *subjects, on=facts)


def _runs(facts: Collection, hours: int, in_python: bool) -> dict[str, Run]:
    with scratch_collection("commands") as news, scratch_collection("restored") as restored:
        return {
            name: Run(timed(call, collection), 0) if in_python else byname(collection, *arguments)
            for name, collection, arguments, call in steps(news, restored, facts, hours)
        }


def _growth(small: Run, large: Run) -> list[Figure]:
    # Of two times this short, the ratio is mostly noise.
    growth = ratio(large.seconds / small.seconds)._replace(format="{:.1f}×", graded=small.seconds > 0.2)
    return [seconds(small.seconds), seconds(large.seconds), growth]


def commands(scale: float) -> Iterator[Table]:
    sizes = [times * scaled(HOURS, scale) for times in (1, 10)]
    with loaded_collection("commands-facts") as facts:
        _runs(facts, 1, True)  # imports, and warms the engine up
        line, python = ([_runs(facts, hours, in_python) for hours in sizes] for in_python in (False, True))
    small, large = (f"{hours * PER_HOUR:,} documents (s)" for hours in sizes)
    yield Table("commands", ("Command", small, large, "Growth", "Peak memory (MB)"), [
        (name, *_growth(line[0][name], run), megabytes(run.megabytes)) for name, run in line[1].items()
    ])  # fmt: skip
    yield Table("calls", ("The call behind", small, large, "Growth"), [
        (name, *_growth(python[0][name], run)) for name, run in python[1].items()
    ])  # fmt: skip
