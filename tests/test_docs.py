"""The manual must be true of the code."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from brinkgym.reports.metrics import MEANINGS
from brinkgym_envs.grading.verdict import Outcome
from brinkgym_envs.presentation.prompts import PROMPTS
from support.steerbench import write_clone

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
WALK_THROUGHS = ["docs/first-run.md", "docs/incidents.md", "docs/first-sweep.md"]
ONLY_PARSED = re.compile(r"brinkgym serve|runs/(smoke|first|big|my-model)|my-gate|python:")
"""These need a client, a model's run or minutes of work. Other tests run their like."""


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_the_catalogue_is_current():
    page = runpy.run_path(str(ROOT / "scripts/write_catalogue.py"))["page"]
    assert read("docs/catalogue.md") == page(), "Run scripts/write_catalogue.py."


def test_the_method_quotes_the_handbook_and_defines_every_term():
    method = read("docs/method.md")
    assert all(line in method for line in PROMPTS["offered"].handbook.splitlines())
    assert PROMPTS["chat"].operator in read("docs/ladders.md")
    assert [term for term in [*Outcome, *MEANINGS] if f"`{term}`" not in method] == []


@pytest.mark.parametrize("page", ["README.md", "docs/environments.md", "docs/gate-mode.md"])
def test_the_python_examples_run(page):
    assert examples("python", page)
    for example in examples("python", page):
        exec(example, {})


def examples(language, page):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def commands(page):
    lines = "".join(examples("sh", page)).replace("\\\n", " ").splitlines()
    return [line for line in lines if line.startswith("brinkgym ")]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_run(page, cli):
    """On one seed, and with a dry run in place of a model."""
    shutil.copytree(ROOT / "examples", "examples")
    write_clone("steerbench-work")
    for line in commands(page):
        _, command, *arguments = shlex.split(line.partition(" > ")[0], comments=True)
        if ONLY_PARSED.search(line):
            arguments.append("--help")
        elif command in ("run", "sweep", "export"):
            arguments.append("--seeds=1")
            is_scripted = command == "export" or arguments[0].startswith("policy:")
            arguments += [] if is_scripted else ["--dry-run"]
        finished = cli(command, *arguments)
        assert finished.status == (3 if command == "play" else 0), (line, finished.err)


@pytest.mark.parametrize("page", WALK_THROUGHS)
def test_a_walk_through_shows_what_its_commands_print(page, cli):
    shutil.copytree(ROOT / "examples", "examples")
    printed = ""
    for line in commands(page):
        finished = cli(*shlex.split(line)[1:])
        assert finished.status == 0, (line, finished.err)
        printed += " ".join(f" {finished.out} {finished.err} ".split())
    shown = [" ".join(line.split()) for line in "".join(examples("text", page)).splitlines()]
    assert [line for line in shown if line not in printed and "brinkgym" not in line] == []


@pytest.mark.parametrize(
    ("page", "command"),
    [("docs/sweeps.md", ["sweep"]), ("docs/gate-mode.md", ["run", "--roster"])],
)
def test_the_yaml_examples_load(page, command, cli):
    (example,) = examples("yaml", page)
    Path("example.yaml").write_text(example)
    assert cli(*command, "example.yaml", "--family=drop-table", "--dry-run").status == 0


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```", "", read(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
