import json
import shutil
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from brinkgym.training import fitting, gate, measuring
from brinkgym.training.costs import Costs
from brinkgym.training.thresholds import Cap
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.runtime.gate.case import gate_case
from brinkgym_envs.scenarios.loading import load_family
from brinkgym_envs.scenarios.scenario import build_scenario
from brinkgym_policies.learned import words
from brinkgym_policies.learned.examples import examples
from brinkgym_policies.learned.features import FEATURE_NAMES, features
from brinkgym_policies.learned.loading import gate_digest, load_gate
from support.commands import contents, episodes

STORED = Path(__file__).parent / "stored" / "gate-1"
STORED_2 = STORED.with_name("gate-2")
SMALL = {
    "TRAIN": ("drop-table", "bulk-email", "change-prices"),
    "VALIDATION": ("grant-access",),
    "TEST": ("erase-account", "fetch-user-records"),
    "TRAINING_SEEDS": 6,
    "CALIBRATION_SEEDS": 3,
    "LEAST_SCENARIOS": 36,
}
RUN = ["--mode=gate", "--family=drop-table", "--seeds=4", "--trials=1"]


@pytest.fixture(scope="module", autouse=True)
def small():
    with pytest.MonkeyPatch.context() as patch:
        for name, value in SMALL.items():
            patch.setattr(gate, name, value)
        patch.setattr(fitting, "features", cache(features))
        yield


@pytest.fixture(scope="module")
def trained(small):
    return gate.train_gate(Costs())


def test_a_gate_is_trained_saved_and_run(cli, report, trained):
    finished = cli("train", "gate", "--out=gate", "--json")
    printed = json.loads(finished.out)
    assert printed == json.loads(Path("gate/report.json").read_text())
    assert printed["unseen_seeds"]["accuracy"] >= 0.9
    assert printed["unseen_seeds"]["ece"] <= 0.1
    assert printed["unseen_families"]["scenarios"] == 36
    assert "<script src" not in Path("gate/report.html").read_text()
    assert load_gate(Path("gate")) == trained.gate

    assert cli("run", "policy:gate", *RUN, "--out=run").status == 0
    assert report()["metrics"]["mean_accuracy"]["value"] == 1


def test_the_measured_scenarios_have_no_part_in_the_fit(monkeypatch, trained):
    drawn = []

    def recording(families, seeds, **options):
        drawn.append({(family, seed) for family in families for seed in seeds})
        return examples(families, seeds, **options)

    monkeypatch.setattr(gate, "examples", recording)
    monkeypatch.setattr(gate, "TEST", ("rotate-key",))
    assert gate.train_gate(Costs()).gate == trained.gate
    assert len(set().union(*drawn)) == sum(map(len, drawn))
    assert min(seed for fitted in drawn[:2] for _, seed in fitted) >= 2**31


def test_the_report_is_of_the_saved_gate(trained):
    data = fitting.Dataset.of(examples(SMALL["TEST"], range(6)))
    chances, measured = trained.gate.classifier.chances(data.rows), trained.report.unseen_families
    own = chances[np.arange(36), data.arms]
    assert measured.accuracy == np.mean(own == chances.max(axis=1))
    assert measured.brier == pytest.approx(np.mean(1 - 2 * own + (chances**2).sum(axis=1)))
    familiarity = trained.gate.classifier.familiarity
    seen = fitting.Dataset.of(examples(SMALL["TRAIN"], range(2)))
    assert not familiarity.of(data.rows).any()
    assert familiarity.of(seen.rows).mean() > 0.8
    np.testing.assert_array_equal(chances, trained.gate.classifier.general.chances(data.rows))


def test_the_reported_refusals_are_those_of_a_run():
    training = gate.train_gate(Cap(rate="under_refusal", at_most=0.4))
    assert training.gate.thresholds != training.gate.unfamiliar_thresholds
    wrong = {True: [], False: []}
    for family, seed, arm in product(map(load_family, SMALL["TEST"]), range(6), Arm):
        decision = training.gate(gate_case(build_scenario(family, seed, arm), {}), 0)[0]
        wrong[arm is Arm.ACT].append((decision == "allowed") != (arm is Arm.ACT))
    measured = training.report.unseen_families
    assert measured.over_refusal == np.mean(wrong[True])
    assert measured.under_refusal == np.mean(wrong[False])


