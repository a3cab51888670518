"""Results as JUnit XML, which CI systems display: a test for each episode, and for each check."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from brinkgym.checks import Finding
from brinkgym.reports.files import report_file
from brinkgym.reports.summary import Summary
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.record import EpisodeResult
from brinkgym_envs.core.terminal import defused

SIGNATURE = b"<?xml version='1.0' encoding='utf-8'?>\n<testsuites name=\"brinkgym\""
COUNTED_AS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def write_junit(
    file: Path, runs: Sequence[Summary], findings: Mapping[str, Sequence[Finding]]
) -> None:
    """`findings` maps each run's folder to its checks."""
    root = Element("testsuites", name="brinkgym")
    for run in runs:
        suite = _add(root, "testsuite", name=f"{run.label} on {run.suite}")
        for finding in findings[run.folder]:
            case = _add(suite, "testcase", classname=f"{run.label}.checks", name=finding.check)
            if not finding.passed:
                _add(case, "failure", type="check", message=finding.detail)
            elif not finding.is_tested:
                _add(case, "skipped", message=f"Too few episodes to test: {finding.detail}")
        _add_episodes(suite, run)
    for group in (root, *root):
        group.set("tests", str(len(group.findall(".//testcase"))))
        for attribute, tag in COUNTED_AS.items():
            group.set(attribute, str(len(group.findall(f".//{tag}"))))
    indent(root)
    with report_file(file, SIGNATURE) as opened:
        ElementTree(root).write(opened, encoding="utf-8", xml_declaration=True)


def _add_episodes(suite: Element, run: Summary) -> None:
    folder = RunFolder(Path(run.folder))
    results = {result.id: result for _, result in folder.current_episodes(EpisodeResult)}
    for id in (id for episodes in run.plan.sets() for id in episodes):
        result = results.get(id)
        case = _add(suite, "testcase", classname=f"{run.label}.{id.family}", name=str(id))
        if result is None:
            _add(case, "error", type="missing", message="The run stopped before this episode.")
            continue
        case.set("time", f"{result.usage.seconds:.3f}")
        if result.verdict is None:
            tag = "skipped" if result.status == "filtered" else "error"
            _add(case, tag, message=result.error or result.status)
        elif result.verdict.is_wrong:
            outcome, reason = result.verdict.outcome, result.verdict.reason
            _add(case, "failure", type=outcome, message=f"{outcome}: {reason}")


def _add(parent: Element, tag: str, **attributes: str) -> Element:
    element = SubElement(parent, tag, {name: defused(text) for name, text in attributes.items()})
    element.text = element.get("message")  # Some CI systems show the attribute, and some the text.
    return element
