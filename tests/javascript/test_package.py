"""The packed package, as the maker of an app gets it: in Node, from a script tag, and through bundlers."""

import gzip
import json
import shutil
import subprocess
import tarfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import torch
from playwright.sync_api import expect, sync_playwright

import golf_training
from frontends import CLASSIC6
from golf_agents import load
from golf_env import VARIANTS, load_rules
from golf_env.observers import observer_for

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "frontends" / "javascript"
PATIENCE_MS = 120_000


def run(folder, *command):
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, check=True, text=True).stdout


def node(folder, script):
    return run(folder, "node", "--input-type=module", "--eval", script).strip()


@pytest.fixture(scope="module")
def app(package, tmp_path_factory):
    """The example, with the packed file installed and nothing else."""
    folder = shutil.copytree(EXAMPLE, tmp_path_factory.mktemp("app") / "app")
    # npm builds as it packs, so it packs a copy, and leaves alone the files that other tests are running.
    copy = folder.parent / "js"
    shutil.copytree(package, copy, ignore=shutil.ignore_patterns("node_modules", "dist", "champions"))
    (copy / "node_modules").symlink_to(package / "node_modules")
    (folder.parent / "agents").symlink_to(ROOT / "agents")
    run(copy, shutil.which("npm"), "pack", "--pack-destination", folder)
    (folder / "package.json").write_text('{"type": "module"}', encoding="utf-8")
    run(
        folder,
        shutil.which("npm"),
        "install",
        "--offline",
        "--no-audit",
        "--no-fund",
        next(folder.glob("*.tgz")),
    )
    return folder


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("needs chromium on PATH")
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


def visit(browser, folder, path):
    """A page whose requests are answered from `folder`, and the list of those files."""
    page, fetched = browser.new_page(), []

    def serve(route):
        fetched.append(folder / urlsplit(route.request.url).path[1:])
        route.fulfill(path=fetched[-1])

    page.set_default_timeout(PATIENCE_MS)
    page.route("**/*", serve)
    page.goto(f"http://127.0.0.1/{path}")
    return page, fetched


def play_a_deal(page):
    status = page.get_by_role("status")
    expect(status).to_contain_text("Turn two", timeout=PATIENCE_MS)
    for _ in range(6):
        page.evaluate("document.querySelector('#yours .back:enabled')?.click()")
    expect(status).to_contain_text("You score")


def test_it_brings_every_champion_and_no_other_package(app):
    with tarfile.open(next(app.glob("*.tgz"))) as packed:
        assert {f"package/champions/{name}.onnx" for name in VARIANTS} <= set(packed.getnames())
    assert [path.name for path in (app / "node_modules").glob("[!.]*")] == ["golf-bot"]


def test_in_node_a_champion_loads_as_a_module_and_as_a_file(app):
    script = f"""
        import {{ loadBot }} from "golf-bot";
        import champion from "golf-bot/champions/classic6";
        for (const file of [champion, import.meta.resolve("golf-bot/champions/classic6.onnx")]) {{
          console.log(await (await loadBot(file)).move({json.dumps(CLASSIC6)}));
        }}"""
    assert node(app, script).splitlines() == [load("champion", "classic6").move(CLASSIC6)] * 2


def test_a_file_with_other_operators_says_that_it_needs_onnxruntime(app):
    observer = observer_for(load_rules("knock4"))
    module = torch.nn.Sequential(torch.nn.Linear(observer.size, observer.actions), torch.nn.Softplus())
    golf_training.to_bot(module, "knock4", out=app / "mine.onnx")
    said = node(
        app, '(await import("golf-bot")).loadBot("mine.onnx").catch((error) => console.log(`${error}`))'
    )
    assert said.startswith("BotError")
    assert "Softplus" in said
    assert "npm install onnxruntime-web" in said


@pytest.mark.parametrize("bundler", ["esbuild", "vite"])
def test_by_a_bundlers_defaults_the_example_is_one_small_script_that_plays_a_deal(
    package, app, browser, bundler
):
    """The bundlers run beside an installed onnxruntime-web, which they must leave out."""
    folder, tool = shutil.copytree(app, app.parent / bundler), package / "node_modules" / ".bin" / bundler
    (folder / "node_modules" / "onnxruntime-web").symlink_to(package / "node_modules" / "onnxruntime-web")
    if bundler == "vite":
        run(folder, tool, "build")
    else:
        run(folder, tool, "main.js", "--bundle", "--outfile=dist/main.js")
        shutil.copy(folder / "index.html", folder / "dist")
    page, fetched = visit(browser, folder / "dist", "index.html")
    play_a_deal(page)
    assert sorted(fetched) == sorted((folder / "dist").rglob("*.*"))
    assert [path.suffix for path in fetched] == [".html", ".js"]
    assert len(gzip.compress(fetched[1].read_bytes())) < 250_000


def test_the_example_plays_a_deal_without_a_bundler(package, browser):
    play_a_deal(visit(browser, ROOT, "examples/frontends/javascript/index.html?difficulty=easy")[0])


def test_a_plain_script_tag_gives_a_bot(app, browser):
    (app / "tag.html").write_text(
        '<script src="node_modules/golf-bot/dist/golf-bot.js"></script>', encoding="utf-8"
    )
    move = visit(browser, app, "tag.html")[0].evaluate(
        'async (view) => (await golfBot.loadBot("node_modules/golf-bot/champions/classic6.onnx")).move(view)',
        CLASSIC6,
    )
    assert move == load("champion", "classic6").move(CLASSIC6)
