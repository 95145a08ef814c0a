"""The inbox's export of the sources."""

import httpx

from byname.indexer import add_sources


def test_secrets_are_exported_only_on_request(reader, collection):
    add_sources(collection, "https://me:hunter2@a.example/search?key=hunter2&q={name}")
    address = httpx.URL(reader.base).join("opml")
    text = reader.client.get(address).text
    assert "hunter2" not in text and "search?q={name}" in text and "Left out: the password, key=." in text
    assert "me:hunter2@" in reader.client.get(address, params={"secrets": "yes"}).text
