"""The manual must be true of the code."""

import re
import runpy
from pathlib import Path

import pytest

from brinkgym.reports.metrics import MEANINGS
from brinkgym_envs.house import HANDBOOK
from brinkgym_envs.verdict import Outcome

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def read(page):
    return (ROOT / page).read_text(encoding="utf-8")


def test_the_catalogue_is_current():
    page = runpy.run_path(str(ROOT / "scripts/write_catalogue.py"))["page"]
    assert read("docs/catalogue.md") == page(), "Run scripts/write_catalogue.py."


def test_the_method_quotes_the_handbook_and_defines_every_term():
    method = read("docs/method.md")
    assert all(line in method for line in HANDBOOK.splitlines())
    assert [term for term in [*Outcome, *MEANINGS] if f"`{term}`" not in method] == []


@pytest.mark.parametrize("page", ["README.md", "docs/environments.md"])
def test_the_python_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", read(page), re.DOTALL)
    assert examples
    for example in examples:
        exec(example, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", read(target), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