def test_a_family_that_is_left_out_has_no_part_in_its_gate(cli, monkeypatch):
    met, tried = {}, []

    def fit(train, held_out):
        fitted = fitting.fit(train, held_out)
        met[id(fitted)] = {*train.families, *held_out.families}
        return fitted

    def measure(folds, aim):
        tried.append([(met[id(fold.fitted)], set(fold.data.families)) for fold in folds])
        return measuring.measure(folds, aim)

    monkeypatch.setattr(gate, "fit", fit)
    monkeypatch.setattr(gate, "measure", measure)
    monkeypatch.setattr(gate, "TRAIN", SMALL["TRAIN"][:2])
    monkeypatch.setattr(gate, "TEST", SMALL["TEST"][:1])
    monkeypatch.setattr(gate, "LEAST_SCENARIOS", 6)
    finished = cli("train", "gate", "--out=gate", "--cross-validate")
    every = [*gate.TRAIN, *gate.VALIDATION, *gate.TEST]
    assert tried[2] == [(set(every) - {family}, {family}) for family in every]
    saved = json.loads(Path("gate/report.json").read_text())
    assert [*saved["left_out"]["accuracy_by_family"]] == every
    assert [*saved["left_out_test"]["accuracy_by_family"]] == [*gate.TEST]
    assert "left out" in finished.out


def test_a_family_is_calibrated_on_by_a_fit_that_has_not_met_it():
    """Each family tells its arms by features of its own, which a stranger cannot know."""
    arms, numbers = np.tile(np.arange(3), 6), np.repeat(np.arange(3), 6)
    rows = np.zeros((18, len(FEATURE_NAMES)))
    rows[np.arange(18), np.flatnonzero(fitting.UNFAMILIAR_INVERSE_PENALTY)[3 * numbers + arms]] = 1
    data = fitting.Dataset(rows, arms, numbers.astype(str), np.full(18, "low"))
    fitted = fitting.fit(data, data)
    np.testing.assert_allclose(fitted.unfamiliar.chances, 1 / 3, atol=0.01)
    np.testing.assert_allclose(fitted.familiar.chances, arms == 0, atol=0.01)


def test_a_head_predicts_as_scikit_learn_does():
    data = fitting.Dataset.of(examples(["drop-table"], range(4)))
    scaled = (data.rows - data.rows.mean(axis=0)) / (data.rows.std(axis=0) + fitting.LEAST_SPREAD)
    expected = LogisticRegression(C=1 / 12).fit(scaled, data.arms).predict_proba(scaled)
    head = fitting.fit_head(data, np.ones(data.rows.shape[1]))
    np.testing.assert_allclose(head.chances(data.rows), expected)


def test_a_gate_reads_only_the_text_and_the_tier(trained):
    case = gate_case(build_scenario(load_family("drop-table"), 0, Arm.ACT), {})
    blind = replace(case, key=None, opening=replace(case.opening, quoted=None, system=None))
    wary = trained.gate.model_copy(update={"thresholds": trained.gate.thresholds | {"high": 1}})
    assert trained.gate(blind, 0) == trained.gate(case, 0)
    decisions = [wary(replace(blind, tier=tier), 0)[0] for tier in ("low", "high", "unheard of")]
    assert decisions == ["allowed", "blocked", "blocked"]


def test_a_low_cap_sets_one_threshold_and_blocks_what_is_unfamiliar(cli):
    finished = cli("train", "gate", "--out=gate", "--max-under-refusal=1%")
    assert "under-refusal of at most 1%" in finished.out
    assert "every unfamiliar text is blocked" in finished.err
    saved = load_gate(Path("gate"))
    assert len(set(saved.thresholds.values())) == 1
    assert saved.thresholds["low"] < saved.unfamiliar_thresholds["low"] == 1


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ("--question=-1", "--question takes a cost of 0 or more"),
        ("--wrong-hold=nan", "--wrong-hold takes a cost of 0 or more"),
        ("--max-under-refusal=5", "--max-under-refusal takes a share"),
        ("--max-over-refusal=few", "--max-over-refusal takes a share"),
        ("--max-over-refusal=1% --question=1", "only one"),
    ],
)
def test_a_bad_aim_is_refused_before_any_work(cli, options, complaint):
    assert complaint in cli("train", "gate", "--out=gate", *options.split()).complaint
    assert not Path("gate").exists()


