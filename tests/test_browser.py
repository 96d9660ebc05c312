"""The review editor and both reports, end to end in Chromium."""

import json
import os
import shutil
from contextlib import ExitStack
from dataclasses import replace

import pytest
from conftest import DATA, DE, EN, run_app
from editor_mocks import CATALOG, create_file_app, create_scripted_engine
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from ufer.adaptation.summary import Summary
from ufer.checking.findings import Finding
from ufer.editing.terminology import Glossary
from ufer.report import adaptation_report, render_check_report
from ufer.runtime.run_directory import read_json
from ufer.server.app import create_app
from ufer.server.service import Service
from ufer.text.words import Occurrence

pytestmark = pytest.mark.slow

HOSTILE = "<img src=x onerror=\"document.title='ran'\"><script>document.title='ran'</script>"
FLAGS = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"
SOURCE = "We sat on the bank.\n\nThey slept on the bank.\nThe money is in the bank."
DRAFT = ["Wir saßen an der Bank.", "Sie schliefen an der Bank.", "Das Geld ist in der Bank."]
TRANSLATION = ["Wir saßen am Ufer.", "Sie schliefen am Ufer.", DRAFT[2]]


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as driver:
        yield driver


class Page:
    """The editor as a person uses it. Each assertion waits until it holds."""

    def __init__(self, browser):
        self.browser, self.url, self._server = browser, "", ExitStack()

    def start_server(self, app):
        """A restart uses the same port, as the browser stores work by origin."""
        self.url = self._server.enter_context(run_app(app, int(self.url.rpartition(":")[2] or 0)))

    def stop_server(self):
        self._server.close()

    def open(self, app=None):
        if app:
            self.start_server(app)
        self.browser.get(self.url)
        self.find("body[aria-busy=false]")

    def resize(self, width):
        metrics = {"width": width, "height": 800, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)

    def wait_until(self, condition, describe=str):
        try:
            return WebDriverWait(self.browser, 30, 0.02).until(lambda _: condition())
        except Exception as error:
            raise AssertionError(f"{describe()} {self.get_texts('#error, #status')}") from error

    def find(self, selector, text=""):
        """Return the first visible element whose text starts with `text`."""
        script = """return [...document.querySelectorAll(arguments[0])].find(
            (e) => e.checkVisibility() && e.textContent.startsWith(arguments[1]))"""
        return self.wait_until(
            lambda: self.browser.execute_script(script, selector, text), lambda: (selector, text)
        )

    def get_texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def assert_texts(self, selector, expected):
        self.wait_until(
            lambda: self.get_texts(selector) == expected, lambda: self.get_texts(selector)
        )

    def assert_translations(self, *expected):
        self.assert_texts(".text.target", list(expected))

    def click(self, text, selector="button"):
        self.find(selector, text).click()

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def press_with_control(self, key):
        ActionChains(self.browser).key_down(Keys.CONTROL).send_keys(key).key_up(
            Keys.CONTROL
        ).perform()

    def submit_text(self, source, translation=""):
        script = "arguments[0].focus(); document.execCommand('selectAll'); document.execCommand('insertText', false, arguments[1])"
        for selector, text in (("#translation", translation), ("#source", source)):
            self.browser.execute_script(script, self.find(selector), text)
        self.press_with_control(Keys.ENTER)
        self.find(".row")


@pytest.fixture(scope="module")
def scripted(encoder):
    with create_scripted_engine(encoder) as engine:
        yield engine


@pytest.fixture
def page(browser, tmp_path):
    page = Page(browser)
    page.resize(1280)
    download = {"behavior": "allow", "downloadPath": str(tmp_path / "downloads")}
    browser.execute_cdp_cmd("Browser.setDownloadBehavior", download)
    yield page
    browser.execute_script("localStorage.clear(); sessionStorage.clear()")
    browser.get("about:blank")
    page.stop_server()
    assert [entry for entry in browser.get_log("browser") if entry["source"] != "network"] == []


@pytest.fixture
def text_page(page, scripted):
    page.open(create_app(Service(scripted)))
    return page


@pytest.fixture
def catalog(write):
    return write("de.po", CATALOG)


@pytest.fixture
def file_page(page, scripted, catalog):
    page.open(create_file_app(scripted, catalog, review=catalog.with_name("review.json")))
    return page


def read_statuses(catalog):
    findings = json.loads(catalog.with_name("review.json").read_text())["findings"]
    return [finding["status"] for finding in findings]


