"""`paper-forest` and `paper-committee`: the paper's variants, features and cascade."""

from collections.abc import Sequence

from ....indexer.errors import BynameError
from ....indexer.formats.times import WEEK
from ....indexer.records import Entity
from ....indexer.store.collection import Collection
from ....indexer.store.model_files import SavedModel
from ....retrieval.identity.linker import ExactLinker, Linker
from ....retrieval.mentions.target import Target
from ..methods import Describer, Label, Method, Model
from .cascade import Cascade, fit_cascade
from .features import PaperDescriber


class _Paper:
    history = WEEK

    def __init__(self, name: str) -> None:
        self.name = name

    def linker(self, collection: Collection, entities: Sequence[Entity], everyone: bool = False) -> Linker:
        return ExactLinker(collection, [Target(entity, paper=True) for entity in entities])

    def describer(self, collection: Collection) -> Describer:
        return PaperDescriber(collection)

    def model(self, stored: SavedModel | None) -> Model:
        if stored is None:
            raise BynameError(
                f"{self.name} is not trained. Run `byname stream train JUDGMENTS --method {self.name}` first."
            )
        return Cascade.from_stored(stored)

    def fit(self, stored: SavedModel | None, labels: list[Label]) -> Model:
        rated = [(label.pair, label.rating) for label in labels if label.rating is not None]
        return fit_cascade([pair for pair, _ in rated], [rating for _, rating in rated], self.name == "paper-committee")


def method(name: str) -> Method:
    return _Paper(name)