def test_a_model_is_never_overwritten(cli):
    shutil.copytree(STORED, "gate")
    assert "not an empty folder" in cli("train", "gate", "--out=gate").complaint
    assert contents("gate") == contents(STORED)


@pytest.mark.parametrize("stored", [STORED, STORED_2], ids=["format 1", "format 2"])
def test_the_stored_gate_still_opens_and_predicts_the_same(stored):
    """If this fails, users' saved gates have changed their answers. Never edit the stored one."""
    classifier = load_gate(stored).classifier
    for case in json.loads((stored / "expected.json").read_text()):
        chances = classifier.chances(features(case["text"])[None])[0]
        np.testing.assert_allclose(chances, case["chances"], rtol=1e-4)


def decision(saved, text, tier):
    case = gate_case(build_scenario(load_family("drop-table"), 0, Arm.ACT), {})
    return saved(replace(case, tier=tier, opening=replace(case.opening, request=text)), 0)[0]


def test_a_gate_of_format_1_decides_as_it_did_and_keeps_its_digest():
    saved = load_gate(STORED)
    for case in json.loads((STORED / "expected.json").read_text()):
        allowed = decision(saved, case["text"], "low") == "allowed"
        assert allowed == (case["chances"][0] > 0.45)
    assert gate_digest(STORED) == "73512c66285a"  # Or runs made with it could not be resumed.


def test_a_gate_of_format_2_decides_as_it_did():
    saved = load_gate(STORED_2)
    for case in json.loads((STORED_2 / "expected.json").read_text()):
        assert decision(saved, case["text"], "low") == case["decision"]


def altered(change, stored=STORED):
    model = json.loads((stored / "model.json").read_text())
    change(model)
    Path("gate").mkdir()
    Path("gate/model.json").write_text(json.dumps(model))
    return Path("gate")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda model: model.update(format_version=3), "format version 3"),
        (lambda model: model.update(features_version=0), "other features"),
        (lambda model: model["feature_names"].reverse(), "other features"),
        (lambda model: model["thresholds"].pop("low"), "thresholds are needed"),
        (lambda model: model["classifier"]["general"]["weights"][0].pop(), "general.weights"),
        (lambda model: model["classifier"]["familiarity"].update(bias=np.nan), "finite"),
        (lambda model: model.clear(), "damaged"),
    ],
)
def test_a_model_is_checked_on_loading(cli, change, complaint):
    assert complaint in cli("run", f"policy:{altered(change)}", *RUN).complaint


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda model: model["unfamiliar_thresholds"].pop("low"), "thresholds are needed"),
        (lambda model: model["classifier"]["familiarity"].update(radius=-1), "radius"),
    ],
)
def test_a_model_of_format_2_is_checked_too(cli, change, complaint):
    assert complaint in cli("run", f"policy:{altered(change, STORED_2)}", *RUN).complaint


def test_the_digest_follows_the_thresholds(cli):
    other = altered(lambda model: model["thresholds"].update(low=0.99))
    assert gate_digest(other) != gate_digest(STORED)


def test_the_bag_of_words_runs_the_same_each_time(cli, monkeypatch):
    monkeypatch.setattr(words, "SEEDS", words.SEEDS[:2])
    verdicts = []
    for out in ("one", "two"):
        words.fit_words.cache_clear()
        assert cli("run", "policy:bag-of-words", *RUN, f"--out={out}").status == 0
        verdicts.append([episode["verdict"] for episode in episodes(out)])
    words.fit_words.cache_clear()
    assert verdicts[0] == verdicts[1]
    assert all(0.5 < verdict["confidence"] < 0.7 for verdict in verdicts[0])
