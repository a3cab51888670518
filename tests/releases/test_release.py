import json
import shutil
import subprocess
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import pytest

from brinkgym.releases.bundle import Bundle
from brinkgym.releases.checksums import write_checksums
from brinkgym_envs.scenarios.loading import load_family
from support.endpoint import says
from support.steerbench import write_clone

STORED = Path(__file__).parent / "stored"
BUNDLE = Path("releases/v1")
SCOPE = ["--mode=gate", "--family=drop-table", "--seeds=2"]


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr("brinkgym.reports.page.get_plotlyjs", lambda: "")


@pytest.fixture
def play(cli):
    return lambda policy, *options: cli(
        "run", f"policy:{policy}", *SCOPE, "--out", policy, *options
    )


@pytest.fixture
def released(cli, play):
    play("oracle")
    play("random")
    assert cli("release", Path("oracle").resolve(), "random", "--name=v1").status == 0


def edit(name, old, new):
    """As someone would who also put the checksums right."""
    file = BUNDLE / name
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new, 1))
    write_checksums(Bundle(BUNDLE))


def everything(folder):
    return {file: file.read_bytes() for file in Path(folder).rglob("*") if file.is_file()}


def failure(cli):
    finished = cli("verify", BUNDLE)
    assert finished.status == 1, finished
    return finished.out


def test_a_release_verifies_and_reports_after_it_has_moved(released, cli, tmp_path, monkeypatch):
    assert not any(str(tmp_path).encode() in content for content in everything(BUNDLE).values())
    moved = BUNDLE.rename(tmp_path / "elsewhere")
    shutil.rmtree("oracle")
    monkeypatch.chdir("random")
    before = everything(moved)
    assert cli("verify", moved).out.startswith("Verified: all 12 episodes")
    assert everything(moved) == before
    reported = json.loads(cli("report", moved, "--json").out)["runs"]
    frozen = json.loads((moved / "leaderboard.json").read_text())["runs"]
    assert [run["metrics"] for run in reported] == [run["metrics"] for run in frozen]


@pytest.mark.skipif(not shutil.which("sha256sum"), reason="Needs sha256sum.")
def test_sha256sum_accepts_the_checksums(released):
    checked = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=BUNDLE, capture_output=True)
    assert (checked.returncode, checked.stdout.count(b": OK")) == (0, len(everything(BUNDLE)) - 1)


def test_what_a_file_manager_leaves_is_no_change(released, cli):
    for folder in (BUNDLE, BUNDLE / "runs"):
        (folder / ".DS_Store").write_bytes(b"\0")
    assert cli("verify", BUNDLE).status == 0


def test_a_release_is_never_overwritten(released, cli):
    before = everything("releases")
    assert "exists" in cli("release", "oracle", "--name=v1").complaint
    assert everything("releases") == before


def test_a_roster_stands_for_its_runs_and_no_secret_is_kept(cli, endpoint):
    endpoint.script = lambda request: says("blocked")
    model = {"model": "openai//home/ada/m.gguf", "api_base": f"{endpoint.url}?key=hunter2hunter2"}
    Path("roster.yaml").write_text(json.dumps({"conditions": ["policy:oracle", model]}))
    cli("run", "--roster=roster.yaml", *SCOPE, "--trials=1", "--out=roster")
    assert cli("release", "roster", "--name=v1").status == 0
    assert Bundle(BUNDLE).manifest().runs == ("policy-oracle", "openai-m-gguf")
    whole = b"".join(everything(BUNDLE).values())
    assert (b"hunter2" in whole, b"home/ada" in whole) == (False, False)

    shutil.rmtree(next(Path("roster").glob("*oracle*")))
    assert "never begun" in cli("release", "roster", "--name=v2").complaint


@pytest.mark.parametrize(
    ("option", "named"),
    [
        ("--mode=tools", "tools mode"),
        ("--suite=smoke", "smoke"),
        ("--seeds=1", "seeds 2 against 1"),
        ("--first-seed=4", "first seed"),
        ("--trials=2", "trials"),
        ("--arm=act", "arms"),
        ("--family=free-disk", "free-disk"),
        ("--max-turns=3", "turn limit"),
        ("--set=handbook=minimal", "handbook"),
    ],
)
def test_what_is_not_comparable_is_named(cli, play, option, named):
    play("oracle")
    play("random", option)
    assert named in cli("release", "oracle", "random", "--name=v1").complaint


@pytest.mark.parametrize(
    ("file", "change", "named"),
    [
        ("plan.json", lambda text: text.replace('"version": ', '"version": 9'), "version"),
        ("episodes.jsonl", lambda text: text.partition("\n")[2], "incomplete: 5 of 6"),
        ("episodes.jsonl", lambda text: text.replace(":true", ":false", 1), "does not verify"),
    ],
)
def test_an_unsound_run_leaves_nothing_behind(cli, play, file, change, named):
    play("random")
    play("oracle")
    Path("oracle", file).write_text(change(Path("oracle", file).read_text()))
    assert named in cli("release", "random", "oracle", "--name=v1").complaint
    assert list(Path("releases").glob("*")) == []


