import standins

from byname.indexer.errors import EngineError
from byname.indexer.loading.stream import index_documents
from byname.indexer.records import Document
from byname.retrieval.entities.add import add_entities
from byname.scoring.stream import read_hits, update_hits

ALL = ["Mara Quill sails north", "Tobias Wren buys a ferry", "Mara Quill wins the prize"]
FEED = """<rss version="2.0"><channel><title>Gazette</title><item><title>Mara Quill wins</title><guid>1</guid>
<pubDate>1 Apr 2012 09:00 GMT</pubDate><description>Mara Quill won a prize.</description></item></channel></rss>"""


def test_reading_and_marking(reader, collection):
    assert reader.headlines == ALL and reader.texts(".followed a") == ["Mara Quill 3", "Tobias Wren 3"]
    assert reader.texts(".story:last-of-type .why a") == ["Mara Quill", "Tobias Wren"]
    assert reader.texts(".others a") == ["Prize for a novel"] and "Mara Quill" in reader.texts("h2 mark")
    assert "|author=Ann Lee |work=Gazette |date=2012-03-06 |access-date=" in reader.texts(".citation code")[-1]
    assert reader.press("Mark read", ".story:last-of-type").headlines == ALL[:2]
    assert reader.press("Undo").headlines == ALL
    reader.open(entity="Tobias Wren").press("Mark page read")
    assert reader.texts(".empty h2") == ["Nothing is unread"] and reader.texts(".followed a")[0] == "Mara Quill 3"

    reader.open()
    index_documents(collection, [Document("new", 1_330_000_000, "Mara Quill came late", "Mara Quill did.")])
    update_hits(collection)
    assert reader.press("Mark all read").headlines == ["Mara Quill came late"]
    assert len(reader.open("all").texts(".story.read")) == 3

    reader.open("read", id="ferry", entity="Tobias Wren")
    assert reader.texts(".text p") == ["Tobias Wren paid for it in cash.", "It sails in May."]
    assert reader.texts(".text mark") == ["Tobias Wren"] and "with confidence" in reader.texts("#why")[0]
    assert reader.open("read", id="ferry", name="May").texts(".text mark") == ["May"]
    assert reader.open("read", id="pen").texts(".text p") == ["The Inkwell told students about drafts."]


def test_rating_and_its_undo(reader):
    assert reader.press("relevant").texts("[aria-pressed=true]") == ["relevant"]
    assert reader.press("garbage").headlines == ALL[1:]
    assert reader.press("Undo").texts("[aria-pressed=true]") == ["relevant"]
    assert reader.press("relevant").texts("[aria-pressed=true]") == []
    assert reader.press("garbage").open("aside").headlines == ALL[:1]
    assert reader.press("central").headlines == [] and reader.open().headlines == ALL


def test_a_rating_in_a_list_is_the_storys_and_one_in_an_article_is_its_own(reader, collection):
    more = "The jury praised her patient sentences. Mara Quill thanked the lighthouse keepers for the Harbour Prize."
    index_documents(collection, [Document("more", 1_331_000_120, "Mara Quill wins the Harbour Prize", more)])
    update_hits(collection)

    def rated():
        return {hit.id: hit.rating for hit in read_hits(collection, "Mara Quill") if hit.judged}

    reader.open("read", id="more", entity="Mara Quill").press("neutral")
    assert reader.texts("#notice span") == ["Rated the article neutral for Mara Quill."] and rated() == {"more": 0}
    reader.open(entity="Mara Quill").press("relevant", ".story:last-of-type")
    assert reader.texts("#notice span") == ["Rated the story relevant for Mara Quill (3 articles)."]
    assert rated() == {"prize": 1, "copy": 1, "more": 1}
    reader.press("Undo")
    assert rated() == {"more": 0}


def test_reasons_are_given_on_request(reader):
    assert set(reader.texts(".why")) == {"Mara Quill", "Tobias Wren"}
    assert "in the headline" in reader.open(reader.page.css_first(".reasons").attributes["href"]).texts(".why")[0]


def test_a_bar_of_the_overview_leads_to_its_stories(reader, collection):
    index_documents(collection, [Document("later", 1_331_200_000, "Mara Quill returns", "Mara Quill is home.")])
    update_hits(collection)
    bars = [bar.attributes["href"] for bar in reader.open("entity", entity="Mara Quill").page.css("#timeline a")]
    assert [reader.open(bar).headlines for bar in bars] == [[ALL[0], ALL[2]], ["Mara Quill returns"]]


def test_comparing_and_a_bar_leads_to_its_stories(reader):
    assert reader.open("compare").texts("#chart") == []
    names = {"name1": "Mara Quill", "name2": "Tobias Wren"}
    assert reader.open("compare", **names).texts("#shared h3") == ALL[2:]
    assert reader.open(reader.page.css_first("#chart a").attributes["href"]).headlines == [ALL[0], ALL[2]]
    assert reader.open("all", since="2012-03-07").texts(".empty h2") == ["No story in this period"]
    assert (
        '"Mara Quill","2012-03-06"' in reader.client.get(reader.base + "compare", params=names | {"format": "csv"}).text
    )
    for bad in ({"by": "year"}, {"since": "soon"}, {"name3": "Nobody"}, {"since": "1d", "until": "2d"}):
        assert reader.open("compare", 400, **names | bad).texts("[role=alert]")


