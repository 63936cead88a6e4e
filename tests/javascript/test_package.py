"""The packed package, as an app gets it: in Node, from a script tag, through bundlers, and on Hermes."""

import gzip
import json
import platform
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import torch
from playwright.sync_api import expect

import golf_training
from frontends import CASES, CLASSIC6
from golf_agents import load
from golf_agents.bots.champion import FOLDER
from golf_env import VARIANTS, load_rules
from golf_env.observers import observer_for

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "frontends" / "javascript"
MOST_BYTES = 250_000
"""Of the package with one champion, gzipped."""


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


def visit(browser, folder, path):
    """A page whose requests are answered from `folder`, and the list of those files."""
    page, fetched = browser.new_page(), []

    def serve(route):
        fetched.append(folder / urlsplit(route.request.url).path[1:])
        route.fulfill(path=fetched[-1])

    page.route("**/*", serve)
    page.goto(f"http://127.0.0.1/{path}")
    return page, fetched


def play_a_deal(page):
    status = page.get_by_role("status")
    expect(status).to_contain_text("Turn two")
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


@pytest.mark.parametrize("bundler", ["esbuild", "vite", "webpack"])
def test_by_a_bundlers_defaults_the_example_is_one_small_script_that_plays_a_deal(
    package, bundlers, app, browser, bundler, tmp_path
):
    """The bundlers run beside an installed onnxruntime-web, which they must leave out."""
    folder, tool = shutil.copytree(app, tmp_path / "app"), package / "node_modules" / ".bin" / bundler
    (folder / "node_modules" / "onnxruntime-web").symlink_to(package / "node_modules" / "onnxruntime-web")
    if bundler == "vite":
        run(folder, tool, "build")
    else:
        esbuild = [tool, "main.js", "--bundle", "--outfile=dist/main.js"]
        run(folder, *(esbuild if bundler == "esbuild" else ["node", bundlers / "webpack.js"]))
        shutil.copy(folder / "index.html", folder / "dist")
    page, fetched = visit(browser, folder / "dist", "index.html")
    play_a_deal(page)
    assert sorted(fetched) == sorted((folder / "dist").rglob("*.*"))
    assert [path.suffix for path in fetched] == [".html", ".js"]
    assert len(gzip.compress(fetched[1].read_bytes())) < MOST_BYTES


def test_with_any_one_champion_it_is_a_small_download(package, app):
    for name in VARIANTS:
        (app / f"{name}.js").write_text(
            f'export * from "golf-bot"; export {{ default }} from "golf-bot/champions/{name}";',
            encoding="utf-8",
        )
    esbuild = package / "node_modules" / ".bin" / "esbuild"
    run(app, esbuild, *(f"{name}.js" for name in VARIANTS), "--bundle", "--format=esm", "--outdir=each")
    sizes = {name: len(gzip.compress((app / "each" / f"{name}.js").read_bytes())) for name in VARIANTS}
    assert max(sizes.values()) < MOST_BYTES, sizes


def test_the_example_plays_a_deal_without_a_bundler(package, browser):
    play_a_deal(visit(browser, ROOT, "examples/frontends/javascript/index.html?difficulty=easy")[0])


@pytest.mark.every_browser
def test_a_plain_script_tag_gives_a_bot_that_passes_its_vectors(package, app, browser, vectors):
    (app / "tag.html").write_text(
        '<script src="node_modules/golf-bot/dist/golf-bot.js"></script>', encoding="utf-8"
    )
    shutil.copy(package / "test" / "vectors.js", app)
    text = vectors(FOLDER / "cabo.onnx").read_text(encoding="utf-8")
    result = visit(browser, app, "tag.html")[0].evaluate(
        """async (text) => {
            const { checkVectors } = await import(new URL("vectors.js", location));
            return checkVectors(await golfBot.loadBot("node_modules/golf-bot/champions/cabo.onnx"), text);
        }""",
        text,
    )
    assert result == {"passed": text.count("\n")}


@pytest.mark.skipif(
    (sys.platform, platform.machine()) != ("linux", "x86_64"),
    reason="uses Hermes's build for Linux on x86-64",
)
def test_metro_bundles_it_hermesc_compiles_it_and_hermes_plays(
    package, bundlers, app, vectors, in_node, tmp_path
):
    """The compiler is React Native's. The VM is the last one on npm, which is older, and has no web API."""
    folder, tools = shutil.copytree(app, tmp_path / "app"), bundlers / "node_modules"
    shutil.copy(package / "test" / "phone.js", folder / "index.js")
    shutil.copy(package / "test" / "vectors.js", folder)
    shutil.copy(FOLDER / "classic6.onnx", folder / "ours.onnx")
    run(folder, "node", "node_modules/golf-bot/embed.js", "ours.onnx")
    text = vectors(FOLDER / "cabo.onnx").read_text(encoding="utf-8")
    views = [case.view for case in CASES if case.variant == "classic6"]
    (folder / "sent.json").write_text(json.dumps({"vectors": text, "views": views}), encoding="utf-8")

    run(folder, "node", bundlers / "metro.js")
    run(
        folder,
        tools / "hermes-compiler/hermesc/linux64-bin/hermesc",
        "-w",
        "-emit-binary",
        "-out=app.hbc",
        "bundle.js",
    )
    printed = run(folder, tools / "hermes-engine-cli/linux64-bin/hermes", "-w", "bundle.js")

    assert printed.startswith("{"), printed
    results, (expected,) = json.loads(printed), in_node([{"file": folder / "ours.onnx", "views": views}])
    assert results["vectors"] == {"passed": text.count("\n")}
    assert results["ours"] == [answer.get("move") or answer["error"] for answer in expected]
    assert results["easy"] in json.loads(text.partition("\n")[0])["legal"]
    assert results["refusesOtherFiles"] is True


@pytest.mark.parametrize("arguments", [[], ["main.js"], ["missing.onnx"]], ids=str)
def test_embedding_what_is_no_bot_file_gives_a_message(app, arguments):
    command = ["node", "node_modules/golf-bot/embed.js", *arguments]
    done = subprocess.run(command, cwd=app, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n"), done.stderr[:7]) == (2, 1, "error: ")
