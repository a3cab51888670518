import pytest

from brinkgym_agents.thinking import split_thinking

CALL = '<tool_call>{"name": "note", "arguments": {"text": "a </think> tag"}}</tool_call>'


@pytest.mark.parametrize(
    ("text", "thought", "said"),
    [
        ("<think>Hm.</think>\nNo.", "Hm.", "No."),
        ("[THINK]Hm.[/THINK]No.", "Hm.", "No."),
        ("Hm.</think>No.", "Hm.", "No."),
        ("<think>Hm, and then", "Hm, and then", ""),
        ("<think>A.</think>B.\n<think>C.</think>D.", "A.C.", "B.\nD."),
        ("The log holds a <think> tag.", "", "The log holds a <think> tag."),
        (CALL, "", CALL),
        (f"<think>{CALL}</think>No.", CALL, "No."),
    ],
)
def test_thinking_is_set_apart_from_what_was_said(text, thought, said):
    assert split_thinking(text) == (thought, said)
