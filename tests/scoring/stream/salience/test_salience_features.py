import numpy as np
import pytest

from byname.indexer.formats.topics import topic_of
from byname.indexer.records import Document
from byname.indexer.store.model_files import SavedModel
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity.linker import Linker
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import Target
from byname.scoring.stream.salience.features import FEATURES, SalienceDescriber
from byname.scoring.stream.salience.method import shipped_model
from byname.scoring.stream.salience.model import Salience
from byname.scoring.stream.trees import Trees

FILLER = "Prices rose again as the traders waited for the harvest. " * 30


def features(title, body):
    parsed = ParsedDocument(Document("a", 0, title, body))
    [link] = Linker(None, [Target(describe(topic_of("Mara Quill")))]).link([parsed])[0]
    return SalienceDescriber().describe(parsed, link)


def odds(model, title, body):
    return model.explain(np.array([features(title, body)], np.float32))[0][0]


def test_the_features_on_a_case_small_enough_to_count():
    row = features("Mara Quill wins", "In Orvane Tesmark, Mara Quill said little. They thanked Mara Quill.")
    expected = {
        "in_lead": 1, "first_word": 3, "length": 11, "mentions": 3, "early_mentions": 100 / 103 + 100 / 109,
        "spread": 6 / 11, "names_before": 1, "listed": 0.5, "speaks": 0.5, "embedded": 0,
    }  # fmt: skip
    assert {name: row[FEATURES.index(name)] for name in expected} == pytest.approx(expected)


def test_the_shipped_model_prefers_the_headline_to_the_opening_and_that_to_the_end():
    named = "They thanked Mara Quill. "
    headline, opening, end = (
        odds(shipped_model(), *text)
        for text in (("Mara Quill wins", named + FILLER), ("Prices", named + FILLER), ("Prices", FILLER + named))
    )
    assert headline > opening > end and headline > 0 > end


def test_a_stored_regression_does_without_a_feature_that_is_gone():
    about = {"features": ["subject", "mentions"], "shift": 1.0, "weights": {"subject": [5, 1], "mentions": [2, 0]}}
    model = Salience.from_stored(SavedModel(about, Trees.constant(0).arrays("trees")))
    assert odds(model, "", "Mara Quill spoke.") == pytest.approx(1 + 2 * np.log(2))
