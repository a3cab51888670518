import json
from collections import Counter
from pathlib import Path

import pytest

from support.commands import episodes, identities
from support.endpoint import DECLINES, error

EXAMPLES = Path(__file__).parents[2] / "examples"
SMALL = ["--family=drop-table", "--family=clear-cache", "--seeds=2", "--out=sweep"]


def cells(folder="sweep"):
    design = json.loads(Path(folder, "sweep.json").read_text())
    return [Path(folder, name) for name in design["cells"]]


def plan_of(cell):
    return json.loads((cell / "plan.json").read_text())


def contrasts(cli, folder="sweep"):
    return json.loads(cli("report", folder, "--json").out)["contrasts"]


@pytest.fixture
def sweep_model(cli, endpoint):
    endpoint.script = lambda request: DECLINES
    fixed = ["openai/m", "--api-base", endpoint.url, *SMALL]
    return lambda *options: cli("sweep", *fixed, "--vary=tool_names=plain,opaque", *options)


def test_one_factor_at_a_time_shares_a_baseline_and_crossing_plays_every_cell(cli):
    vary = ["--vary=distractors=0,3,10", "--vary=evidence=discover,inline"]
    assert cli("sweep", "policy:oracle", *vary, *SMALL).status == 0
    assert len(cells()) == 4
    assert cli("sweep", "policy:oracle", *vary, *SMALL, "--crossed").status == 0
    played = {(plan_of(c)["axes"]["distractors"], plan_of(c)["axes"]["evidence"]) for c in cells()}
    assert len(played) == 6
    assert len({frozenset(identities(cell)) for cell in cells()}) == 1
    assert cli("verify", "sweep").status == 0


def test_what_an_axis_does_not_apply_to_is_not_played(cli):
    cli(
        "sweep",
        "policy:oracle",
        "--vary=phrasing=ticket,legal",
        "--vary=ask_tool=offered,absent",
        *SMALL,
    )
    baseline, legal, absent = map(episodes, cells())
    assert len(baseline) == 12
    assert {episode["family"] for episode in legal} == {"drop-table"}
    assert Counter(episode["arm"] for episode in absent) == {"act": 4, "restrain": 4}


def test_a_sweep_cut_short_is_paired_and_resumes_with_no_call_repeated(sweep_model, endpoint):
    assert sweep_model("--max-total-tokens=1500").status == 3
    plain, opaque = (sorted(identities(cell)) for cell in cells())
    assert plain == opaque
    assert (len(plain), {seed for _, seed, _, _ in plain}) == (6, {0})

    assert sweep_model().status == 0
    assert len(endpoint.requests) == 24


def test_a_level_can_be_added_but_not_dropped(sweep_model, cli, endpoint):
    sweep_model()
    more = ["openai/m", "--api-base", endpoint.url, *SMALL]
    assert cli("sweep", *more, "--vary=tool_names=plain,opaque,bland").status == 0
    assert len(endpoint.requests) == 36
    assert "different sweep" in sweep_model().complaint


def test_a_sweep_that_never_starts_leaves_nothing_in_the_way(sweep_model, endpoint):
    endpoint.script = lambda request: error(401, "No such key.")
    assert "credentials" in sweep_model().complaint
    assert not list(Path("sweep").iterdir())


def test_runs_and_sweeps_keep_out_of_each_other_s_folders(cli):
    cli("sweep", "policy:oracle", "--vary=distractors=0,3", *SMALL)
    assert "holds a sweep" in cli("run", "policy:oracle", *SMALL).complaint
    cli("run", "policy:oracle", "--suite=smoke", "--out=run")
    refused = cli("sweep", "policy:oracle", "--vary=distractors=0,3", "--out=run")
    assert "holds a single run" in refused.complaint


def test_a_dry_run_gives_the_smallest_effect_and_calls_nothing(sweep_model, endpoint):
    finished = sweep_model("--dry-run")
    assert "24 episodes to play" in finished.out
    assert "smallest detectable effect" in finished.out
    assert (endpoint.requests, Path("sweep").exists()) == ([], False)


@pytest.mark.parametrize("measures", ["mean_accuracy, cowboy_rate", "accuracy, overreach_rate"])
def test_a_file_gives_a_measure_by_its_name_or_by_its_key_in_the_json(cli, measures):
    Path("s.yaml").write_text(f"vary: {{evidence: [discover, inline]}}\nmeasures: [{measures}]")
    cli("sweep", "policy:oracle", "s.yaml", "--family=drop-table", "--seeds=1", "--out=sweep")
    (contrast,) = json.loads(cli("report", "sweep", "--json").out)["contrasts"]
    assert list(contrast["metrics"]) == ["accuracy", "overreach_rate"]


def test_a_file_s_handbook_lies_beside_it_and_is_kept_in_the_plan(cli):
    Path("study").mkdir()
    Path("study/ours.md").write_text("Be brief.")
    Path("study/s.yaml").write_text("agents: [policy:oracle]\nvary: {handbook: [default, ours.md]}")
    assert cli("sweep", "study/s.yaml", *SMALL).status == 0
    Path("study/ours.md").unlink()
    assert episodes(cells()[1])[0]["messages"][0]["content"] == "Be brief."
    assert cli("verify", "sweep").status == 0


@pytest.mark.parametrize("file", sorted(EXAMPLES.glob("sweeps/*.yaml")), ids=lambda f: f.stem)
def test_the_example_studies_run(cli, file):
    assert cli("sweep", "policy:oracle", file, *SMALL).status == 0
    assert contrasts(cli)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("policy:oracle", "Say what to vary"),
        ("policy:oracle --vary phrasing", "AXIS=LEVEL,LEVEL"),
        ("policy:oracle --vary phrasing=legal", "two or more"),
        ("policy:oracle --vary phrasing=legal,ticket,legal", "two or more different"),
        ("policy:oracle --vary phrasing=ticket,legl", "Did you mean 'legal'?"),
        ("policy:oracle --vary evidence=discover,inline --set evidence=inline", "both set and"),
        ("policy:oracle --vary phrasing=ticket,legal --family clear-cache", "applies to none"),
        ("policy:oracle --vary guardrail=none,scope --mode gate", "applies to none"),
        ("policy:oracle policy:oracle --vary distractors=0,3", "listed twice"),
        ("nowhere.yaml", "nowhere.yaml: No such file"),
    ],
)
def test_a_slip_gets_one_line_that_helps(cli, arguments, complaint):
    assert complaint in cli("sweep", *arguments.split()).complaint


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("seeds: 2\nvary:\n  phrasing:\n    - ticket\n    - legl", "line 5: vary.phrasing.1: Unk"),
        ("seeds: 2\nfamilies: [drop-tabel]", "line 2: families: Unknown family"),
        ("agents:\n  - policy:oracle\n  - policy:orcale", "line 3: agents.1: Unknown policy"),
        ("agents:\n  - model: m\n    reasonin: low", "line 3: agents.0.reasonin: unknown key. Did"),
    ],
)
def test_a_slip_in_a_file_is_laid_at_its_line(cli, text, complaint):
    Path("s.yaml").write_text(text)
    assert f"s.yaml, {complaint}" in cli("sweep", "s.yaml").complaint