def test_an_applied_edit_is_marked_and_explained(text_page):
    page = text_page
    page.submit_text(SOURCE)
    page.assert_translations(*TRANSLATION)
    page.assert_texts(".row .word[data-state=applied]", ["bank", "Ufer"] * 2)
    assert page.find(".source").rect["y"] == page.find(".target").rect["y"]
    page.click("Ufer", ".word")
    page.find(".card p", "The draft had Bank.")
    page.find(".card p", "ufer reads “bank” as: the land along a river")
    sense = page.find(".sense").text
    assert all(part in sense for part in ("%", "the land along", "We sat fishing", "Böschung"))
    page.click("Back to “Bank”")
    page.assert_translations(DRAFT[0], *TRANSLATION[1:])


def test_a_translation_from_elsewhere_is_checked_and_marked_without_color(text_page):
    page = text_page
    page.submit_text(
        "🙂 We sat on the bank.\nThe dog has 3 legs.",
        "🙂 Wir saßen an der Bank.\nDer Hund hat 4 Beine.",
    )
    page.assert_texts(".row .word[data-state=suggested]", ["bank", "Bank"])
    assert page.find(".word", "Bank").value_of_css_property("text-decoration-style") == "dashed"
    script = "return [...document.querySelectorAll('.flagged .text')].map((e) => getComputedStyle(e, '::before').content)"
    assert ["⚠" in symbol for symbol in page.browser.execute_script(script)] == [True, True]
    page.click("Bank → Ufer", ".chip")
    page.click("Accept “Ufer”")
    page.assert_translations("🙂 Wir saßen am Ufer.", "Der Hund hat 4 Beine.")
    assert page.find(".word", "Ufer").value_of_css_property("text-decoration-style") == "double"
    page.find("#word-title", "Check this entry")
    page.click("Edit the sentence")
    page.find(".retype textarea").send_keys(Keys.BACKSPACE * 8, "3 Beine.", Keys.ENTER)
    page.assert_translations("🙂 Wir saßen am Ufer.", "Der Hund hat 3 Beine.")
    page.assert_texts(".flagged", [])


def test_a_pick_changes_one_use_and_applying_it_to_all_is_one_step(text_page):
    page = text_page
    page.submit_text(SOURCE)
    page.click("bank", ".word")
    page.click("Böschung", ".sense button")
    picked = ["Wir saßen an der Böschung.", *TRANSLATION[1:]]
    page.assert_translations(*picked)
    page.click("Use for every “bank” in this sense")
    page.assert_translations(picked[0], "Sie schliefen an der Böschung.", DRAFT[2])
    page.click("Undo")
    page.assert_translations(*picked)
    page.click("Undo")
    page.assert_translations(*TRANSLATION)
    page.click("Redo")
    page.assert_translations(*picked)


def test_a_typed_word_is_inflected_or_else_offered_for_confirmation(text_page):
    page = text_page
    page.submit_text("We sat on the bank.")
    page.click("Ufer", ".word")
    page.find("#own-input").send_keys("Küste", Keys.ENTER)
    page.assert_translations("Wir saßen an der Küste.")
    page.find("#own-input").send_keys("Xqzzy", Keys.ENTER)
    variant = page.find(".variant")
    page.assert_translations("Wir saßen an der Küste.")
    variant.click()
    page.assert_translations("Wir saßen an der Xqzzy.")


def test_the_person_names_the_word_to_replace_if_ufer_cannot(text_page):
    page = text_page
    page.submit_text("We sat on the bank.", "Wir saßen an der Mauer.")
    page.click("bank", ".word")
    page.click("Ufer", ".sense button")
    page.find(".card p", "No word of the translation stands for it.")
    page.find("#replaced").send_keys("Mauer")
    page.click("Ufer", ".sense button")
    page.assert_translations("Wir saßen am Ufer.")


def test_the_keyboard_alone_reaches_any_word(text_page):
    page = text_page
    page.press("The money is in the bank.", Keys.TAB * 3, Keys.ENTER)
    page.assert_translations(DRAFT[2])
    page.press(Keys.DOWN, Keys.LEFT, Keys.ENTER)
    page.find(".sense")
    page.press("2")
    page.assert_translations("Das Geld ist im Kreditinstitut.")
    page.press("t", "Sparkasse", Keys.ENTER)
    page.assert_translations("Das Geld ist in der Sparkasse.")
    page.press("uu")
    page.assert_translations(DRAFT[2])
    page.press("U?")
    page.find("dialog dd", "Next or previous finding")
    page.assert_translations("Das Geld ist im Kreditinstitut.")


