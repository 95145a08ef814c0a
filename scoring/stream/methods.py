"""What a method of filtering provides, and the methods by name."""

from importlib import import_module
from typing import NamedTuple, Protocol

from ...indexer.errors import BynameError
from ...indexer.records import Document
from ...indexer.store.collection import Collection
from ...indexer.store.model_files import SavedModel
from ...retrieval.identity.linking import Link
from ...retrieval.mentions.parsed_document import ParsedDocument
from ...retrieval.mentions.target import Target
from .hits import Offsets, Verdict

DEFAULT = "salience"
METHODS = {DEFAULT: "salience", "paper-forest": "paper", "paper-committee": "paper"}  # and their packages


class Shown(NamedTuple):
    """What a hit shows of its document's text."""

    mentions: list[str]
    snippet: str
    title_marks: Offsets
    snippet_marks: Offsets


class Pair(NamedTuple):
    """A document and an entity that it names, described for a model."""

    document: Document  # without its body
    origin: str
    sketch: bytes
    link: Link
    shown: Shown
    features: list[float]
    gist: bytes = b""

    @property
    def target(self) -> Target:
        return self.link.target


class Label(NamedTuple):
    pair: Pair
    rating: int | None  # None where a user corrected the entity's hits around it, and left this one alone
    sampled: bool  # whether a judgments file has it. People correct only errors, so corrections are no sample.


class Describer(Protocol):
    """Gives pairs their features. Documents come in order of time."""

    def describe(self, parsed: ParsedDocument, link: Link) -> list[float]: ...

    def complete(self, pairs: list[Pair]) -> None:
        """Fill in the features that are cheaper for many pairs at once."""


class Model(Protocol):
    importances: dict[str, float]
    notes: list[str]

    def judge(self, pairs: list[Pair], yes: bool = False) -> list[Verdict]: ...

    def stored(self) -> SavedModel: ...


class Method(Protocol):
    name: str
    learns: bool  # whether it takes the names that the stream teaches, and weighs each mention
    history: int  # for how many seconds a document bears on the features of later ones

    def describer(self, collection: Collection) -> Describer: ...

    def model(self, stored: SavedModel | None) -> Model:
        """The collection's stored model, or what stands in where it has none."""
        ...

    def fit(self, stored: SavedModel | None, labels: list[Label]) -> Model | None:
        """A new model, or None if the one in use is as good."""


def method_named(name: str | None) -> Method:
    name = DEFAULT if name in (None, "default") else name
    if name not in METHODS:
        raise BynameError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return import_module(f"{__package__}.{METHODS[name]}.method").method(name)


def model_name(method: Method) -> str:
    return f"stream-{method.name}"