def test_search_and_bad_input(reader):
    assert len(reader.open("search", name="Mara Quill").headlines) == 3
    assert reader.open("search", name="Mara Quill", without="jury").headlines == ALL[:1]
    assert reader.open("search", **{"name": "inkwell", "with": "drafts"}).texts("h2 mark") == ["Inkwell"]
    reader.open("search", 400, name="Mara Quill", since="soon")
    assert reader.page.css_first("[name=since]").attributes["value"] == "soon" and reader.texts("[role=alert]")
    for address in ("?after=x", "?since=soon", "?entity=Nobody", "?least=x", "read?id=none", "aside?after=x", "edit"):
        assert reader.open(address, 400).texts("[role=alert]")
    assert reader.open("nowhere", 404).texts("h1") == ["There is no such page"]


def test_hits_follow_an_edit(reader):
    reader.open("edit", entity="Mara Quill").press("Add name", aliases="The Inkwell")
    assert reader.open().headlines == ["The Inkwell speaks", *ALL]
    assert "4 documents" in reader.open("entity", entity="Mara Quill").texts("#timeline")[0]
    reader.open("edit", entity="Mara Quill").press("Add rule", status=400, not_in="Harbour Road")
    assert reader.page.css_first("input[name=not_in]").attributes["value"] == "Harbour Road"
    assert reader.press("Add rule", not_in="The Inkwell told").texts("td q") == ["The Inkwell told"]
    assert not reader.press("Remove").texts("td q")
    reader.press("Save", about="A novelist.\n\nShe sails.", kind="person")
    assert reader.page.css_first("textarea").text() == "A novelist.\n\nShe sails."
    assert reader.press("Block", "tr:nth-child(2)").texts("s") == ["The Inkwell"] and reader.open().headlines == ALL
    reader.open("edit", entity="Mara Quill").press("Remove Mara Quill")
    assert reader.open().texts(".followed a") == ["Tobias Wren 3"]


def test_from_the_first_page_to_the_first_story(collection, serve):
    reader = serve(collection).open()
    reader.press("Follow", status=400, title=" ").press("Follow", status=400, title="A", kind="fish")
    reader.press("Follow", status=400, title="?!", about="A novelist.")
    assert reader.texts("textarea") == ["A novelist."]
    reader.press("Follow", title="Mara Quill", about="A novelist.", kind="person")
    assert reader.open().texts(".empty h2") == ["No stories yet"]
    assert reader.press("Fetch now").texts(".empty h2") == ["No sources yet"]
    reader.press("Import", status=400, files={"file": ("feeds.opml", b"not a list")})
    assert reader.texts("[role=alert]")[0].startswith("The file: is not OPML")
    with standins.Files() as web:
        feed = web.put("feed.xml", FEED)
        reader.press("Add", status=400, address=feed + "-gone")
        assert reader.page.css_first("[name=address]").attributes["value"] == feed + "-gone"
        opml = f'<opml><body><outline text="A" xmlUrl="{feed}"/><outline text="B" xmlUrl="{feed}-gone"/></body></opml>'
        assert reader.press("Import", files={"file": ("feeds.opml", opml.encode())}).texts("#notice") == [
            "Added 2 sources."
        ]
        assert reader.open().headlines == ["Mara Quill wins"]
    assert reader.press("Mark all read").texts(".failing") == ["1 source could not be fetched."]
    assert reader.open("sources").texts("td bdi") == ["B", "A"] and reader.texts(".tools .failing") == ["1 failing"]
    assert reader.press("Yes, remove").texts("td bdi") == ["A"] and feed in reader.client.get(reader.base + "opml").text


def test_an_engine_that_is_down_is_named(reader, collection, monkeypatch):
    def refuse(*_, **__):
        raise EngineError("The engine cannot be reached.")

    with monkeypatch.context() as patch:
        patch.setattr(collection.engine, "request", refuse)
        assert reader.press("Mark read", status=503).texts("[role=alert]") == ["The engine cannot be reached."]
        reader.open("sources", 503)
    assert reader.open().headlines == ALL


def test_text_stays_text(collection, serve):
    markup = """"'><img src=x><script>alert(1)</script>{{ 7 * 7 }}&amp;"""
    name, id = f"Mara Quill {markup}", f"a_b.c#?&/\n{markup}"
    text = f"Mara Quill {markup}"
    index_documents(collection, [Document(id, 1_331_000_000, text, text + " spoke.", markup, "javascript:x()", markup)])
    (entity,) = add_entities(collection, name, about=markup, aliases=["Mara Quill"]).entities
    reader = serve(collection)
    for path in ("", "all", "doubtful", "aside", "read", "search", "entities", "entity", "edit", "compare"):
        name = entity.title if path == "compare" else "Mara Quill"
        page = reader.open(path, entity=entity.title, id=id, name=name, back="javascript:x()").page
        assert len(page.css("script")) == 1 and not page.css("img, [style]"), path
        assert all(link.attributes["href"][0] in "/#" for link in page.css("a")), path
    assert reader.open().headlines == [text] and reader.press("Mark read").headlines == []
    assert reader.open("all").press("neutral").texts("[aria-pressed=true]") == ["neutral"]
