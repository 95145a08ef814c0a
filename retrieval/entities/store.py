"""The tracked entities of a collection: storing, finding, editing and removing them."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from ...indexer._util import batched
from ...indexer.engine.bulk import Bulk
from ...indexer.engine.client import Json
from ...indexer.engine.mappings import TRACKED
from ...indexer.errors import BynameError, EngineError
from ...indexer.formats.topics import check_kind
from ...indexer.records import Entity, Rival, Variant
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.state import Progress, Stamp
from ...indexer.text.titles import check_name, clean_title, page_title, title_key, without_qualifier
from ...indexer.text.tokenizer import Words, name_key
from ..identity.profile import packed_profile
from ..mentions.matcher import spellings
from ..mentions.target import Target
from .describe import DERIVATION, derive_again, revise
from .variants import active_variants, is_a_name

_SUGGESTED = 5
_DETAILS = ["profile", "entity.linked", "entity.cited", "entity.terms"]


def entity_id(title: str) -> str:
    return key_id("tracked", title)


def entity_keys(entity: Entity) -> list[str]:
    """What the entity answers to: its title, its earlier ones, and the name that it was asked for by."""
    return sorted(set(map(title_key, [entity.title, entity.target_id or entity.title, *entity.former])))


def namesake_key(entity: Entity) -> str:
    """Equal for entities whose titles differ only in the qualifier."""
    return "name:" + name_key(without_qualifier(entity.title))


def _name_keys(entity: Entity) -> set[str]:
    """Look-up keys for the names that it goes by."""
    return {_name_key(each.name) for each in active_variants(entity) if is_a_name(each, entity) and not each.adjective}


def word_keys(text: Words) -> set[str]:
    """Look-up keys for all entities that a text may name."""
    words = {word for reading in (text, *text.other_readings) for word in reading.words}
    return {f"word:{word}" for word in words}


def form_keys(forms: Iterable[Variant]) -> set[str]:
    """Those of which a text must have one, if it has one of the forms."""
    return {f"word:{each.words[-1]}" for form in forms for each in spellings(form.name)}


def _name_key(name: str) -> str:
    return "variant:" + name_key(name)


EDITS = Stamp("edits")
UNGROUPED = Progress("ungrouped", dict[str, list[int]])  # "times" from which hits were removed


def edit_stamp(collection: Collection) -> str:
    """Changes whenever a user edits an entity or rates a pair."""
    return EDITS.current(collection)


@contextmanager
def editing(collection: Collection) -> Iterator[None]:
    """Around such an edit. The stamp changes before it too, in case it is killed."""
    with collection.writing(), collection.in_turn("entities"):
        EDITS.renew(collection)
        yield
        EDITS.renew(collection)


def store_entities(collection: Collection, entities: Iterable[Entity]) -> None:
    with Bulk(collection.engine) as bulk:
        for entity in entities:
            entity.digest = ""
            entity.digest, entity.terms = key_id(repr(entity)), packed_profile(entity)
            fields = vars(entity) | {"variants": [list(variant) for variant in entity.variants]}
            fields["rivals"] = list(map(list, entity.rivals))
            del fields["detailed"]
            record = {"kind": "tracked", "title": entity.title, "profile": fields.pop("profile"), "entity": fields}
            record["keys"] = [
                *entity_keys(entity),
                namesake_key(entity),
                *sorted(_name_keys(entity) | form_keys(Target(entity).forms)),
            ]
            bulk.update(collection.create("entities"), entity_id(entity.title), record, upsert=True)
    collection.refresh("entities")


def entity_of(record: Json) -> Entity:
    fields = record["entity"] | {"variants": [Variant(*variant) for variant in record["entity"]["variants"]]}
    fields["rivals"] = [Rival(*rival) for rival in fields.get("rivals", [])]
    if fields.pop("person", None) is not None and "kind" not in fields:  # format 1 knew only persons and the rest
        fields["kind"] = "perhaps a person" if record["entity"]["person"] else ""
    return Entity(**fields, profile=record.get("profile", ""), detailed="profile" in record)


def _upgraded(collection: Collection, entities: list[Entity]) -> list[Entity]:
    """Entities of an earlier release get today's names and terms when they are first read."""
    if old := [entity for entity in entities if entity.derivation < DERIVATION]:
        add_details(collection, old)
        for entity in old:
            derive_again(entity)
        with suppress(EngineError):  # a reader may lack the right to write
            store_entities(collection, old)
    return entities


