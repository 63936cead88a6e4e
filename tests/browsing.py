"""The page of `golf play` in a real browser: its server, and what a player does there."""

import threading

import uvicorn

from golf_agents.play.room import Room
from golf_agents.play.web import build_app
from golf_agents.serving.listening import listen

SIZES = [(320, 568), (390, 664), (667, 320), (844, 390), (900, 600), (1024, 700)]


class Table:
    """A room, served on loopback until it is closed."""

    def __init__(self, sitting, *, pace=0, reviews=False, port=0):
        self.sitting, self.room, listener = (
            sitting,
            Room(sitting, pace, reviews=reviews),
            listen("127.0.0.1", port),
        )
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        self._server = uvicorn.Server(uvicorn.Config(build_app(self.room), log_config=None))
        self._thread = threading.Thread(target=self._server.run, args=([listener],))
        self._thread.start()

    @property
    def match(self):
        return self.sitting.match

    @property
    def moves(self):
        """The player's, in this deal."""
        return [event.move for event in self.room.state().scene.events if event.seat == self.match.seat]

    def close(self):
        self._server.should_exit = True
        self._thread.join()
        self.sitting.close()


def settled(page):
    """Waits until the page needs the player, and says for what."""
    table = page.locator("#table[aria-busy=false]:not([data-stage=bots_move])")
    return table.get_attribute("data-stage")


def button(page, name):
    return page.locator("#actions").get_by_role("button", name=name)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        settled(page)


def tap(target):
    """Playwright's `tap` does nothing in an ordinary Firefox, so there it is a click."""
    is_firefox = target.page.context.browser.browser_type.name == "firefox"
    target.click() if is_firefox else target.tap()


def type_in(field, text):
    """Playwright's `fill` adds to a number in an ordinary Firefox."""
    field.clear()
    field.press_sequentially(text)


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate("new Promise(requestAnimationFrame)")


def show_tab(page):
    """Headless tabs are always shown, so this sends the event that showing one does."""
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
