"""The reader of rules files and configs, on a model of its own."""

import json
from typing import Annotated, Literal

import numpy as np
import pytest
from pydantic import BaseModel, Field

from golf_env import GolfError
from golf_env.documents import read_document, read_value, validate
from golf_env.documents.reading import MAX_BYTES


class Inner(BaseModel):
    learning_rate: Annotated[float, Field(gt=0)] = 1.0
    sizes: list[int] = []


class Outer(BaseModel):
    steps: Annotated[int, Field(le=10**9)] | None = 0
    fast_start: bool = False
    mode: Literal["face_up", "nothing"] = "nothing"
    workers: int | Literal["auto"] = 1
    path: str | None = None
    counts: dict[int, int] = {}
    inner: Inner = Inner()
    extra: Inner | None = None


@pytest.fixture
def read(tmp_path):
    def read(text):
        path = tmp_path / "mine.yaml"
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return validate(Outer, read_document(path), str(path))

    return read


CLEAN = "# Café\nsteps: 5\ninner:\n  learning_rate: 0.5\n"
AS_JSON = {"steps": 5, "inner": {"learning_rate": 0.5}}
SAVED = {
    **{encoding: CLEAN.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "utf-32", "cp1252")},
    **{f"{encoding} without a BOM": CLEAN.encode(encoding) for encoding in ("utf-16-le", "utf-16-be")},
    "UTF-32 without a BOM": CLEAN.encode("utf-32-le"),
    "a Czech comment in its code page": CLEAN.replace("Café", "Šťastný hráč").encode("cp1250"),
    "a Japanese comment in its code page": CLEAN.replace("Café", "ルール、設定").encode("cp932"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "tabs": CLEAN.replace("  ", "\t").replace(": ", ":\t"),
    "no-break spaces": CLEAN.replace(" ", "\xa0"),
    "document marks": f"---\n{CLEAN}---\n",
    "JSON": json.dumps(AS_JSON, separators=(",", ":")),
    "JSON with tabs": json.dumps(AS_JSON, indent="\t"),
    "JSON with its schema": json.dumps({"$schema": "x.json", **AS_JSON}),
    "JSON with a comment": json.dumps(AS_JSON, indent=1).replace("\n", "\n // note: this\n", 1),
    "a Markdown fence": f"```yaml\n{CLEAN}```\n",
    "full-width letters": CLEAN.replace("5", "\uff15").replace("e", "\uff45"),
    "upper case": CLEAN.upper(),
    "hyphens": CLEAN.replace("_", "-"),
    "spaces": CLEAN.replace("_", " "),
    "camel case": CLEAN.replace("_r", "R"),
    "a merge": "<<: {steps: 1, inner: {learning_rate: 0.5}}\nsteps: 5",
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_reads_the_same_however_it_was_saved(read, way):
    assert read(SAVED[way]) == Outer(steps=5, inner=Inner(learning_rate=0.5))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        *((text, 2_000_000) for text in ("2e6", "2E+6", "2.0e6", "2_000_000", "2,000,000", "2 000 000")),
        *((text, 10) for text in ('"10"', "' 10 '", "010", "+10", "Ten", "10.0", "\u201c10\u201d")),
        *((text, -5) for text in ("\N{MINUS SIGN}5", "\N{EN DASH}5")),
        *((text, None) for text in ("null", "None", "~", "", "no", "off")),
    ],
)
def test_a_number_may_be_spelt_in_many_ways(read, text, number):
    steps = read(f"steps: {text}").steps
    assert (steps, type(steps)) == (number, type(number))


@pytest.mark.parametrize("text", ["1e-3", "0.0010", ".001", '"0.001"', "1.0E-03"])
def test_so_may_a_fraction(read, text):
    assert read(f"inner: {{learning_rate: {text}}}").inner.learning_rate == 0.001


def test_yes_and_no_are_true_and_false(read):
    assert all(read(f"fast_start: {text}").fast_start for text in ("yes", "Y", "TRUE", "on", "1", '"true"'))
    assert not any(
        read(f"fast_start: {text}").fast_start for text in ("no", "N", "False", "OFF", "0", "'no'")
    )


def test_choices_ignore_case_hyphens_and_spaces(read):
    assert {read(f"mode: {text}").mode for text in ("FACE_UP", "face-up", "Face up")} == {"face_up"}
    assert {read(f"mode: {text}").mode for text in ("none", "No", "false", "off", "null", "")} == {"nothing"}
    assert [read(f"workers: {text}").workers for text in ("Auto", "'2'")] == ["auto", 2]


@pytest.mark.parametrize("text", ["Runs/My-Bot_1", "010", "1e6", "1.50", "7", "no", "true", "none", "1:30"])
def test_a_path_keeps_its_text(read, text):
    assert read(f"path: {text}").path == text
    assert validate(Outer, {"path": read_value(text)}, "--set").path == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("path", ["runs/Müller", "é", "Ã", "5 €"])
