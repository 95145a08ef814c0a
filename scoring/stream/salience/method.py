"""`salience`, the default method: the linker decides identity, and a model judges how much a document says."""

from functools import cache
from pathlib import Path

from ....indexer.store.collection import Collection
from ....indexer.store.model_files import SavedModel, load_model
from ..methods import DEFAULT, Describer, Label, Method, Model
from .features import SalienceDescriber
from .model import Salience

SHIPPED = Path(__file__).with_name("default-model.npz")


@cache
def shipped_model() -> Salience:
    return Salience.from_stored(load_model(SHIPPED))


class _Default:
    name, learns, history = DEFAULT, True, 0

    def describer(self, collection: Collection) -> Describer:
        return SalienceDescriber()

    def model(self, stored: SavedModel | None) -> Salience:
        return Salience.from_stored(stored) if stored else shipped_model()

    def fit(self, stored: SavedModel | None, labels: list[Label]) -> Model | None:
        from .fit import better_model

        return better_model(shipped_model(), self.model(stored), labels)


def method(name: str) -> Method:
    return _Default()
