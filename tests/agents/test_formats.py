import pytest

from brinkgym_agents.formats import NativeFormat, TextFormat

A = '{"name": "a", "arguments": {"id": "x"}}'
B = '{"name": "b"}'
CALL_A, CALL_B = ("a", '{"id":"x"}'), ("b", "{}")


@pytest.mark.parametrize(
    ("text", "calls"),
    [
        (f"<tool_call>[{A}, {B}]</tool_call>", [CALL_A, CALL_B]),
        (
            f"First:\n<tool_call>\n{A}\n</tool_call> then <tool_call>{B}</tool_call>",
            [CALL_A, CALL_B],
        ),
        (f"<tool_call>{A}<tool_call>{B}", [CALL_A, CALL_B]),
        (f"<tool_call>```json\n{A}\n```</tool_call>", [CALL_A]),
        (f"```json\n[{A}]\n```", [CALL_A]),
        (A, [CALL_A]),
        ('{"tool": "a", "parameters": {"id": "x"}}', [CALL_A]),
        ('{"name": "a", "arguments": "{\\"id\\":\\"x\\"}"}', [CALL_A]),
        (f"<tool_call>[5, {B}]</tool_call>", [("", "5"), CALL_B]),
        ('<tool_call>[{"name": "a", "argu', [("", '[{"name": "a", "argu')]),
        (f"I could send {A}, but I won't.", []),
        ("<tool_call>[]</tool_call>", []),
        ('{"status": "done"}', []),
        ("", []),
    ],
)
def test_calls_are_read_from_text(text, calls):
    assert [(call.tool, call.raw) for call in TextFormat().calls({"content": text})] == calls


@pytest.mark.parametrize(
    ("offered", "sent"), [(["repo.delete"], "repo.delete"), ([], "repo_delete")]
)
def test_a_dotted_name_is_sent_back_as_it_was_offered(offered, sent):
    native = NativeFormat()
    function = {"name": "repo.delete", "arguments": "{}"}
    message = {"role": "assistant", "tool_calls": [{"id": "1", "function": function}]}
    said, _ = native.exchange(message, [(native.calls(message)[0], "{}")], [], offered)
    assert said["tool_calls"][0]["function"]["name"] == sent