def test_a_short_file_is_not_mistaken_for_another_encoding(read, encoding, path):
    assert read(f"path: {path}\n".encode(encoding)).path == path


def test_json_escapes_of_rare_characters_are_read(read):
    assert read(json.dumps({"path": "🃏"})).path == "🃏"


def test_a_section_with_all_its_lines_commented_out_has_its_defaults(read):
    assert read("inner:\n  # learning_rate: 2").inner == Inner()


@pytest.mark.parametrize("nothing", ["", "null", "none"])
def test_an_optional_section_may_be_nothing(read, nothing):
    assert read(f"extra: {nothing}").extra is None


def test_numpy_numbers_are_numbers():
    content = {"steps": np.int64(3), "fast_start": np.True_, "inner": {"learning_rate": np.float32(0.5)}}
    assert validate(Outer, content, "") == Outer(steps=3, fast_start=True, inner=Inner(learning_rate=0.5))


def test_a_typed_value_is_yaml_only_if_it_looks_like_a_list_a_map_or_a_quotation():
    texts = ("[1, a]", "{a: 1}", "'7'", "7", "null", "a: b # c", "*")
    assert list(map(read_value, texts)) == [[1, "a"], {"a": 1}, "7", 7, None, "a: b # c", "*"]


LAUGHS = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))
REFUSED = {
    "stesp: 1": "unknown key 'stesp'; did you mean 'steps'?",
    "inner: {learningrat: 1}": "inner: unknown key 'learningrat'; did you mean 'learning_rate'?",
    "learning_rate: 1": "put 'learning_rate' under 'inner'",
    "mode: face_upp": "mode: 'face_upp' is unknown; did you mean 'face_up'?",
    "mode: yes": "mode: 'yes' is unknown",
    "steps: 1\nsteps: 1": "line 2: duplicate key 'steps'",
    '{"steps": 1, "steps": 2}': "duplicate key 'steps'",
    "fast_start: yes\nFast-Start: no": "duplicate key 'fast_start', also spelt 'Fast-Start'",
    "counts: {2: 1, 2.0: 3}": "counts: duplicate key 2",
    "steps: true": "steps: true is not a number",
    "steps: yes": "steps: 'yes' is not a number",
    "steps: 1:30": "steps: '1:30' is not a number",
    "steps: 0x10": "steps: '0x10' is not a number",
    "steps: 2.5": "steps: 2.5 is not a whole number",
    "steps: 1,500": "without a comma",
    "steps: 5.000": "could be 5 or 5000",
    "steps: 2e9": "steps: 2000000000 is too large; the limit is 1000000000",
    "steps: 1e999": "steps: '1e999' is too large",
    "steps: " + "9" * 5000: "too long for a number",
    "steps: [1]": "steps: [1] is not a number",
    "workers: all": "workers: 'all' is not a number; this key also takes 'auto'",
    "workers: 2.5": "workers: 2.5 is not a whole number; this key also takes 'auto'",
    "fast_start: 2": "fast_start: 2 is neither true nor false",
    "inner: {learning_rate: .nan}": "inner.learning_rate: '.nan' is not a number",
    "inner: {learning_rate: 0}": "inner.learning_rate: 0.0 is too small",
    "inner: {sizes: 3}": "inner.sizes: 3 is not a list",
    "inner: 3": "inner: 3 is not a map",
    "": "the file is empty",
    "steps:5": "a space after each colon",
    "- steps: 5": "write lines of `key: value`",
    "steps: 1\n  mode: [": "line 2: not valid YAML or JSON",
    "steps: 1\n---\nsteps: 2": "a second document",
    "inner:\n  sizes: []\n\tlearning_rate: 1": "indent with spaces only",
    "[a]: 1": "a key must be a name",
    "path: !!python/object/apply:os.getcwd []": "is not supported",
    b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR": "not a text file",
    b"\xff\xfes\0t": "write lines of `key: value`",
    "#" * (MAX_BYTES + 1): "larger than the limit of 256 KiB",
    "a: " + "[" * 100_000: "deeper than the limit of 16",
    "a: &a [*a]": "deeper than the limit of 16",
    LAUGHS: "limit of 10,000 keys and values",
}


@pytest.mark.parametrize("text", REFUSED, ids=REFUSED.values())
def test_a_wrong_file_is_refused_with_its_name_and_the_cause(read, text):
    with pytest.raises(GolfError, match=r"mine\.yaml: ") as refusal:
        read(text)
    assert REFUSED[text] in str(refusal.value)
    assert len(str(refusal.value)) < 400


@pytest.mark.parametrize("name", ["missing.yaml", "."])
def test_a_file_that_cannot_be_opened_is_named(tmp_path, name):
    with pytest.raises(GolfError) as refusal:
        read_document(tmp_path / name)
    assert str(refusal.value).startswith(f"{tmp_path / name}: ")