def test_pasted_work_survives_a_stopped_server_and_a_reload(text_page, scripted):
    page = text_page
    page.submit_text(SOURCE)
    page.press("jr")
    page.assert_translations(DRAFT[0], *TRANSLATION[1:])
    page.find(".sense")
    page.stop_server()
    page.click("Böschung", ".sense button")
    page.find("#error p", "The server does not answer. Your work is kept")
    page.click("Edit the sentence")
    page.find(".retype textarea").send_keys(" Gut.", Keys.ENTER)
    page.assert_translations(DRAFT[0], "Sie schliefen am Ufer. Gut.", DRAFT[2])
    page.press(Keys.DOWN, "e")
    page.find(".retype textarea").send_keys(" Halb")
    page.open(create_app(Service(scripted)))
    page.find(".retype textarea", f"{DRAFT[2]} Halb")
    page.click("Cancel")
    page.assert_translations(DRAFT[0], "Sie schliefen am Ufer. Gut.", DRAFT[2])
    page.press("uu")
    page.assert_translations(*TRANSLATION)


def test_editing_the_source_keeps_decisions_on_unchanged_paragraphs(text_page):
    page = text_page
    page.submit_text("We sat on the bank.")
    page.press("jr")
    page.click("Edit source")
    page.submit_text("The dog sleeps.\nWe sat on the bank.")
    page.assert_translations("Der Hund schläft.", DRAFT[0])


def test_work_in_a_later_format_is_left_alone(text_page):
    page, stored = text_page, '{"format":99}'
    page.browser.execute_script("localStorage['ufer:en:de'] = arguments[0]", stored)
    page.open()
    assert "needs a later ufer" in page.find("#error p").text
    page.submit_text("The dog sleeps.")
    assert page.browser.execute_script("return localStorage['ufer:en:de']") == stored


def test_the_translation_and_the_glossary_are_exported(text_page, tmp_path, scripted):
    page = text_page
    page.submit_text(SOURCE)
    page.click("bank", ".word")
    page.click("Böschung", ".sense button")
    expected = f"Wir saßen an der Böschung.\n\n{TRANSLATION[1]}\n{DRAFT[2]}"
    paths = [tmp_path / "downloads" / name for name in ("translation.de.txt", "glossary.tsv")]
    for label, path in zip(("Download", "Glossary"), paths, strict=True):
        page.click(label)
        page.wait_until(lambda path=path: path.exists() and path.stat().st_size)
    assert paths[0].read_text() == expected
    (term,) = Glossary(paths[1], EN, DE).terms
    assert (term.source, term.target, term.sense[:14]) == ("bank", "Böschung", "the land along")
    page.click("Copy")
    page.find("#status", "Copied")
    page.click("Edit source")
    page.find("#translation").send_keys(Keys.CONTROL, "v")
    assert page.find("#translation").get_property("value") == expected


def test_empty_and_error_states_say_what_to_do(page, scripted):
    page.open(create_app(Service(scripted), "secret"))
    page.click("Translate")
    page.find("#error p", "Paste or type some English text first.")
    page.find("#source").send_keys("The dog sleeps.")
    page.click("Translate")
    page.find("#error p", "Enter the server's API key")
    page.find("#api-key").send_keys("secret")
    page.click("Translate")
    page.assert_translations("Der Hund schläft.")
    page.click("Open")
    page.find("#empty", "No finding is open. Choose All")


def test_a_narrow_window_shows_the_word_and_its_panel(file_page):
    page = file_page
    page.resize(360)
    page.click("Bank", ".word")
    page.find(".sense")
    word, panel = page.find(".target .selected").rect, page.find("#panel").rect
    assert 0 < word["y"] < word["y"] + word["height"] <= panel["y"]
    assert page.browser.execute_script("return document.documentElement.scrollWidth") == 360
    page.click("Accept")
    page.find(".target", TRANSLATION[0])


def test_a_catalogs_queue_is_settled_by_keyboard_and_saved(file_page, catalog):
    page = file_page
    page.assert_translations(DRAFT[0], "Der Hund schläft im Garten.", DRAFT[1])
    page.press("jarr")
    page.find("#progress", "3 of 3 findings settled")
    page.press_with_control("s")
    page.find("#status", "Saved 1 entry to de.po, and the verdicts to review.json.")
    assert catalog.read_text() == CATALOG.replace(DRAFT[0], TRANSLATION[0])
    assert read_statuses(catalog) == ["accepted", "rejected", "rejected"]
    page.press("uuu")
    page.click("Save (3)")
    page.wait_until(lambda: read_statuses(catalog) == ["open"] * 3)
    assert catalog.read_text() == CATALOG


def test_filters_select_entries_and_an_entry_is_approved(file_page, catalog):
    page = file_page
    page.find("#kind").send_keys("placeholder")
    page.assert_translations("Der Hund schläft im Garten.")
    page.find("#kind").send_keys(Keys.HOME)
    page.click("All")
    page.press("/")
    page.press("SLEPT")
    page.assert_translations(DRAFT[1])
    page.press(Keys.BACKSPACE * 5)
    page.click("Unapproved")
    page.assert_translations(DRAFT[2])
    page.press(Keys.DOWN, "v")
    page.click("Save (1)")
    page.find("#status", "Saved")
    assert catalog.read_text() == CATALOG.replace("#, fuzzy\n", "")


