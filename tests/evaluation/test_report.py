import csv
import os
import shutil

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By

from pwsd.evaluation import evaluate
from pwsd.evaluation.report import report_page

MARKUP = "<script>document.title='run'</script><img src=x> {{7*7}} &amp;"
LABELS = ("<b>odd</b>", '"$x^2$')
QUIET = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("install chromium and chromium-driver to test the report in a browser")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    for flag in [*QUIET.split(), "disable-sync", "disable-dev-shm-usage", "host-resolver-rules=MAP * ~NOTFOUND"]:
        options.add_argument(f"--{flag}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        options.add_argument("--no-sandbox")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as opened:
        yield opened


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    with (folder / "gold.csv").open("w", newline="") as file:
        rows = [(f"{MARKUP} bank", "bank", LABELS[number % 3 == 0]) for number in range(30)]
        csv.writer(file).writerows([("sentence", "target", "label"), *rows])
    evaluation = evaluate("senses", folder / "gold.csv", scorer="pwsd", train_size=15, runs=2)
    (folder / "report.html").write_text(report_page(evaluation, ["<i>gold</i>.csv"]), "utf-8")
    return folder / "report.html"


def texts(browser, selector):
    return [element.text for element in browser.find_elements(By.CSS_SELECTOR, selector)]


def test_the_page_shows_every_part(browser, report):
    browser.get(report.as_uri())
    assert texts(browser, "#scores dd")[:2] == ["66.7%", "66.7%"]
    assert texts(browser, "h2") == [
        *("Accuracy against coverage", "Calibration", "Learning curve", "Confusion matrix", "Worst heads", "Mistakes")
    ]
    assert browser.execute_script("return [...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
    assert texts(browser, "#confusion td") == ["·", "10", "·", "20"]
    assert texts(browser, "#heads tbody th") == ["bank"]
    assert texts(browser, "article mark") == ["bank"] * 5
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_users_text_stays_text(browser, report):
    browser.get(report.as_uri())
    assert texts(browser, "script, i, article img, th b") == []
    assert texts(browser, "article p")[0] == f"{MARKUP} bank"
    assert texts(browser, "#confusion tbody th") == sorted(LABELS)
    assert "<i>gold</i>.csv" in texts(browser, ".note")[0]
