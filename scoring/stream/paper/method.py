"""`paper-forest` and `paper-committee`: the paper's variants, features and cascade."""

from ....indexer.errors import BynameError
from ....indexer.formats.times import WEEK
from ....indexer.store.collection import Collection
from ....indexer.store.model_files import SavedModel
from ..methods import Describer, Label, Method, Model
from .cascade import Cascade, fit_cascade
from .features import PaperDescriber


class _Paper:
    learns, history = False, WEEK

    def __init__(self, name: str) -> None:
        self.name = name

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
