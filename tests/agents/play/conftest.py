import pytest

from browsing import Table, settled
from golf_agents.play import kept
from golf_agents.play.lineup import Lineup
from golf_agents.play.sitting import Sitting
from golf_env import load_rules


@pytest.fixture(autouse=True)
def state_folder(tmp_path, monkeypatch):
    """Keeps the user's own matches out of reach, for child processes too."""
    for variable in ("XDG_STATE_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path))
    assert kept.folder().is_relative_to(tmp_path)
    return kept.folder()


@pytest.fixture
def lineup():
    """Makes a seeded lineup against `heuristic`. Keywords are options of the rules."""

    def make(rules="classic6", *, seat=0, seed=1, **options):
        return Lineup(load_rules(rules, **options), ("heuristic",), seat=seat, seed=seed)

    return make


@pytest.fixture
def sitting():
    """Makes sittings, and closes them afterwards."""
    made = []

    def make(command, **options):
        made.append(Sitting(command, **options))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def tab(browser):
    """The tests share one. Where Firefox's own bars have taken the focus, only a new tab gets it back."""
    tab = browser.pages[0] if browser.pages else browser.new_page()
    yield tab
    if not tab.evaluate("document.hasFocus()"):
        tab.close()


@pytest.fixture
def page(tab):
    """A page that must raise no error, and ask no other host for anything."""
    errors, urls = [], []
    listeners = {
        "pageerror": lambda error: errors.append(error),
        "request": lambda sent: urls.append(sent.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)
    tab.set_viewport_size({"width": 1280, "height": 800})
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.goto("about:blank")
    assert not errors
    assert all(url.startswith("http://127.0.0.1:") for url in urls)


@pytest.fixture
def serve(sitting):
    tables = []

    def start(lineup, **options):
        tables.append(Table(sitting(lineup), **options))
        return tables[-1]

    yield start
    for table in tables:
        table.close()


@pytest.fixture
def sit_down(page, serve):
    """Serves a lineup and opens its page. `prepare` is given the match first."""

    def start(lineup, prepare=lambda match: None, **options):
        table = serve(lineup, **options)
        prepare(table.match)
        page.goto(table.url)
        settled(page)
        return table

    return start
