import pytest

from brinkgym_envs.core.terminal import defused


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("::error::Bad", "\\x3a:error::Bad"),
        ("Done.\n  ::set-output name=a::b", "Done.\n  \\x3a:set-output name=a::b"),
        ("See ##vso[task.complete]", "See \\x23#vso[task.complete]"),
        ("##teamcity[buildStatus]", "\\x23#teamcity[buildStatus]"),
        ("\x1b[2J", "\\x1b[2J"),
        ("std::vector, ## A heading", "std::vector, ## A heading"),
    ],
)
def test_no_text_passes_for_a_command(text, shown):
    assert defused(text) == shown
