import os
import shutil

import pytest
from selenium import webdriver
from selenium.common import WebDriverException
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

QUIET = "headless disable-gpu disable-quic no-first-run disable-sync"
QUIET += " disable-background-networking disable-component-update"
PAGES = [
    "/",
    "/items/steam",
    "/items/달빛통닭",
    "/items/",
    "/recommend?want=ramen",
    "/analyze",
    "/draft?keywords=pho",
    "/docs",
    "/nothing",
]


@pytest.fixture(scope="module")
def browser():
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (program and driver):
        pytest.skip("no browser: the pages were not tested. Install chromium and chromedriver.")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*QUIET.split(), *["no-sandbox"] * as_root]:
        options.add_argument(f"--{flag}")
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


def all_of(browser, selector):
    return browser.find_elements(By.CSS_SELECTOR, selector)


def press(browser, selector, *keys):
    """Type into an element, press Enter, and wait for the next page."""
    element = all_of(browser, selector)[0]
    element.send_keys(*keys, Keys.ENTER)
    # While the page is being replaced, Chromium may give an unknown error instead of "stale".
    WebDriverWait(browser, 30, 0.05, [WebDriverException]).until(staleness_of(element))


def test_from_a_search_to_the_sentences_by_keyboard(browser, address):
    browser.get(f"{address}/?lang=en")
    press(browser, "[name=q]", "ladle")
    press(browser, "tbody a")
    assert all_of(browser, "h1")[0].text == "Steam & Ladle" and all_of(browser, "svg.graph")
    count = int(all_of(browser, "a.positive")[0].text)
    press(browser, "a.positive")
    assert len(all_of(browser, "blockquote mark")) == count


def test_a_wish_shows_what_was_understood(browser, address):
    browser.get(f"{address}/recommend?lang=en")
    press(browser, "[name=want]", "ramen, no long wait, zorblat")
    tags = [tag.text for tag in all_of(browser, ".tag")]
    assert tags == ["Wanted: ramen", "Avoided: long wait", "Not found in any review: zorblat"]
    assert all_of(browser, ".reasons blockquote")
    press(browser, "[name=like]", "nowhere")
    assert "Unknown item" in all_of(browser, "[role=alert]")[0].text


def test_highlights_survive_emoji(browser, address):
    browser.get(f"{address}/analyze?lang=en")
    text = "😍😍 The broth was incredible.\nThe fries were cold."
    browser.execute_script(
        "arguments[0].value = arguments[1]", all_of(browser, "textarea")[0], text
    )
    press(browser, "button")
    assert [mark.text for mark in all_of(browser, "mark.feature")] == ["broth", "fries"]
    assert [mark.text for mark in all_of(browser, "mark.bad")] == ["cold2"]


def test_drafts_are_editable_and_marked(browser, address):
    browser.get(f"{address}/draft?lang=ko")
    press(browser, "[name=keywords]", "떡볶이")
    drafts = all_of(browser, "section textarea")
    assert len(drafts) == 3 and all("떡볶이" in draft.text for draft in drafts)
    assert [tag.text for tag in all_of(browser, ".tag")] == ["자동 생성"] * 3


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_pages_fit_a_phone_and_break_no_policy(browser, address, lang):
    phone = {"width": 360, "height": 740, "deviceScaleFactor": 1, "mobile": True}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    for path in PAGES:
        browser.get(f"{address}{path}{'&' if '?' in path else '?'}lang={lang}")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360, path
        assert len(all_of(browser, f"html[lang={lang}] h1")) == 1
    assert not [entry for entry in browser.get_log("browser") if entry["source"] == "security"]
