"""The review editor in Chromium: the time from an action to the frame that shows its result."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from importlib.resources import files
from itertools import cycle, islice
from pathlib import Path

import common
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait
from translate.storage import pypo

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1280,900"
)
HELPERS = """
const done = arguments[arguments.length - 1];
const find = (selector) => document.querySelector(selector);
const waitForFrame = () => new Promise((r) => requestAnimationFrame(() => setTimeout(r)));
const press = (key) => document.body.dispatchEvent(new KeyboardEvent("keydown", {key, bubbles: true}));
async function measure(action, isDone) {
  const start = performance.now();
  action();
  do await waitForFrame(); while (!isDone());
  return performance.now() - start;
}
"""  # noqa: E501
PICKS = """
const times = {senses: [], pick: []};
for (let index = 0; index < 40; index++) {
  const elapsed = await measure(() => press("j"), () => !find("#senses").textContent.includes("Looking up"));
  const button = find('#senses button[aria-pressed="false"]');
  if (!button) continue;
  times.senses.push(elapsed);
  const getView = () => find(".row[aria-current=true]").textContent + find("#decision").textContent;
  const view = getView();
  times.pick.push(await measure(() => button.click(), () => getView() !== view));
  await new Promise((resolve) => setTimeout(resolve, 500));
}
return times;
"""  # noqa: E501
LIST = """
const times = {view: [], search: [], scroll: [], jump: []};
const scroller = find("#scroller"), search = find("#search");
const hasRowInView = () => {
  const {left, top, height} = scroller.getBoundingClientRect();
  return document.elementFromPoint(left + 30, top + height / 2)?.closest(".row");
};
for (const view of Array(5).fill(["open", "all"]).flat())
  times.view.push(await measure(() => find(`#view-${view}`).click(), () => true));
for (const query of ["f", "fi", "fil", "file", "", "e", "er", "err", "d", "dat", "datei", ""]) {
  search.value = query;
  times.search.push(await measure(() => search.dispatchEvent(new Event("input")), () => true));
}
for (let index = 0; index < 300; index++)
  times.scroll.push(await measure(() => (scroller.scrollTop += 120), hasRowInView));
for (let index = 1; index < 20; index++) {
  const top = (scroller.scrollHeight * ((7 * index) % 20)) / 20;
  times.jump.push(await measure(() => (scroller.scrollTop = top), hasRowInView));
}
return times;
"""


@contextmanager
def open_editor(browser, name, *arguments):
    command = [sys.executable, "-m", "ufer", "-q", *map(str, arguments), "--port", "0"]
    start = time.perf_counter()
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            url = next(line for line in process.stderr if "Listening" in line).split()[-1]
            listening = time.perf_counter()
            browser.get(url)
            wait_for_element(browser, "body[aria-busy=false]")
            page_seconds = round(time.perf_counter() - listening, 2)
            common.show(name, start_seconds=round(listening - start), page_seconds=page_seconds)
            yield
        finally:
            process.terminate()


def wait_for_element(browser, selector):
    return WebDriverWait(browser, 300, 0.02).until(
        lambda b: b.find_element("css selector", selector)
    )


def run_script(browser, name, script):
    times = browser.execute_async_script(f"{HELPERS} (async () => {{{script}}})().then(done);")
    for action, values in times.items():
        figures = {"median_ms": round(statistics.median(values)), "max_ms": round(max(values))}
        common.show(f"{name}: {action}", count=len(values), **figures)


def write_catalog(path, catalogs, entry_count):
    """Repeat the entries of `catalogs`, each repetition with a context that makes it unique."""
    units = [unit for name in catalogs for unit in pypo.pofile.parsefile(str(name)).units]
    units = [unit for unit in units if unit.istranslated() and not unit.hasplural()]
    store = pypo.pofile()
    for index, unit in enumerate(islice(cycle(units), entry_count)):
        store.addunit(copy := unit.copy())
        if index >= len(units):
            copy.setcontext(f"{unit.getcontext()} {index}".strip())
    store.savefile(str(path))


def main(catalogs, entries):
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    service = webdriver.ChromeService(shutil.which("chromedriver"))
    with webdriver.Chrome(options, service) as browser, tempfile.TemporaryDirectory() as directory:
        browser.set_script_timeout(110)
        with open_editor(browser, "text", "serve", "--model", common.SMALL):
            text = files("ufer").joinpath("sample/text.en.txt").read_text("utf-8")
            wait_for_element(browser, "#source").send_keys(text)
            wait_for_element(browser, "#submit").click()
            wait_for_element(browser, ".row")
            run_script(browser, "text", PICKS)
        write_catalog(path := Path(directory, "de.po"), catalogs, entries)
        with open_editor(browser, "catalog", "review", path):
            run_script(browser, "catalog", PICKS)
            run_script(browser, "catalog", LIST)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("catalogs", nargs="+", type=Path, help="German PO files")
    parser.add_argument("--entries", type=int, default=5000, help="the size of the catalog")
    main(**vars(parser.parse_args()))