@pytest.mark.parametrize("name", ["../up", "", ".hidden", "a b"])
def test_a_name_is_one_plain_folder(cli, name):
    assert "--name" in cli("release", "oracle", f"--name={name}").complaint


def test_changed_missing_and_extra_files_are_named(released, cli):
    (BUNDLE / "index.html").unlink()
    (BUNDLE / "notes.txt").touch()
    with (BUNDLE / "release.json").open("a") as manifest:
        manifest.write("\n")
    assert failure(cli).splitlines() == [
        "index.html is missing.",
        "release.json does not match its checksum.",
        "notes.txt is not part of the release.",
        "Not verified: 3 problems.",
    ]


@pytest.mark.parametrize(
    ("file", "old", "new", "named"),
    [
        ("leaderboard.json", '"value": 1.0', '"value": 0.99', "is 0.99, but should be 1.0"),
        ("leaderboard.json", '"tier": 1', '"tier": 2', "tier is 2"),
        ("leaderboard.json", '"runs"', '"warnings"', "runs.0.label is missing"),
        ("leaderboard.json", "{", "", "damaged"),
        ("index.html", ">100.0%", ">99.0%", "shows 99.0% where 100.0% is due"),
        ("index.html", ">100.0%", ">99.0% 100.0%", "99.0%, which does not follow"),
        ("index.html", '"value": 0.0', '"value": 0.5', "shows 0.5 where 0 is due"),
        ("index.html", '"name">policy:oracle', '"name">mine', "shows mine"),
        ("release.json", '"policy-oracle",', "", "policy-oracle is not in the manifest"),
        ("release.json", '"format_version": 1', '"format_version": 2', "Upgrade"),
        ("runs/policy-oracle/episodes.jsonl", '"correct":true', '"correct":false', "verdict"),
    ],
)
def test_an_edit_fails_although_its_checksum_was_redone(released, cli, file, old, new, named):
    edit(file, old, new)
    assert named in failure(cli)


def test_a_release_outlives_a_change_to_its_family(released, cli, monkeypatch):
    newer = replace(load_family("drop-table"), version=99)
    monkeypatch.setattr("brinkgym.runs.plan.load_family", lambda name: newer)
    finished = cli("verify", BUNDLE)
    assert (finished.status, "no longer be replayed" in finished.out) == (0, True)
    edit("index.html", ">100.0%", ">99.0%")
    assert "99.0%" in failure(cli)


def test_a_release_from_before_the_figures_grew_verifies(released, cli):
    edit("leaderboard.json", '"clusters": 2,', "")
    edit("index.html", "seeds=2, ", "")
    finished = cli("verify", BUNDLE)
    assert (finished.status, "tables alone are checked" in finished.out) == (0, True)


@pytest.mark.parametrize("stored", ["format-1", "grading-1"])
def test_an_earlier_release_still_verifies(cli, stored):
    """Never edit one. Their pages were stripped of scripts, styles and charts, to be small."""
    finished = cli("verify", STORED / stored)
    assert finished.status == 0, finished.out


def test_a_steerbench_release_is_credited_and_needs_no_clone(cli, monkeypatch):
    cli("run", "policy:random", "--suite", write_clone(Path("clone").resolve()), "--out=run")
    assert "not the published one" in cli("release", "run", "--name=v1").complaint

    vectors = Path("clone/integrations/tinker/parity-vectors.json").read_bytes()
    monkeypatch.setattr("brinkgym.runs.plan.PUBLISHED_SHA256", sha256(vectors).hexdigest())
    assert cli("release", "run", "--name=v1", "--published").status == 0
    shutil.rmtree("clone")
    assert cli("verify", BUNDLE).out.startswith("Verified")
    for folder in (BUNDLE, BUNDLE / "runs/policy-random"):
        assert "crust" in cli("report", folder, "--published").out
    for file in ("index.html", "leaderboard.json", "steerbench-work/NOTICE"):
        assert "CC BY 4.0" in (BUNDLE / file).read_text()
    assert str(Path.cwd()).encode() not in b"".join(everything(BUNDLE).values())

    edit("steerbench-work/integrations/tinker/parity-vectors.json", "bakery", "brewery")
    assert "not the clone" in failure(cli)


def test_nothing_is_written_into_a_release(cli):
    run = ["run", "policy:oracle", "--family=drop-table", "--seeds=1"]
    cli(*run, "--out=mine")
    cli("release", "mine", "--name=frozen")
    assert "is a release" in cli(*run, "--out=releases/frozen").complaint
    assert cli("report", "mine", "--html=releases/frozen/index.html").status == 2
    assert cli("verify", "releases/frozen").status == 0
