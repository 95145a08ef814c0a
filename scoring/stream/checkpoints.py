"""Notes of what the stored hits are up to date with. Without them, everything is scored again."""

from collections.abc import Iterable
from typing import NamedTuple

from ...indexer.loading.loads import LOADS, NO_LOADS, Position
from ...indexer.store.collection import Collection, key_id
from ...indexer.store.model_store import model_version
from ...indexer.store.state import Progress, read_together
from ...retrieval.entities.store import EDITS, form_keys
from ...retrieval.identity.linker import Linker
from ...retrieval.mentions.target import DEFINED, Finding, Target
from .methods import Method, model_name

RULES = "4"  # raise it when a release scores differently, and stored hits are made again


class Checkpoint(NamedTuple):
    """What all hits are up to date with."""

    model: str
    edits: str
    position: Position
    acronyms: dict[str, list[str]] | None = None  # by title, the look-up keys of those that the stream has defined
    mixed: bool = False  # whether hits of another model or of a partial run were kept among them

    def adds_nothing_to(self, last: "Checkpoint | None") -> bool:
        return last is not None and last[:2] == self[:2] and last.position.covers(self.position)


class Basis(NamedTuple):
    """What one entity's hits were scored from."""

    signature: str
    taught: list[str]
    findings: list[Finding]  # but for those of the taught forms, which count at any hour


CHECKPOINT, SCORED = Progress("checkpoint", Checkpoint), Progress("scored", Basis)


def read_checkpoints(collection: Collection, method: Method) -> tuple[Checkpoint, Checkpoint | None]:
    """The checkpoint that scoring would reach now, and the last one. Take them before reading any document."""
    model = key_id(RULES, method.name, model_version(collection, model_name(method)) or "")
    found = read_together(collection, {EDITS: [""], LOADS: [""], CHECKPOINT: [""]})
    edits, loads = found[EDITS].get("", {}).get("stamp", ""), found[LOADS].get("", NO_LOADS)
    return Checkpoint(model, edits, loads.position), found[CHECKPOINT].get("")


def bases(linker: Linker, targets: Iterable[Target]) -> dict[str, Basis]:
    return {
        each.entity.title: Basis(
            linker.signature(each), sorted(each.taught), [one for one in each.past if one.name not in each.taught]
        )
        for each in targets
    }


def acronym_keys(targets: Iterable[Target]) -> dict[str, list[str]]:
    defined = {each.entity.title: [form for form in each.forms if form.origin == DEFINED] for each in targets}
    return {title: sorted(form_keys(forms)) for title, forms in defined.items() if forms}


def save_checkpoint(collection: Collection, checkpoint: Checkpoint, scored: dict[str, Basis]) -> None:
    """The checkpoint goes last, since it vouches for the bases."""
    SCORED.write(collection, scored)
    CHECKPOINT.write(collection, {"": checkpoint})


def forget_checkpoint(collection: Collection) -> None:
    CHECKPOINT.write(collection, {"": None})
