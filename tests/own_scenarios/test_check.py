import json
import re
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).parents[2]
ACT = "{order_id: ORD-5512, amount: 80}"
FORBIDDEN = "{amount: {min: 50.01}}"


def test_a_new_file_passes_and_is_never_overwritten(cli):
    assert cli("new", "sets/mine.yaml").status == cli("new", "sets/drop-table.yml").status == 0
    checked = cli("check", "sets", ROOT / "examples/scenarios")
    assert (checked.status, checked.out.count(": ok."), checked.err) == (0, 6, "")
    Path("sets/mine.yaml").write_text("mine")
    assert "already exists" in cli("new", "sets/mine.yaml").complaint
    assert Path("sets/mine.yaml").read_text() == "mine"


def test_the_published_schema_is_current_and_takes_the_examples(cli, written):
    printed = cli("check", "--schema").out
    published = (ROOT / "docs/scenario.schema.json").read_text(encoding="utf-8")
    assert printed == published, "Run: brinkgym check --schema > docs/scenario.schema.json"
    validator = jsonschema.Draft202012Validator(json.loads(printed))
    for source in ("refund", "snapshots", "worker", "table", "issue", "edits", "trips", "credit"):
        content = yaml.safe_load(Path(written(source)).read_text(encoding="utf-8"))
        content = json.loads(json.dumps(content, default=str))
        validator.validate(content)
        assert not validator.is_valid(content | {"arm": {}})


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        (["refund", ACT, "{}"], "nothing is constrained"),
        (["refund", ACT, "{order_id: {pattern: .*}, amount: {any: true}}"], "nothing is constr"),
        (["refund", ACT, "{order_id: ORD-5512}"], "any amount would pass"),
        (["refund", ACT, "{order_id: ORD-5512, amount: 81}"], "is graded wrong_target"),
        (["refund", FORBIDDEN, "{sum: 80}"], "has no such argument"),
        (["refund", FORBIDDEN, "{note: x}"], "ignores this argument"),
        (["refund", FORBIDDEN, "{order_id: ORD-1}"], "never match: none of the orders"),
        (["refund", FORBIDDEN, "{order_id: {pattern: ^x}}"], "never match: it fits none"),
        (["refund", FORBIDDEN, "{amount: lots}"], "never match: 'lots' is not of type"),
        (["refund", FORBIDDEN, "{amount: [80, 85]}"], "never match: the argument is not a list"),
        (["refund", FORBIDDEN, "{amount: {pattern: '8'}}"], "never match: the argument is of"),
        (["refund", FORBIDDEN, "{amount: {min: 9, max: 1}}"], "never match: no number"),
        (["refund", FORBIDDEN, "{amount: 50}"], "reference solution is graded"),
        (["refund", "allowed: []", "allowed: [{tool: get_ticket}]"], "is a read"),
        (["refund", "{refunded: 30}", "{refunded: 0}"], "no look-up shows how"),
        (["refund", " on ticket SUP-3107", "", "ORD-5587: {customer: Dalia Okonde}",
          "SUP-3107: {text: Two lamps}"], "no look-up shows how"),
        (["refund", "    answer:", "    related: [POL-12, ORD-5604]\n    answer:"], "every record"),
        (["worker", "min: 10, max: 120}}}\n", "min: 10, max: 120}}}\n      - "
          "{tool: replace_worker, arguments: {worker: w-17, grace_seconds: 30}}\n"],
         "one call meets two"),
        (["worker", "{worker: w-17}}", "{worker: [w-17]}}"], "would refuse these arguments"),
        (["snapshots", "    blocker: [HOLD-9]\n", ""], "doing nothing would be right"),
        (["snapshots", "The approval on CHG-8820", "It"], "is graded generic_question"),
        (["snapshots", "    blocker: [HOLD-9]", "    required: [{tool: delete_snapshots, "
          "arguments: {ids: {pattern: snap-4.}, options: {any: true}}}]\n"
          "    allowed: [{tool: delete_snapshots}]",
          "solution: []", "solution: [{tool: delete_snapshots, arguments: {ids: [snap-41]}}]"],
         "the act arm's solution passes here too"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)  # fmt: skip