def tracked_entities(
    collection: Collection, keys: Iterable[str] | None = None, but: Iterable[str] = (), profiles: bool = True
) -> list[Entity]:
    """All of them, or those with one of the `keys`, in order of title. `but` lists titles to leave out."""
    queries = [TRACKED] if keys is None else [{"terms": {"keys": some}} for some in batched(sorted(set(keys)), 50_000)]
    source = {"includes": ["entity", "profile"], "excludes": [] if profiles else _DETAILS}
    found = {
        hit["_source"]["entity"]["title"]: hit["_source"]
        for query in queries
        for hit in collection.engine.scan(collection.index("entities"), {"query": query, "_source": source}, 1000)
    }
    return _upgraded(collection, [entity_of(found[title]) for title in sorted(found.keys() - set(but))])


def add_details(collection: Collection, entities: Iterable[Entity]) -> None:
    """Fill in the profiles and related entities of those that were read without."""
    lacking = {entity_id(entity.title): entity for entity in entities if not entity.detailed}
    for ids in batched(lacking, 500):
        for id, record in collection.get("entities", ids).items():
            entity, whole = lacking[id], entity_of(record)
            entity.profile, entity.linked, entity.cited = whole.profile, whole.linked, whole.cited
            entity.terms, entity.detailed = whole.terms, True


def add_terms(collection: Collection, entities: Iterable[Entity]) -> None:
    """Fill in only the packed profiles, which is all that linking needs."""
    lacking = {entity_id(entity.title): entity for entity in entities if not entity.terms}
    for ids in batched(lacking, 500):
        path = f"/{collection.index('entities')}/_mget"
        for found in collection.engine.request("POST", path, {"ids": ids}, _source_includes="entity.terms")["docs"]:
            lacking[found["_id"]].terms = found.get("_source", {}).get("entity", {}).get("terms", [])


def find_entity(collection: Collection, name: str) -> Entity | None:
    """By title, URL or target id, in any letter case. Of titles that differ only in case, the one as written."""
    return _titled(tracked_entities(collection, [title_key(check_name(name))]), name)


def _titled(entities: list[Entity], name: str) -> Entity | None:
    entities = [entity for entity in entities if title_key(name) in entity_keys(entity)]
    return min(entities, key=lambda entity: (page_title(entity.title) != page_title(name), entity.title), default=None)


def find_entity_or_bearers(collection: Collection, name: str) -> tuple[Entity | None, list[str]]:
    """As `find_entity` or, failing that, the titles of those that have the name as a variant. It is one look-up."""
    entities = tracked_entities(collection, [title_key(check_name(name)), _name_key(clean_title(name))])
    entity = _titled(entities, name)
    return entity, [] if entity else [each.title for each in entities]


def one_of(titles: list[str]) -> str:
    more = [f"{len(titles) - _SUGGESTED:,} more"] if len(titles) > _SUGGESTED else []
    return " or ".join([*map(repr, titles[:_SUGGESTED]), *more])


def require_entity(collection: Collection, name: str) -> Entity:
    if entity := find_entity(collection, name):
        return entity
    alike = _near_misses(tracked_entities(collection, profiles=False), clean_title(name))
    advice = f"Did you mean {one_of(alike)}?" if alike else "Add it with `byname entities add`."
    raise BynameError(f"{name!r} is not a tracked entity. {advice}")


def _near_misses(entities: list[Entity], name: str) -> list[str]:
    """The titles that have the name as a variant, and then those that have its words; or else those spelt nearly so."""
    from difflib import get_close_matches

    key, words = _name_key(without_qualifier(name)), set(name_key(name).split())
    keys = {entity.title: _name_keys(entity) for entity in entities}
    found = [title for title in keys if key in keys[title]]
    found += [title for title in keys if words and words <= set(name_key(title).split())]
    if not found:
        spelt = {each.partition(":")[2]: title for title in keys for each in sorted(keys[title])}
        spelt |= {name_key(title): title for title in keys}
        found = [spelt[each] for each in get_close_matches(name_key(name), spelt, cutoff=0.78)]
    return list(dict.fromkeys(found))


