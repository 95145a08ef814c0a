import mwparserfromhell
import pytest

from byname.indexer.records import Document
from byname.tools.output.citations import cite_news


def cited(**fields):
    (template,) = mwparserfromhell.parse(cite_news(Document("1", 0, "Rain", **fields))).filter_templates()
    return {str(each.name): each.value.strip_code().strip() for each in template.params}


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Ann Lee, Bo Roe", ["Ann Lee", "Bo Roe"]),
        ("By Ann Lee, Bo Roe, and Cy Dale", ["Ann Lee", "Bo Roe", "Cy Dale"]),
        ("Ann Lee, Jr. & Bo Roe", ["Ann Lee, Jr.", "Bo Roe"]),
        ("Lee, Ann; Roe, Bo", ["Lee, Ann", "Roe, Bo"]),
        ("森川葉子, 山田一", ["森川葉子", "山田一"]),
    ],
)
def test_several_authors_are_numbered(byline, names):
    authors = {field: name for field, name in cited(author=byline).items() if field.startswith("author")}
    assert authors == {f"author{number}": name for number, name in enumerate(names, 1)}


@pytest.mark.parametrize("name", ["Lee, Ann", "Tolk and Wenn", "Department for Roads, Ports and Rural Affairs"])
def test_one_author_stays_whole(name):
    assert cited(author=name)["author"] == name


@pytest.mark.parametrize(
    ("source", "work"),
    [
        ("Skerry Post - News, sport and opinion from the isles", "Skerry Post"),
        ("Island Life | The Skerry Post", "The Skerry Post"),
        ("Skerry Post: Your Voice", "Skerry Post"),
        ("Skerry Post RSS Feed", "Skerry Post"),
        ("Latest news » Harbour Gazette", "Harbour Gazette"),
        ("Stoke-on-Sea News", "Stoke-on-Sea News"),
        ("Top Stories", "skerrypost.example"),
        ("First with the news that matters", "skerrypost.example"),
    ],
)
def test_the_work_is_the_outlet(source, work):
    assert cited(source=source, url="https://www.skerrypost.example/1")["work"] == work
