"""Fixtures for the tests that open the page."""

from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import sync_playwright

from run import find_browser

TABLET = {"width": 1180, "height": 820}


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="session")
def browser(playwright):
    return playwright.chromium.launch(executable_path=find_browser(), args=["--disable-quic"])


@pytest.fixture
def new_page(browser):
    """Makes tablets, each a device of its own. Any error in a script fails the test."""
    errors = []
    with ExitStack() as stack:

        def made(**settings):
            context = stack.enter_context(
                closing(browser.new_context(**{"viewport": TABLET, "has_touch": True} | settings))
            )
            page = context.new_page()
            page.on("pageerror", lambda error: errors.append(error.stack))
            page.on("console", lambda it: "Content Security Policy" in it.text and errors.append(it.text))
            return page

        yield made
    assert not errors


@pytest.fixture
def page(new_page):
    return new_page()
