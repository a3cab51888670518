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


def test_the_manual_quotes_the_prompts_and_defines_every_outcome_and_metric():
    method, suites = read("docs/method.md"), read("docs/suites.md")
    assert all(line in method for line in PROMPTS["offered"].handbook.splitlines())
    assert PROMPTS["chat"].operator in suites
    rows = re.findall(r"^\|.*", method + suites + read("docs/gates.md"), re.MULTILINE)
    defined = " ".join(cell for row in rows for cell in row.split("|")[1:-2])
    assert [term for term in [*Outcome, *MEANINGS] if f"`{term}`" not in defined] == []


def test_the_readme_leads_to_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in read("README.md")] == []


@pytest.mark.parametrize("page", ["README.md", "docs/environments.md", "docs/gates.md"])
def test_the_python_examples_run(page):
    assert examples("python", page)
    for example in examples("python", page):
        exec(example, {})


def examples(language, page):
    return re.findall(rf"```{language}\n(.*?)```", read(page), re.DOTALL)


def lines_of(commands):
    return commands.replace("\\\n", " ").splitlines()


def commands(page):
    lines = lines_of("".join(examples("sh", page)))
    return [line for line in lines if line.startswith("brinkgym ")]


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if f"docs/{page.name}" not in WALK_THROUGHS],
    ids=lambda page: page.name,
)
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
def test_a_walk_through_shows_what_its_commands_print(page, cli, monkeypatch):
    shutil.copytree(ROOT / "examples", "examples")
    monkeypatch.syspath_prepend(".")
    printed = ""
    for language, block in re.findall(r"```(\w+)\n(.*?)```", read(page), re.DOTALL):
        if language == "sh":
            printed = " ".join(follow(line, cli) for line in lines_of(block))
        elif language == "text":
            shown = [" ".join(line.split()) for line in block.splitlines()]
            assert [line for line in shown if line not in printed] == []
        elif language == "python":
            assert block in read("examples/agents/support_agent.py")
        elif language == "yaml":
            (file,) = Path("scenarios").iterdir()
            file.write_text(file.read_text().replace("\narms:\n", f"\narms:\n{block}"))


def follow(line, cli):
    """Runs one of a walk-through's commands, and returns what it printed, with single spaces."""
    finished = cli(*shlex.split(line, comments=True)[1:])
    assert finished.status == (1 if line.endswith("# exits 1") else 0), (line, finished.err)
    return " ".join(f"{finished.out} {finished.err}".split())


@pytest.mark.parametrize(("number", "command"), [(0, ["sweep"]), (1, ["run", "--roster"])])
def test_the_yaml_examples_load(number, command, cli):
    Path("example.yaml").write_text(examples("yaml", "docs/sweeps.md")[number])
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
