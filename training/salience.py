"""Rebuild the shipped stream model from Reuters before the split and the openly licensed part of GUM.

Both are also cut to teasers, and GUM to headlines, so that the model has seen texts of every length.
"""

import logging
import lzma
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
import orjson
from sklearn.linear_model import LogisticRegression

from benchmarks.data import DATA, load_news, news_documents, news_split, scratch_collection
from byname.indexer.formats.runs import read_judgments
from byname.indexer.formats.topics import topic_of
from byname.indexer.records import CENTRAL, Document
from byname.indexer.store.model_files import save_model
from byname.indexer.text.splitter import sentences
from byname.indexer.text.tokenizer import name_key
from byname.retrieval.entities.describe import describe
from byname.retrieval.identity.learning import open_linker
from byname.retrieval.identity.linker import Linker
from byname.retrieval.mentions.parsed_document import ParsedDocument
from byname.retrieval.mentions.target import Target
from byname.scoring.stream.salience.features import FEATURES, SalienceDescriber
from byname.scoring.stream.salience.fit import boost, entity_weights
from byname.scoring.stream.salience.method import SHIPPED
from byname.scoring.stream.salience.model import Salience
from byname.scoring.stream.train import Labels, labels_of

# These were chosen by cross-validation on Reuters before the split, together with the two tagged sets.
LINEAR = """in_lead first_word mentions length rank_among_names names_before listed embedded by_adjective subject
    after_preposition spread profile_cosine related_entities""".split()
SHARES = {"news": 1.0, "news teasers": 0.2, "gum": 0.4, "gum teasers": 0.1, "gum headlines": 0.03}
SHIFT, BY_LENGTH = 0.25, 1.0


class Row(NamedTuple):
    entity: str
    central: bool
    features: list[float]


def teaser(document: Document) -> Document:
    first, second, *_ = *sentences(document.body[:1000]), "", ""
    return document._replace(title="", body=(first if len(first) > 120 else f"{first} {second}")[:400])


def rows(linker: Linker, documents: Iterable[Document], labels: Labels) -> Iterator[Row]:
    describer = SalienceDescriber()
    for parsed in map(ParsedDocument, documents):
        for link in linker.link([parsed])[0]:
            title = link.target.entity.title
            if (rating := labels.get((parsed.document.id, title))) is not None and not link.namesake:
                yield Row(title, rating == CENTRAL, describer.describe(parsed, link))


def news_rows() -> dict[str, list[Row]]:
    documents = news_documents(news_split())
    with scratch_collection("fit") as collection:
        entities = load_news(collection, until=news_split())
        labels = labels_of(read_judgments(DATA / "news/judgments.tsv"), entities)
        linker = open_linker(collection, entities)
        cut = (teaser(document) for document in documents if document.body)
        return {"news": list(rows(linker, documents, labels)), "news teasers": list(rows(linker, cut, labels))}


def gum_rows() -> dict[str, list[Row]]:
    folder, found = DATA / "salience", defaultdict(list)
    names = {
        title: rest for title, *rest in (line.split("\t") for line in (folder / "names.tsv").read_text().splitlines())
    }
    judged = defaultdict(dict)
    for id, name, rating, _ in (line.split("\t") for line in (folder / "judgments.tsv").read_text().splitlines()):
        judged[id][name] = int(rating)
    for record in map(orjson.loads, lzma.decompress((folder / "documents.jsonl.xz").read_bytes()).splitlines()):
        if not record["licence"].startswith("CC-BY") or "NC" in record["licence"]:
            continue
        targets, labels = {}, {}
        for name, rating in judged[record["id"]].items():
            if name_key(name):
                entity = describe(topic_of(name))
                entity.aliases = names.get(name, [])
                targets[entity.title], labels[record["id"], entity.title] = Target(entity), rating
        linker, whole = Linker(None, list(targets.values())), Document(record["id"], 0, record["title"], record["body"])
        for part, document in (
            ("gum", whole),
            ("gum teasers", teaser(whole)),
            ("gum headlines", whole._replace(body="")),
        ):
            found[part] += rows(linker, [document], labels)
    return found


def fit(parts: dict[str, list[Row]]) -> Salience:
    every = [row for part in parts.values() for row in part]
    features, central = np.array([row.features for row in every], np.float32), np.array([row.central for row in every])
    weights = np.concatenate(
        [
            entity_weights([row.entity for row in part])[1] * SHARES[name] * 3000 / len(part)
            for name, part in parts.items()
        ]
    )
    logs = np.log1p(features[:, [FEATURES.index(name) for name in LINEAR]], dtype=float)
    means = np.average(logs, axis=0, weights=weights).round(4)
    # GUM calls fewer entities salient than editors tag. An intercept of its own lets it teach only the order.
    columns = np.c_[logs - means, [name.startswith("gum") for name, part in parts.items() for _ in part]]
    linear: Any = LogisticRegression(C=3, max_iter=1000).fit(columns, central, weights)
    trees, _ = boost(features, central, weights, linear.decision_function(columns))
    slopes = dict(zip(LINEAR, zip(linear.coef_[0].round(4).tolist(), means.tolist(), strict=False), strict=True))
    model = Salience(trees, round(float(linear.intercept_[0]) + SHIFT, 4), slopes, BY_LENGTH)
    moved = np.abs(model.explain(features)[1]).mean(axis=0)
    model.importances = dict(zip(FEATURES, (moved / moved.sum()).round(4).tolist(), strict=True))
    return model


def main() -> None:
    logging.disable(logging.WARNING)
    parts = news_rows() | gum_rows()
    save_model(SHIPPED, *fit(parts).stored())
    print(", ".join(f"{name}: {len(part):,} pairs" for name, part in parts.items()))


if __name__ == "__main__":
    main()
