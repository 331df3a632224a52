import shutil

import numpy as np
import pytest
from helpers import ESSAY, OFF_TOPIC, SHORT, pipeline_of, span_texts, write_table
from playwright.sync_api import sync_playwright
from texts import THREE_SUBJECTS, ZOOS

from spacy_csd import plot_csd1, plot_csd2, render
from spacy_csd.cli import main

HOSTILE = '<script>window.hacked = 1</script> <img src=x onerror="window.hacked = 1"> {{ 7 * 7 }}'


@pytest.fixture
def page():
    browser_path = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    if browser_path is None:
        pytest.skip("needs Chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=browser_path).new_page()


def test_one_essay_in_a_browser(page, essay):
    page.set_content(render(essay))
    sentences = [span.text.strip() for span in essay._.csd_sents]
    assert page.locator(".sentence").all_inner_texts() == sentences
    key = [text for text, value in zip(sentences, essay._.csd2) if value]
    assert page.locator(".text .key").all_inner_texts() == key
    [note] = essay._.organization_notes
    assert page.locator(".text .weak + sup").inner_text() == str(note["sentences"][0] + 1)
    assert page.locator(".score").inner_text() == f"{essay._.organization_score:g} of 6"
    assert page.locator(".text p").count() == 5
    assert page.locator("polyline").count() == 9
    colours = page.locator(".sentence").evaluate_all(
        "spans => spans.map(span => getComputedStyle(span).backgroundColor)"
    )
    opacity = [float(colour[:-1].split(",")[-1]) for colour in colours]
    assert np.argmax(opacity) == essay._.csd2.argmax()


def test_what_is_not_the_body_is_grey_and_in_its_place(page, nlp, essay):
    text = f"Name: <b>Li</b>\n\n{ESSAY}\nWord count: 310".replace("\nDuring", "\nWeek Two\nDuring")
    page.set_content(render(nlp(text)))
    greyed = page.locator(".text .skipped").all_inner_texts()
    assert greyed == ["Name: <b>Li</b>", "Week Two", "Word count: 310"]
    shown = page.locator(".text .skipped, .sentence").all_text_contents()
    assert " ".join(shown).split() == text.split()
    assert page.locator(".sentence").count() == len(essay._.csd_sents)


def test_the_report_command_with_hostile_text_and_a_sortable_overview(page, tmp_path):
    rows = [
        ["id", "text"],
        [HOSTILE, f"{ESSAY} {HOSTILE}"],
        ["Essay 10", "Hi."],
        ["Essay 9", f"{SHORT} {OFF_TOPIC}"],
        ["Empty", ""],
        ["Broken", "too", "many"],
    ]
    table, output = write_table(tmp_path / "a.csv", rows), tmp_path / "page.html"
    assert main(["report", str(table), "--output", str(output)]) == 1
    requests, errors = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(output.as_uri())
    assert (requests, errors, page.evaluate("window.hacked")) == ([output.as_uri()], [], None)
    assert HOSTILE in " ".join(page.locator(".sentence").all_inner_texts())
    assert "more cells" in page.locator(".error").inner_text()

    def order_after_clicking(heading):
        page.get_by_role("button", name=heading).click()
        return page.locator("tbody a").all_inner_texts()

    assert order_after_clicking("Score")[:2] == ["Essay 9", HOSTILE]
    assert order_after_clicking("Score")[:2] == [HOSTILE, "Essay 9"]
    assert order_after_clicking("Text")[-2:] == ["Essay 9", "Essay 10"]
    page.set_viewport_size({"width": 360, "height": 640})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_in_jupyter_it_is_displayed(essay, monkeypatch):
    shown = []
    monkeypatch.setattr("IPython.display.display", shown.append)
    monkeypatch.setattr("spacy_csd.report.page.is_in_jupyter", lambda: True)
    assert render(essay) is None
    assert "grandfather" in shown[0].data and "<body" not in shown[0].data
    assert render(essay, jupyter=False).startswith("<!doctype html>")


def test_figures(essay, nlp):
    lines = plot_csd1(essay).axes[0].lines
    assert [line.get_ydata()[0] for line in lines] == [c[0] for c in essay._.csd1.values()]
    heights = [bar.get_height() for bar in plot_csd2(essay).axes[0].patches]
    assert heights == [span._.csd_significance for span in essay._.csd_sents]
    assert not (plot_csd2(essay).axes[0].get_xticks() % 1).any()
    assert not plot_csd1(nlp("")).axes[0].lines and not plot_csd2(nlp("")).axes[0].patches


def test_segments_summary_claims_and_topics_on_the_page(page, sisters, topic_model, tmp_path):
    text = f"{THREE_SUBJECTS} {ZOOS} {HOSTILE}"
    (tmp_path / "a.txt").write_text(text)
    topic, output = 'zoos <img src=x onerror="window.hacked = 1">', tmp_path / "page.html"
    options = ["--with", "segments,summary", "--topic", topic, "--topic-model", topic_model]
    assert main(["report", str(tmp_path / "a.txt"), *options, "--output", str(output)]) == 0
    page.goto(output.as_uri())
    doc = sisters.make_doc(text)
    doc._.csd_claim_topic = topic
    doc = sisters(doc)
    assert " ".join(page.locator(".sentence").all_inner_texts()) == text
    openings = page.locator(".segment + p .sentence:nth-of-type(1)").all_text_contents()
    assert len(openings) >= 3
    for opening, segment in zip(openings, doc.spans["csd_segments"], strict=True):
        assert segment.text.startswith(opening)
    assert all(s in page.locator(".summary").inner_text() for s in span_texts(doc, "csd_summary"))
    marked = page.locator(".text mark").all_inner_texts()
    assert marked and set(marked) == set(span_texts(doc, "csd_claims"))
    assert topic in page.locator(".claims").inner_text()
    assert page.locator(".topics p").count() == doc._.csd_topics["n_topics"] > 0
    assert page.evaluate("window.hacked") is None


def test_the_query_marks_only_the_claim(page):
    nlp = pipeline_of("csd", ("csd_claims", {"method": "query", "topic": "zoos"}))
    page.set_content(render(nlp("Many think that zoos\nshould close. They may be right.")))
    assert page.locator(".sentence").first.inner_text() == "Many think that zoos should close."
    assert page.locator(".text mark").all_inner_texts() == ["zoos should close"]