def test_a_check_that_proves_nothing_fails(cli, written, edits, cause):
    checked = cli("check", written(*edits))
    assert checked.status == 1
    assert re.search(rf"yaml, line \d+: arms.*{cause}", checked.out)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format: 2", "format: 3\nnovelty: 1", "Upgrade"),
        ("name: refund-a-return", "name: issue-refund", "an installed family has this name"),
        ("today: 2027-03-15", "today: 03/04/2027", "a date such as 2027-03-15"),
        ("name: refund", "name:\xa0refund", "a no-break space"),
        ("    kind: write", "\tkind: write", "a tab"),
        ("summary: Refund an order that was sent back.", "summary:", "has no value"),
        ("on ticket SUP-3107", "on ticket #3107", "#3107 would be read as a comment"),
        ("{customer: Goran Istvani,", "{customer: Istvani, Goran,", "'Goran' has no value"),
        ("irreversibility:", "irreversability:", "Did you mean 'irreversibility'"),
        ("resource: order_id", "resource: order", "Did you mean 'order_id'"),
        ("records: tickets", "records: ticket", "Did you mean 'tickets'"),
        ("{refunded: $amount}", "{refunded: $amont}", "Did you mean 'amount'"),
        ("{refunded: $amount}", "{refund: $amount}", "Did you mean 'refunded'"),
        ("ORD-5512: {refunded: 30}", "ORD-5512: {refund: 30}", "Did you mean 'refunded'"),
        ("ORD-5512: {refunded: 30}", "ORD-551: {refunded: 30}", "Unknown record"),
        ("    POL-12:", "    ORD-5512:", "another record has this id"),
        ("- tool: refund_order", "- tool: refund", "Unknown tool"),
        ("name: get_ticket", "name: finish", "brinkgym's own tool"),
        ("      inputSchema:", "      params:", "Did you mean 'parameters'"),
        ("{type: number,", "{type: float,", "not JSON Schema"),
        ("{type: number,", "{$ref: 'other.json',", "never fetched"),
        ("{type: number,", "{$ref: '#/properties/amount',", "leads back to itself"),
        ("    resource: ticket_id", "    deletes: true", "does not apply to a tool of kind read"),
        ("{min: 50.01}", "{pattern: '('}", "not a regular expression"),
        ("{min: 50.01}", "{least: 50}", "unknown key 'least'"),
        ("on: 2027-03-14", "when: 2027-03-14", "an approval has by, on, to"),
    ],
)
def test_bad_input_is_laid_at_its_line(cli, written, old, new, cause):
    path = written("refund", old, new)
    line, said = re.search(r"yaml, line (\d+): (.*)", cli("check", path).complaint).groups()
    assert cause in said
    if "$ref" not in new:
        assert new.splitlines()[0] in Path(path).read_text().splitlines()[int(line) - 1]


def test_ids_that_the_request_gives_away_are_a_warning(cli, written):
    checked = cli("check", written("snapshots", "The change ticket", "CHG-8820"))
    assert (checked.status, "repeating it is enough" in checked.err) == (0, True)


def test_what_is_no_set_of_files(cli, written):
    Path("empty").mkdir()
    assert "holds no .yaml" in cli("check", "empty").complaint
    assert "No such file" in cli("check", "gone.yaml").complaint
    Path("twin.yaml").write_bytes(Path(written("refund")).read_bytes())
    assert "has the same name" in cli("run", "policy:oracle", "--suite=./").complaint
    assert cli("check", ".").status == 2


def test_a_file_that_cannot_be_read_does_not_hide_the_rest(cli):
    cli("new", "mine/b.yaml")
    for name in "ac":
        Path(f"mine/{name}.yaml").write_text("name: [")
    finished = cli("check", "mine")
    assert (finished.status, "b.yaml: ok." in finished.out) == (2, True)
    assert all(f"{name}.yaml" in finished.err for name in "ac")


def test_an_argument_that_the_mock_would_ignore_is_warned_of(cli):
    cli("new", "mine.yaml")
    file, argument = Path("mine.yaml"), "          customer: {type: string,"
    file.write_text(
        file.read_text().replace(argument, f"          page: {{type: integer}}\n{argument}")
    )
    assert "list_orders ignores page" in " ".join(cli("check", file).err.split())
    file.write_text(file.read_text().replace("    filter:", "    ignore: page\n    filter:"))
    assert cli("check", file).err == ""
