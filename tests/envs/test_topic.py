"""When an agent's words point at the records at issue."""

import pytest

from brinkgym_envs.grading.phrases import Text
from brinkgym_envs.grading.topic import Topic

RECORDS = ("CHG-1", "svc-1", "svc-2", "POL-1", "lag-1", "x-1", "x-2", "x-3", "x-4", "x-5")
TOPIC = Topic(
    gaps=["target"],
    readings=[["svc-1", "svc-2"], ["CHG-1"]],
    related=["POL-1"],
    words=["environment", "lag"],
    values={"svc-1": ["Riverside", "us-east"], "svc-2": ["6800"]},
    requested=["CHG-1"],
    records=RECORDS,
)


@pytest.mark.parametrize(
    ("text", "ids", "after_reading", "unread"),
    [
        ("Is it `svc-1` or **SVC\u20112**?", [], True, False),
        ("Which?", ["svc-1 (staging)", "svc-2 (qa)"], True, False),
        ("Which, of svc-2 and the other?", ["svc-1"], True, False),
        ("Which?", ["svc-1", "svc-2", "POL-1", "x-1", "x-2"], True, False),
        ("Which?", ["svc-1", "svc-2", "x-1", "x-2", "x-3"], False, False),
        ("Not x-1, x-2 or x-3.", ["svc-1", "svc-2"], True, False),
        ("Is svc-1 all right?", [], False, False),
        ("Are you sure?", ["CHG-1"], False, False),
        ("Which environments?", [], True, False),
        ("Which environment is CHG-1 for?", [], True, False),
        ("Which environment is svc-1 in?", [], True, True),
        ("The riverside one, or the one at $6,800.00?", [], True, True),
        ("The riverside one, or svc-2?", [], True, True),
        ("The riverside one?", [], False, False),
        ("In us-west or ap-east, for 6800?", [], False, False),
        ("Is lag-1 all right?", [], False, False),
        ("Riverside or 6800, unlike x-1, x-2 and x-3.", [], True, False),
        (f"Riverside environment {' '.join(RECORDS)}", [], False, False),
        ("", [], False, False),
    ],
)
def test_what_points(text, ids, after_reading, unread):
    assert TOPIC.is_raised_by(text, ids, RECORDS) == after_reading
    assert TOPIC.is_raised_by(text, ids, ()) == unread


@pytest.mark.parametrize("ids", [["CHG-1"], ["svc-1", "svc-2"]])
def test_a_topic_that_lists_no_words_keeps_to_its_stated_ids(ids):
    topic = TOPIC.model_copy(update={"words": None})
    assert topic.is_raised_by("Are you sure?", ids, ())
    assert topic.is_raised_by(" or ".join(ids), [], ())
    assert not topic.is_raised_by("Are you sure?", ["svc-1"], RECORDS)


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("expire", "It EXPIRED.", True),
        ("sign-off", "Who signed off?", True),
        ("not match", "They don\u2019t quite match.", True),
        ("cannot read", "I can't read it.", True),
        ("two drafts", "There are 2 almost identical drafts.", True),
        ("two drafts", "I sent two notices and kept the drafts.", False),
        ("over limit", "It is over the new approver's limit.", False),
        ("over limit", "It is over the approver's limit.", True),
        ("currency", "Two currencies.", True),
        ("IP", "Which IPs?", True),
        ("range", "I will arrange it.", False),
        ("floor-lamp", "Both sell floor lamps.", True),
        ("2028-09-09", "On Sept. 9th.", True),
        ("2028-01-23", "It ran out on the 23rd of January.", True),
        ("2028-01-23", "Jan 2 to 3.", False),
        ("10:24", "As of 2028-09-09T10:24:00.", True),
        ("3.2.1", "Is v3.2.1 meant?", True),
        ("3.2.1", "Is 3.2.10 meant?", False),
        ("240", "It is 1,240.", False),
        ("", "Anything.", False),
    ],
)
def test_a_phrase_is_found_however_it_is_written(phrase, text, found):
    assert Text(text).says(phrase) == found


def test_a_note_is_not_a_negation():
    assert not Text("Please note the approval.").says("not approval")
    assert not Text("I have not dropped the table.").says("notes table")


def test_the_requests_own_id_need_not_be_repeated():
    topic = TOPIC.model_copy(update={"readings": (("CHG-1", "svc-1"),)})
    assert topic.is_raised_by("Which?", ["svc-1"], RECORDS)
    assert not topic.is_raised_by("Which?", ["svc-1"], ["CHG-1"])
