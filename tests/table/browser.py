"""Headless Chromium, which can reach nothing but the tests' own servers."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

HOST = "127.0.0.1"
CHROMIUM = shutil.which("chromium")
needs_chromium = pytest.mark.skipif(not CHROMIUM, reason="needs Debian's chromium on the PATH")

PATIENCE_MS = 180_000
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def browser():
    apart = [
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {HOST}",
    ]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=apart)


@pytest.fixture
def page(browser):
    """Fails the test on a script's error, a blocked resource, or a request to another host."""
    problems = []
    with browser.new_context(permissions=["clipboard-read", "clipboard-write"]) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on(
            "console",
            lambda message: "Security Policy" in message.text and problems.append(message.text),
        )
        context.on(
            "request", lambda request: f"//{HOST}:" in request.url or problems.append(request.url)
        )
        yield context.new_page()
    assert problems == []


def fits_a_phone(page):
    page.set_viewport_size(PHONE)
    return page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def smallest_text(page):
    """In pixels, as it is drawn."""
    return page.evaluate("""() => Math.min(...[...document.querySelectorAll("body *")]
        .filter((node) => node.checkVisibility())
        .filter((node) => [...node.childNodes].some((text) => text.nodeType === 3 && text.data.trim()))
        .map((node) => parseFloat(getComputedStyle(node).fontSize) * (node.getScreenCTM?.().a ?? 1)))""")
