"""The page in Chromium: offline, and as wide as a phone or a laptop."""

import shutil

import pytest

import bendixson as bx

playwright = pytest.importorskip("playwright.sync_api")
pytestmark = pytest.mark.skipif(shutil.which("chromium") is None, reason="chromium is not installed")

NAMES = ["<script>alert(1)</script>", '"><img src=x onerror=alert(2)>', "W" * 120]


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    game = bx.Game.network({(NAMES[i], NAMES[i - 1]): [[0, 1], [3, 0]] for i in range(3)}, name=NAMES[0])
    path = tmp_path_factory.mktemp("page") / "report.html"
    bx.analyze(game, starts=50).save(path)
    return path


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_fetches_nothing_runs_nothing_and_fits_the_screen(browser, saved, width):
    page = browser.new_context(offline=True, viewport={"width": width, "height": 740}).new_page()
    requests, noise = [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: noise.append(message.text))
    page.on("dialog", lambda dialog: (noise.append(dialog.message), dialog.dismiss()))
    page.goto(saved.as_uri())

    assert [url for url in requests if not url.startswith("data:")] == [saved.as_uri()] and not noise
    assert page.get_by_text("All 50 random starts end in a heteroclinic cycle").bounding_box()["y"] < 740
    assert all(name in page.inner_text("main") for name in NAMES)
    images = page.evaluate("[...document.images].map(image => [image.naturalWidth, image.width])")
    assert len(images) >= 4 and all(natural > 0 and 300 < shown <= width for natural, shown in images)

    folded = page.get_by_role("columnheader", name="Hypothesis that fails", include_hidden=True)
    assert folded.is_hidden()
    page.get_by_text("Theorems that do not apply").click()
    assert folded.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
