"""Starting to track entities, from a dump, a description or Wikipedia."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ...indexer import progress
from ...indexer.errors import BynameError, InputError
from ...indexer.formats.files import PathLike, read_text
from ...indexer.formats.topics import check_kind, read_topics, topic_of
from ...indexer.records import PERSON, Entity, Item, Page, Topic
from ...indexer.store.collection import Collection
from ...indexer.text.titles import page_title, title_key, url_language, without_qualifier
from ...indexer.text.tokenizer import name_key
from ...indexer.wikipedia.dumps import Dump, find_pages
from ...indexer.wikipedia.namesakes import NamePages
from ...indexer.wikipedia.wikitext import is_disambiguation, parse_article
from .describe import describe, from_page, revise
from .rivals import choose_rivals, contested_names, possible_names
from .store import apply_edits, editing, entity_keys, rename_entity, store_entities, tracked_entities

if TYPE_CHECKING:
    from ...indexer.wikipedia.live import Wikipedia

log = logging.getLogger("byname")

_NO_TABLE = "With no TITLE, --description takes a table with the columns title and description."


@dataclass
class Added:
    entities: list[Entity] = field(default_factory=list)
    facts: int = 0  # taken from Wikidata
    faults: list[str] = field(default_factory=list)  # names that were not added, and why


def add_entities(
    collection: Collection,
    titles: str | Iterable[str] = (),
    *,
    topics: PathLike | None = None,
    dump: PathLike | None = None,
    description: PathLike | None = None,
    about: str | None = None,
    kind: str | None = None,
    aliases: Iterable[str] = (),
    language: str = "en",
    title_only: bool = False,
) -> Added:
    """Track entities. Wikipedia is asked about those without a description, unless `dump` or `title_only` is given.

    `description` is a file that describes the one entity or, when none is named, a table of described entities.
    """
    named = [topic_of(title) for title in ([titles] if isinstance(titles, str) else titles)]
    aliases, kind = list(aliases), check_kind(kind or "")
    table = description if description and not named and not topics else None
    listed = _described_topics(table) if table else read_topics(topics) if topics else []
    wanted = list(dict.fromkeys([*(topic for topic in named if not _is_listed(topic, listed)), *listed]))
    if not wanted:
        raise BynameError("Name an entity, or give --topics FILE.")
    text = _own_description(None if table else description, about)
    if len(wanted) > 1 and (text or aliases):
        mend = "Add the entities one at a time, or give --topics a table with their descriptions and aliases."
        raise BynameError(f"--description, --about and --alias belong to one entity. {mend}")
    wanted = [topic._replace(description=text or topic.description, kind=topic.kind or kind) for topic in wanted]
    added = Added()
    with collection.writing():
        if dump:
            add_from_dump(added, wanted, Dump(dump))
        else:
            asked = [topic for topic in wanted if not (topic.description or table or title_only)]
            rest = wanted if not asked else [topic for topic in wanted if topic.description]
            added.entities = [describe(topic, topic.description, language, topic.kind) for topic in rest]
            if asked:
                typed = {topic.title for topic in named}
                add_from_wikipedia(collection, added, asked, typed, language, collection.settings.home)
        store_added(collection, added, wanted, kind, aliases, described=bool(text))
    bare = [entity.title for entity in added.entities if entity.basis == "title"]
    if bare and not title_only:
        listed = ", ".join(bare[:30]) + (f" and {len(bare) - 30:,} more" if len(bare) > 30 else "")
        log.warning("No page was found, so tracked by title alone: %s. A description (--about) would help.", listed)
    return added


def store_added(
    collection: Collection,
    added: Added,
    wanted: Sequence[Topic] = (),
    kind: str = "",
    aliases: Sequence[str] = (),
    described: bool = False,
) -> None:
    """Store the entities, with the edits of those that they replace."""
    with editing(collection):
        listed_aliases = {topic.target_id: topic.aliases for topic in wanted}
        added.entities, renamed = _merged(collection, added.entities, listed_aliases, described)
        for entity in added.entities:
            if kind and (len(wanted) == 1 or entity.source_kind == kind):  # in a table, a row's own kind stands
                entity.stated_kind = kind
            if entity.stated_kind not in ("", entity.kind):
                revise(entity)
            apply_edits(entity, aliases)
        store_entities(collection, added.entities)
        for old, new in renamed.items():
            rename_entity(collection, old, new)


def _is_listed(topic: Topic, listed: list[Topic]) -> bool:
    return any(title_key(each.target_id) == title_key(topic.target_id) for each in listed)


def _described_topics(path: PathLike) -> list[Topic]:
    """Read as a list of titles, the description of one entity would add each of its lines."""
    try:
        topics = read_topics(path)
    except InputError as error:
        raise BynameError(f"{error} {_NO_TABLE}") from None
    if not any(topic.description for topic in topics):
        raise InputError(str(path), f"has no column of descriptions. {_NO_TABLE}")
    return topics


def _own_description(path: PathLike | None, about: str | None) -> str:
    if path and about is not None:
        raise BynameError("Give --description or --about, not both.")
    text = (read_text(path) if path else about or "").strip()
    if (path or about is not None) and not text:
        raise InputError(str(path or "--about"), "is empty. Describe the entity in a few sentences.")
    return text


def add_from_dump(added: Added, wanted: list[Topic], dump: Dump) -> None:
    from ...indexer.wikipedia.live import AmbiguousTitle

    namesakes = NamePages(possible_names)
    pages = find_pages(dump, [topic.page for topic in wanted if topic.page], namesakes=namesakes)
    with progress.task("Entities", len(wanted)) as advance:
        for topic in wanted:
            advance(1)
            page = pages.get(topic.page or "")
            ambiguous = page and is_disambiguation(page.wikitext)
            if page and ambiguous and not topic.description:
                added.faults.append(str(AmbiguousTitle(page.title, page.wikitext)))
                continue
            if page and not ambiguous:
                article = parse_article(page.wikitext, dump.namespaces)
                entity = from_page(topic, page, article, dump.language, topic.kind)
                entity.profile = f"{topic.description}\n\n{entity.profile}".strip()
                entity.about = topic.description  # so that it outlasts reading the page again
                entity.rivals = choose_rivals(entity, page, namesakes.pages(contested_names(entity)))
            else:  # without its page, nothing tells which of the name's bearers is the entity itself
                entity = describe(topic, topic.description, dump.language, topic.kind)
            added.entities.append(entity)


def add_from_wikipedia(
    collection: Collection, added: Added, wanted: list[Topic], named: set[str], language: str, home: Path
) -> None:
    """`home` holds the cache of answers."""
    from ...indexer.wikipedia.live import AmbiguousTitle, Wikipedia

    wikis: dict[str, Wikipedia] = {}
    with progress.task("Entities", len(wanted)) as advance:
        for topic in wanted:
            advance(1)
            code = url_language(topic.target_id) or language
            wiki = wikis[code] = wikis.get(code) or Wikipedia(home, code)
            try:
                page = wiki.page(topic.page) if topic.page else None
            except AmbiguousTitle as error:
                added.faults.append(str(error))
                continue
            if page:
                _add_rivals(wiki, _add_with_item(collection, added, topic, page, code, home), page)
            elif topic.title in named and (others := _likely_meant(wiki, topic)):
                advice = "To track the name as typed, add --title-only or --about."
                added.faults.append(
                    f"Wikipedia has no page {topic.title!r}. Did you mean: {', '.join(others)}? {advice}"
                )
            else:
                added.entities.append(describe(topic, "", code, topic.kind))


def _add_rivals(wiki: "Wikipedia", entity: Entity, page: Page) -> None:
    try:
        entity.rivals = choose_rivals(entity, page, wiki.name_pages(contested_names(entity), page))
    except BynameError as error:
        log.warning("The rivals of %s were not fetched. Add it again to fetch them. %s", entity.title, error)


def _likely_meant(wiki: "Wikipedia", topic: Topic) -> list[str]:
    """Suggestions that look like the name. A search finds something for nearly any words."""
    from difflib import SequenceMatcher

    def alike(other: str) -> bool:
        return (
            SequenceMatcher(
                None, title_key(without_qualifier(topic.title)), title_key(without_qualifier(other))
            ).ratio()
            > 0.75
        )

    return list(filter(alike, wiki.suggestions(topic.page))) if topic.page else []


def _add_with_item(collection: Collection, added: Added, topic: Topic, page: Page, language: str, home: Path) -> Entity:
    from ...indexer.knowledge.facts import store_facts
    from ...indexer.knowledge.sentences import store_article
    from ...indexer.wikidata import person_facts, read_item

    article = parse_article(page.wikitext)
    item, facts = Item(), None
    try:
        if page.item:
            item = read_item(home, page.item, language)
        if item.kind == PERSON:
            facts = person_facts(home, page.item, language)
    except BynameError as error:
        log.warning("%s is added without its facts and aliases. Add it again to fetch them. %s", page.title, error)
    entity = from_page(topic, page, article, language, topic.kind, item)
    added.entities.append(entity)
    if facts is not None:
        store_article(collection, entity.title, article)
        for relation, values in facts.items():
            store_facts(collection, entity.title, relation, values)
            added.facts += len(values)
    return entity


def _carry_over(old: Entity, entity: Entity, described: bool) -> None:
    entity.aliases, entity.blocked, entity.former = old.aliases, old.blocked, old.former
    entity.excluded, entity.allowed, entity.stated_kind = old.excluded, old.allowed, old.stated_kind
    entity.rivals = [rival for rival in entity.rivals or old.rivals if name_key(rival.title) not in old.allowed]
    if old.about and not described and not entity.about:
        revise(entity, old.about)


def _merged(
    collection: Collection, entities: list[Entity], aliases: dict[str, tuple[str, ...]], described: bool
) -> tuple[list[Entity], dict[str, str]]:
    """Carry over what the user gave before: edits, a target id, and a page or rivals that this source lacks.

    An entity that now has a page takes its title, which its facts bear. The second value maps old titles to new.
    `aliases` are a table's, by target id. They do not bring back a name that has been blocked.
    """
    before = tracked_entities(collection, {key for entity in entities for key in entity_keys(entity)})
    by_title = {page_title(old.title): old for old in before}
    by_key = {key: old for old in before for key in entity_keys(old)}
    merged: dict[str, Entity] = {}
    renamed: dict[str, str] = {}
    for entity in entities:
        listed = aliases.get(entity.target_id, ())
        old = by_title.get(page_title(entity.title))
        alike = next((by_key[key] for key in entity_keys(entity) if key in by_key), None)
        moved = alike and page_title(alike.target_id) == page_title(entity.target_id)
        if alike and not old and (moved or not alike.basis == entity.basis == "page"):  # pages may differ only in case
            old = alike
        if old and entity.basis == "title" and old.basis != "title":
            if entity.source_kind not in ("", old.source_kind):
                old.source_kind = entity.source_kind
                revise(old)
            entity = old
        elif old:
            _carry_over(old, entity, described)
            if entity.title != old.title and (entity.basis == "page" or old.title.islower()):
                renamed[old.title], entity.former = entity.title, [*old.former, old.title]
            else:
                entity.title = old.title
            entity.target_id = entity.target_id if "://" in entity.target_id else old.target_id
        apply_edits(entity, [alias for alias in listed if name_key(alias) not in map(name_key, entity.blocked)])
        if entity.title in merged and title_key(merged[entity.title].target_id) != title_key(entity.target_id):
            log.warning("%s and %s are one page, tracked once.", merged[entity.title].target_id, entity.target_id)
        merged.setdefault(entity.title, entity)
    return list(merged.values()), renamed
