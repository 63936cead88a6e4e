"""A pytest plugin: a test that uses the `browser` fixture runs in Chromium and in Firefox.

In Firefox it is among the slow tests, unless it is marked `every_browser`.
"""

import shutil

import pytest

PATIENCE_MS = 120_000
COMMANDS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox-esr", "firefox")}
OFFLINE_FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update"
OPTIONS = {
    "chromium": {"args": OFFLINE_FLAGS.split()},
    # This channel drives an ordinary Firefox, over WebDriver BiDi. The default needs Playwright's own build.
    "firefox": {"channel": "moz-firefox", "firefox_user_prefs": {"network.dns.disabled": True}},
}


@pytest.fixture(scope="module", params=list(COMMANDS))
def browser(request):
    """A context of the browser, with a touch screen."""
    from playwright.sync_api import expect, sync_playwright

    name = request.param
    if not (path := next(filter(None, map(shutil.which, COMMANDS[name])), None)):
        pytest.skip(f"needs {name} on PATH")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        context = playwright[name].launch(executable_path=path, **OPTIONS[name]).new_context(has_touch=True)
        context.set_default_timeout(PATIENCE_MS)
        yield context


@pytest.hookimpl(tryfirst=True)  # Before `-m` selects.
def pytest_collection_modifyitems(items):
    for item in items:
        in_firefox = "browser" in item.fixturenames and item.callspec.params["browser"] == "firefox"
        if in_firefox and not item.get_closest_marker("every_browser"):
            item.add_marker(pytest.mark.slow)