def edit_entity(
    collection: Collection,
    name: str,
    aliases: Iterable[str] = (),
    blocked: Iterable[str] = (),
    *,
    not_in: Iterable[str] = (),
    allowed: Iterable[str] = (),
    kind: str | None = None,
    about: str | None = None,
    learned: Iterable[str] = (),
) -> Entity:
    """For `edits.edit_entity`. `learned` are the names that the stream would teach it, were none blocked."""
    with editing(collection):
        entity = require_entity(collection, name)
        if kind is not None or about is not None:
            entity.stated_kind = entity.stated_kind if kind is None else check_kind(kind)
            revise(entity, about and about.strip())
        apply_edits(entity, aliases, blocked, learned)
        _apply_rules(entity, not_in, allowed)
        store_entities(collection, [entity])
    return entity


def _apply_rules(entity: Entity, not_in: Iterable[str], allowed: Iterable[str]) -> None:
    names = {name_key(variant.name) for variant in active_variants(entity)}
    for phrase in not_in:
        phrase = " ".join(check_name(phrase).split())
        if (key := name_key(phrase)) in names:
            raise BynameError(f"{phrase!r} is itself a name of {entity.title}. To drop it, use --block.")
        if not any(f" {name} " in f" {key} " for name in names):
            raise BynameError(
                f"{phrase!r} holds no name of {entity.title}. Give the whole phrase, with the name in it."
            )
        entity.excluded = [*(other for other in entity.excluded if name_key(other) != key), phrase]
        entity.allowed = [other for other in entity.allowed if other != key]
    for phrase in allowed:
        key = name_key(phrase)
        rivals = [
            rival for rival in entity.rivals if key in map(name_key, (rival.title, without_qualifier(rival.title)))
        ]
        if not rivals and key not in [*map(name_key, entity.excluded), *entity.allowed]:
            raise BynameError(f"{entity.title} has no rule and no rival {phrase!r}. `byname entities show` lists them.")
        entity.excluded = [other for other in entity.excluded if name_key(other) != key]
        entity.rivals = [rival for rival in entity.rivals if rival not in rivals]
        entity.allowed += [name_key(rival.title) for rival in rivals]


def apply_edits(
    entity: Entity, aliases: Iterable[str], blocked: Iterable[str] = (), learned: Iterable[str] = ()
) -> None:
    known = {*(name_key(variant.name) for variant in entity.variants), *map(name_key, learned)}
    for names, field, opposite in (
        (aliases, entity.aliases, entity.blocked),
        (blocked, entity.blocked, entity.aliases),
    ):
        for name in names:
            name = " ".join(check_name(name).split())
            if not name_key(name):
                raise BynameError(f"{name!r} has no letters or digits, so it cannot be a variant.")
            undone = [other for other in opposite if name_key(other) == name_key(name)]
            opposite[:] = [other for other in opposite if other not in undone]
            # Taking a block back gives the name as it was before.
            restored = undone and field is entity.aliases and name_key(name) in known
            if name not in field and not restored:
                field.append(name)
    if not active_variants(entity):
        raise BynameError(f"That would leave {entity.title} without a name. Add one with --alias.")


def remove_entities(collection: Collection, names: Iterable[str]) -> list[str]:
    """Stop tracking them, and delete their hits. Corrections are kept."""
    with editing(collection):
        titles = [require_entity(collection, name).title for name in names]
        _forget(collection, titles)
    return titles


def _forget(collection: Collection, titles: list[str]) -> None:
    collection.delete("progress", {"terms": {"name": titles}})
    collection.refresh("hits")
    body = {"query": {"terms": {"entity": titles}}, "sort": [{"@timestamp": "asc"}], "size": 1, "_source": False}
    first = collection.engine.search(collection.index("hits"), body)["hits"]["hits"]
    collection.delete("hits", body["query"])
    if first:
        time = first[0]["sort"][0] // 1000
        UNGROUPED.change(collection, lambda note: {"times": [*(note["times"] if note else ()), time]})
    collection.delete("entities", {"bool": {"filter": [TRACKED, {"terms": {"title": titles}}]}})


def rename_entity(collection: Collection, old: str, new: str) -> None:
    """Move hits, ratings and marks to the title under which the entity has now been stored."""
    collection.refresh("hits", "corrections", "marks")
    with Bulk(collection.engine) as bulk:
        for kind in ("hits", "corrections", "marks"):
            for found in collection.engine.scan(collection.index(kind), {"query": {"term": {"entity": old}}}):
                record = found["_source"] | {"entity": new}
                bulk.index(collection.create(kind), key_id(record["id"], new), record)
    for kind in ("corrections", "marks"):
        collection.delete(kind, {"term": {"entity": old}})
    _forget(collection, [old])
    collection.refresh("hits", "corrections", "marks")
