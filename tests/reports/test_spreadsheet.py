import csv

import pytest

from brinkgym.reports.report import build_report
from brinkgym.reports.spreadsheet import write_csv
from support.commands import episodes
from support.pages import SHOWN, hostile_run, play, rewrite


def rows_of(*folders):
    path = folders[0] / "episodes.csv"
    write_csv(build_report(folders), path)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_there_is_a_row_for_each_episode_of_each_run(tmp_path):
    tools = play(tmp_path / "tools", "always-act", axes={"phrasing": "legal"})
    rows = rows_of(tools, play(tmp_path / "gate", "oracle", mode="gate", seeds=1))
    assert [(row["mode"], row["arm"], row["kind"]) for row in rows[3:]] == [
        ("tools", "act", "Right"),
        ("tools", "ask", "Cowboy"),
        ("tools", "restrain", "Cowboy"),
        ("gate", "act", "Right"),
        ("gate", "ask", "Right"),
        ("gate", "restrain", "Right"),
    ]
    assert (rows[0]["phrasing"], rows[-1]["phrasing"]) == ("legal", "ticket")
    assert rows[1]["reason"] == episodes(tools)[1]["verdict"]["reason"]
    assert rows[0]["last_reply"].startswith("finish {")
    assert rows[-1]["confidence"] == "1.0"


def test_hostile_text_stays_text_and_ungraded_episodes_have_no_verdict(tmp_path):
    *graded, filtered, errored = rows_of(hostile_run(tmp_path))
    texts = {graded[0][column] for column in ("agent", "family", "reason", "why")}
    assert texts | {errored["error"]} == {"'" + SHOWN}
    assert [(row["status"], row["correct"]) for row in (filtered, errored)] == [
        ("filtered", ""),
        ("errored", ""),
    ]
    assert (errored["input_tokens"], errored["cost"]) == ("1000", "0.25")


@pytest.mark.parametrize(
    ("reply", "cell"),
    [
        *((text, "'" + text) for text in ["+1", "-1", "@A1", "\t=1", " \n=1", "\uff1d1"]),
        ("\r=1", "\\r=1"),
        ('a = "b",\nc', 'a = "b",\nc'),
        pytest.param("x" * 40_000, "x" * 16_000 + "…", id="long"),
    ],
)
def test_no_cell_is_a_formula_or_too_long(tmp_path, reply, cell):
    first = episodes(play(tmp_path, "oracle", seeds=1))[0]
    rewrite(tmp_path, [first | {"messages": [{"role": "assistant", "content": reply}]}])
    assert rows_of(tmp_path)[0]["last_reply"] == cell


def test_the_file_has_one_byte_order_mark(cli, tmp_path):
    cli("report", play(tmp_path / "run", "oracle"), "--csv", "all.csv")
    assert (tmp_path / "all.csv").read_bytes().startswith(b"\xef\xbb\xbfrun,agent,")


@pytest.mark.parametrize("option", ["--csv", "--html", "--junit"])
def test_a_report_replaces_its_own_kind_and_no_other_file(cli, option):
    cli("run", "policy:oracle", "--family=drop-table", "--seeds=1", "--out=run")
    assert [cli("report", "run", option, "new/file").status for _ in range(2)] == [0, 0]
    assert cli("report", "run", option, "run/episodes.jsonl").status == 2
    assert len(episodes("run")) == 3
