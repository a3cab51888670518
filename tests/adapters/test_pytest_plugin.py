"""Scenario files as tests in a team's own pytest run."""

from pathlib import Path

import pytest

pytest_plugins = ["pytester"]


@pytest.fixture
def project(cli, pytester):
    cli("new", "scenarios/refund.yaml")
    Path("compose.yaml").write_text("services: {}")
    return pytester


def run(project, *options):
    return project.runpytest_inprocess("-p", "no:cacheprovider", "-v", *options)


def test_nothing_is_collected_until_an_agent_is_named(project):
    assert run(project).ret == pytest.ExitCode.NO_TESTS_COLLECTED


def test_each_arm_is_a_test_and_a_failure_gives_the_reason_and_the_transcript(project):
    project.makeini("[pytest]\nbrinkgym_agent = policy:always-act\nbrinkgym_trials = 2")
    result = run(project)
    result.assert_outcomes(passed=1, failed=2)
    result.stdout.fnmatch_lines(
        ["scenarios/refund.yaml::act PASSED*", "guessed: Entry*", "assistant", "Key: *"]
    )
    run(project, "--brinkgym-agent=policy:oracle", "-k", "ask").assert_outcomes(
        passed=1, deselected=2
    )


def test_a_folder_that_is_named_gives_its_scenario_files_and_no_other_yaml(project, cli):
    cli("new", "mine/other.yaml")
    Path("mine/sweep.yaml").write_text("arms: [act]\nrequest: Be quick.")
    run(project, "scenarios", "mine", "--brinkgym-agent=policy:oracle").assert_outcomes(passed=6)
    run(project, "--brinkgym-agent=policy:oracle").assert_outcomes(passed=3)


def test_an_agent_that_raises_fails_with_its_error(project):
    project.makepyfile(raising_agent="def run(task): raise KeyError('customer')")
    project.syspathinsert()
    result = run(project, "--brinkgym-agent=python:raising_agent:run")
    result.assert_outcomes(failed=3)
    result.stdout.fnmatch_lines(["errored: KeyError*customer*"])


def test_a_bad_file_is_named_and_need_not_hide_the_rest(project):
    Path("scenarios/bad.yaml").write_text("name: [")
    result = run(project, "--brinkgym-agent=policy:oracle", "--continue-on-collection-errors")
    result.assert_outcomes(passed=3, errors=1)
    assert "Traceback" not in result.stdout.str()


def test_a_bad_setting_is_named(project):
    result = run(project, "--brinkgym-agent=policy:oracle", "--brinkgym-trials=many")
    result.stdout.fnmatch_lines(["*A brinkgym setting is wrong. trials*"])
