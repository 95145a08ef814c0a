import os
import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from byname.indexer.sources.manage import add_sources

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if not path and not os.environ.get("CI"):
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def test_a_morning_by_keyboard(browser, reader):
    page, faults = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.on("pageerror", faults.append)
    page.on("console", lambda message: faults.append(message.text))
    page.goto(reader.server.link)
    current, keys = page.locator(".current h2"), page.keyboard.type

    keys("jjk3")
    expect(page.locator(".current [aria-pressed=true]")).to_have_text("relevant")
    keys("mm")  # the second is typed before the first is done
    expect(page.locator(".story h2")).to_have_text(["Mara Quill wins the prize"])
    keys("u")
    expect(current).to_have_text("Tobias Wren buys a ferry")
    keys("jc")
    expect(page.locator("#notice")).to_have_text("Copied the citation.")
    assert page.evaluate("navigator.clipboard.readText()").startswith("{{cite news |title=Mara Quill wins the prize")
    keys("e4")
    expect(page.locator("#notice span")).to_have_text("Rated the story central for Tobias Wren (2 articles).")
    with page.expect_navigation():
        keys("ko")
    expect(page.locator(".text mark")).to_have_text("Tobias Wren")
    with page.expect_navigation():
        keys("m")
    expect(page.locator(".story")).to_have_count(1)
    keys("?")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    with page.expect_navigation():
        keys("/")
    expect(page.get_by_label("Any name")).to_be_focused()
    with page.expect_navigation():
        keys("Inkwell\n")
    expect(page.locator(".story h2")).to_have_text("The Inkwell speaks")
    with page.expect_navigation():
        keys("ge")
    expect(page.locator("h1")).to_have_text("Entities")
    assert not faults


def test_a_page_shows_what_the_background_has_done(browser, reader, collection, tmp_path):
    page, go_on = browser.new_page(), threading.Event()
    reader.server.inbox.background.start("Waiting", lambda: go_on.wait(60) and add_sources(collection, tmp_path))
    page.goto(reader.server.link)
    page.goto(reader.base + "sources")
    expect(page.locator("#working")).to_contain_text("Waiting")
    go_on.set()
    expect(page.locator("td bdi")).to_have_text(tmp_path.name)


def test_without_scripts_on_a_narrow_screen(browser, reader):
    page = browser.new_page(java_script_enabled=False, viewport={"width": 360, "height": 700}, color_scheme="dark")
    page.goto(reader.server.link)
    page.get_by_role("button", name="garbage").first.click()
    expect(page.locator(".story")).to_have_count(2)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".story")).to_have_count(3)
    page.get_by_role("link", name="Entities").click()
    page.get_by_label("Name", exact=True).fill("The Inkwell")
    page.get_by_role("textbox", name="Description").fill("A column about writing.")
    page.get_by_role("button", name="Follow").click()
    expect(page.locator("h1")).to_have_text("The Inkwell")
    for path in (
        "",
        "entities",
        "sources",
        "search",
        "compare?name1=Mara+Quill&name2=Tobias+Wren",
        "entity?entity=Mara+Quill",
        "edit?entity=Mara+Quill",
        "read?id=prize",
    ):
        page.goto(reader.base + path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, path


def test_a_curator_checks_a_change_chooses_its_source_and_takes_it_away(browser, curator):
    page, faults = browser.new_page(permissions=["clipboard-read", "clipboard-write"]), []
    page.on("pageerror", faults.append)
    page.goto(curator.server.link)
    page.goto(curator.base + "claims?entity=Ines+Varga")
    departure = page.locator(".change", has_text="Departure")
    expect(departure.locator(".history")).to_contain_text("expected: Ines Varga is expected to resign")
    sentence = departure.locator("h2").inner_text()
    departure.locator("h2 a").click()
    expect(page.locator(".text mark")).to_have_text(sentence)
    page.get_by_text("← Back").click()
    departure.get_by_text("Choose a source").click()
    other = departure.locator("[type=radio]").last
    outlet = other.get_attribute("value")
    other.check()
    departure.get_by_role("button", name="Accept").click()
    expect(departure).to_have_count(0)
    page.get_by_role("link", name="Wikitext").click()
    page.get_by_role("button", name="Copy").click()
    expect(page.locator("#notice")).to_have_text("Copied all that was accepted.")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f"url=https://{outlet}.example/1" in copied and f"* {sentence}" not in copied
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_text() == copied
    assert not faults


def test_a_slow_double_click_decides_one_item(browser, curator):
    page = browser.new_page()
    page.goto(curator.server.link)
    page.goto(curator.base + "claims?entity=Ines+Varga")
    accept, posts = page.locator(".change").get_by_role("button", name="Accept"), []
    page.on("request", lambda request: request.method == "POST" and posts.append(request.url))
    accept.first.click()
    expect(accept).to_have_count(1)
    accept.hover()  # the next item's button has come under the pointer
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.reload()
    expect(accept).to_have_count(1)
    assert len(posts) == 1
