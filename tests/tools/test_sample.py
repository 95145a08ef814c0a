import hashlib
import lzma

import pytest
from hypothesis import given
from hypothesis import strategies as st

from byname.indexer.formats.kba_chunks import read_chunk
from byname.indexer.formats.runs import read_judgments
from byname.indexer.formats.times import hour_name, stream_id_time
from byname.indexer.formats.topics import read_topics
from byname.indexer.wikipedia.dumps import Dump, find_pages
from byname.indexer.wikipedia.wikitext import parse_article
from byname.tools.demo.sample import encode_chunk, kba_document, write_sample


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return write_sample(tmp_path_factory.mktemp("sample") / "new")


def test_it_is_the_same_every_time(sample, tmp_path):
    def contents(folder):
        return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}

    assert contents(write_sample(tmp_path).folder) == contents(sample.folder)


def test_chunks_are_named_and_filed_as_in_the_corpus(sample):
    ids = []
    for chunk in sample.stream.glob("*/*"):
        documents = list(read_chunk(chunk))
        digest = hashlib.md5(lzma.decompress(chunk.read_bytes())).hexdigest()
        assert chunk.name == f"{documents[0].source}-{len(documents)}-{digest}.sc.xz"
        assert {hour_name(document.time) for document in documents} == {chunk.parent.name}
        assert not any(mark in d.title + d.body for d in documents for mark in ("{", "|", " / ", "NAME", "SHORT"))
        ids += [document.id for document in documents]
    assert len(ids) == len(set(ids)) > 300
    assert {judgment.document for judgment in read_judgments(sample.judgments)} < set(ids)


def test_every_entity_has_every_rating_on_both_sides_of_the_split(sample):
    kinds = {(j.entity, j.rating, stream_id_time(j.document) < sample.split) for j in read_judgments(sample.judgments)}
    assert len(kinds) == 4 * 4 * 2
    assert {entity for entity, _, _ in kinds} == {topic.target_id for topic in read_topics(sample.topics)}


def test_every_entity_has_a_page_with_bold_names_redirects_and_anchors(sample):
    pages = find_pages(Dump(sample.dump), [topic.title for topic in read_topics(sample.topics)])
    assert len(pages) == 4
    assert all(parse_article(page.wikitext).bold and page.redirects and page.anchors for page in pages.values())
    assert pages["Orvane Maritime Authority"].anchors["OMA"] == 2


def test_every_label_is_of_a_fact_whose_person_has_sentences(sample):
    sentences = sample.sentences.read_text()
    for relation, path in sample.facts.items():
        facts = [tuple(line.split("\t")) for line in path.read_text().splitlines()]
        labels = (sample.train[relation].read_text() + sample.test[relation].read_text()).splitlines()
        assert set() < {tuple(line.split("\t")[:2]) for line in labels} < set(facts)
        assert all(f"[{name.replace(' ', '_')}|" in sentences for name, _ in facts)


words = st.text(st.characters(categories=["L", "N"]), min_size=1)


@given(st.lists(st.builds(kba_document, st.integers(10**9, 2 * 10**9), words, words, words, words), min_size=1))
def test_an_encoded_chunk_reads_back(tmp_path, documents):
    (tmp_path / "chunk").write_bytes(encode_chunk(documents))
    assert list(read_chunk(tmp_path / "chunk")) == documents