def test_applying_a_pick_to_all_shows_the_rows_that_the_filter_hid(file_page):
    page = file_page
    page.press("/")
    page.press("sat on", Keys.ENTER)
    page.assert_translations(DRAFT[0])
    page.press("ja")
    ActionChains(page.browser).key_down(Keys.SHIFT).send_keys("a").key_up(Keys.SHIFT).perform()
    page.assert_translations(*TRANSLATION[:2])


def test_a_second_tab_takes_over_the_work(file_page):
    page, browser = file_page, file_page.browser
    first_tab = browser.current_window_handle
    browser.switch_to.new_window("tab")
    page.open()
    page.press("ja")
    page.find("#save", "Save (1)")
    browser.close()
    browser.switch_to.window(first_tab)
    page.find("#save", "Save (1)")


def test_a_pair_of_files_is_reviewed(page, scripted, write):
    path = write("de.txt", "\n".join(DRAFT))
    page.open(create_file_app(scripted, write("en.txt", SOURCE.replace("\n\n", "\n")), path))
    page.press("jaa")
    page.click("Save (2)")
    page.find("#status", "Saved 2 entries to de.txt")
    assert path.read_text() == "\n".join(TRANSLATION)


def test_a_change_on_disk_is_never_overwritten_and_no_pick_is_lost(file_page, catalog):
    page = file_page
    page.press("jaja")
    page.find("#save", "Save (2)")
    catalog.write_text(edited := CATALOG.replace("Sie schliefen ", "Sie dösten "))
    page.click("Save")
    page.find("#error p", "de.po has changed on disk, so nothing was saved.")
    assert catalog.read_text() == edited
    page.click("Reload the file")
    assert "Your unsaved version is “Sie schliefen am Ufer.”" in page.find("#conflicts p").text
    page.click("Save (1)")
    page.find("#status", "Saved 1 entry")
    assert catalog.read_text() == edited.replace(DRAFT[0], TRANSLATION[0])
    page.click("Use mine")
    page.find(".target", TRANSLATION[1])


def test_unsaved_work_on_a_file_survives_a_restart(file_page, scripted, catalog):
    page = file_page
    page.press("jar")
    page.find("#save", "Save (2)")
    page.stop_server()
    page.open(create_file_app(scripted, catalog, review=catalog.with_name("review.json")))
    page.click("Save (2)")
    page.find("#status", "Saved 1 entry")
    assert catalog.read_text() == CATALOG.replace(DRAFT[0], TRANSLATION[0])
    assert read_statuses(catalog) == ["accepted", "rejected"]
    page.open()
    assert not page.find("#save").is_enabled()


def test_a_long_catalog_has_few_rows_in_the_page(page, scripted, write):
    entries = (f'msgid "Page {n}"\nmsgstr "Seite {n}"\n\n' for n in range(500))
    page.open(create_file_app(scripted, write("de.po", "".join(entries))))
    page.find(".target", "Seite 0")
    page.press(Keys.END)
    page.find(".target", "Seite 499")
    assert len(page.get_texts(".row")) <= 100


def assert_shown_as_text(browser):
    assert HOSTILE in browser.find_element("tag name", "body").text
    assert browser.title != "ran"
    assert not browser.find_elements("css selector", "body img, body script")


def test_the_editor_shows_text_as_text_and_loads_nothing_from_outside(page, scripted, write):
    quoted = json.dumps(f"We sat on the bank. {HOSTILE}")
    entry = (
        f"#. {HOSTILE}\nmsgid {quoted}\nmsgstr {quoted.replace('We sat on the bank.', DRAFT[0])}\n"
    )
    page.open(create_file_app(scripted, write("<b>de.po", entry)))
    page.press("j")
    page.find(".sense")
    assert_shown_as_text(page.browser)
    page.find("#title", "<b>de.po")
    urls = page.browser.execute_script(
        "return performance.getEntriesByType('resource').map((e) => e.name)"
    )
    assert {url.startswith(page.url) for url in urls} == {True}


def test_the_reports_show_hostile_text_as_text(browser, write):
    word = Occurrence(f"bank {HOSTILE}", 0, 4)
    finding = Finding(word, "bank", word, (HOSTILE,), HOSTILE, 0.5, (word,), HOSTILE, fixed=HOSTILE)
    summary = Summary.from_json(read_json(DATA / "run-1/summary.json"))
    summary = replace(
        summary, words=[replace(summary.words[0], word=word, after=HOSTILE, examples=[word])]
    )
    for page in (render_check_report([finding], HOSTILE), adaptation_report(summary, HOSTILE, [])):
        browser.get(write("report.html", page).as_uri())
        assert_shown_as_text(browser)
        assert browser.find_element("tag name", "mark").text == "bank"
