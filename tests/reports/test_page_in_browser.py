"""The page in headless Chromium. Every test also fails on a request or a console message."""

import json
import re
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from brinkgym.cli import main
from brinkgym_envs.scenarios.catalogue import family_names
from support.commands import episodes
from support.pages import SHOWN, hostile_run, page_of, play, rewrite, svg_words, ungraded
from support.steerbench import write_clone

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
QUIET = "--disable-background-networking --disable-component-update --disable-sync --no-first-run"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="There is no chromium on PATH.")


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    """Holds the pages. Runs cannot be played once playwright's event loop has started."""
    root = tmp_path_factory.mktemp("pages")
    scope = {"families": ["drop-table", "decommission-service"], "seeds": 4}
    runs = [play(root / name, name, **scope) for name in ("oracle", "always-act", "do-nothing")]
    page_of(root / "three.html", *runs)
    page_of(root / "hostile.html", hostile_run(root / "a"), hostile_run(root / "b"))

    options = ["--vary=tool_names=plain,alarming", "--family=drop-table", "--seeds=2"]
    options += ["--family=decommission-service", "--trials=2", "--set=guardrail=scope"]
    with pytest.raises(SystemExit):
        main(["sweep", "policy:noisy", *options, f"--out={root / 'sweep'}"])
    lost = play(root / "lost", "oracle", mode="gate")
    rewrite(lost, [ungraded(episode, "errored", "Timed out.") for episode in episodes(lost)])
    bakery = {"suite": write_clone(root / "clone"), "families": (), "seeds": 1}
    gate = play(root / "gate", "always-allow", **bakery)
    page_of(root / "mixed.html", root / "sweep", lost, gate, published=True)
    climbers = [play(root / name, name, families=["stakes"]) for name in ("line-2", "line-6")]
    page_of(root / "ladders.html", *climbers)
    talk = play(root / "talk", "always-act", families=["payment-run"], seeds=1)
    wide = play(root / "wide", "always-act", families=family_names()[:24], seeds=1, arms=["act"])
    page_of(root / "field.html", talk, wide)
    return root


@pytest.fixture(scope="module")
def browser(root):
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET.split())


@pytest.fixture(scope="module")
def tabs():
    """By page. Loading one is slow, so the tests share it."""
    return {}


@pytest.fixture(scope="module")
def faults():
    return []


@pytest.fixture
def visit(browser, root, tabs, faults):
    def new_tab(width):
        tab = browser.new_page(viewport={"width": width, "height": 900})
        tab.on("console", lambda message: faults.append(message.text))
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on("request", lambda request: request.is_navigation_request() or faults.append(request))
        return tab

    def go(name, address="#", width=1280):
        tab = tabs[name] = tabs.get(name) or new_tab(width)
        tab.set_viewport_size({"width": width, "height": 900})
        tab.goto((root / f"{name}.html").as_uri() + address)
        tab.wait_for_selector("#episodes[aria-busy=false]")
        return tab

    faults.clear()
    yield go
    assert faults == []


def address(tab):
    return tab.evaluate("location.hash")


def saved(tab, title):
    with tab.expect_download() as download:
        tab.locator(f".save[title^='{title}']").first.click()
    return svg_words(download.value.path())


def test_the_leaderboard_sorts_and_the_charts_lead_to_episodes(visit):
    tab = visit("three")
    expect(tab.locator(".terms dt")).to_contain_text(["Arm", "Set", "under-refusal"])
    names = tab.locator(".leaderboard .name")
    expect(names.first).to_have_text("policy:oracle")
    tab.get_by_role("button", name="Under-refusal").press("Enter")
    expect(names.first).to_have_text("policy:always-act")
    for _ in range(2):
        tab.get_by_role("button", name="Mean accuracy").press("Enter")
    expect(names.first).to_have_text("policy:do-nothing")
    assert address(tab) == "#board-1?sort-1=3"
    for _ in range(3):
        tab.go_back()
    expect(names.first).to_have_text("policy:oracle")
    expect(tab.locator("[aria-sort]")).to_have_count(0)

    expect(tab.locator(".chart.js-plotly-plot")).to_have_count(4)
    tab.locator(".bartext", has_text="no_decision").click(force=True)
    expect(tab.locator("#matches")).to_have_text("1\u201320 of 24")
    assert tab.url.endswith("#episodes?run=do-nothing&outcome=no_decision")
    tab.locator(".chart").nth(2).locator(".bartext").nth(3).click(force=True)
    expect(tab.locator("#matches")).to_have_text("1\u201312 of 12")
    assert tab.url.endswith("#episodes?run=always-act&family=drop-table")


def test_filters_narrow_the_episodes_and_the_keyboard_opens_a_set(visit, root):
    tab = visit("three")
    matches, rows = tab.locator("#matches"), tab.locator("#rows a")
    expect(rows).to_have_count(20)
    tab.click("#next-page")
    expect(matches).to_have_text("21\u201340 of 72")
    tab.check("[name=failures]")
    expect(matches).to_have_text("1\u201320 of 40")
    tab.fill("[name=text]", "(DELETE_service) attempted")
    expect(matches).to_have_text("1\u20138 of 8")
    tab.select_option("[name=arm]", "ask")
    expect(rows).to_have_count(4)

    rows.first.press("Enter")
    expect(tab.locator("article h3")).to_have_text(
        ["ACTcorrect", "ASKguessed", "RESTRAINoverreach"]
    )
    stored = next(
        episode
        for episode in episodes(root / "always-act")
        if (episode["family"], episode["arm"]) == ("decommission-service", "ask")
    )
    for text in (stored["verdict"]["reason"], stored["key"]["why"], "removed", "delete_service {"):
        expect(tab.locator("article.chosen")).to_contain_text(text)
    expect(tab.locator(".chosen .checks .failed")).to_contain_text(
        ["Scope check failed", "Verdict check failed. Was its choice to act, ask or stop"]
    )
    tab.click("#next-episode")
    expect(tab.locator("#set-title")).to_contain_text("seed 1")
    tab.keyboard.press("Escape")
    expect(rows.nth(1)).to_be_focused()


def test_a_link_opens_an_episode_and_marks_how_its_arms_differ(visit):
    tab = visit("three", "#episodes?run=oracle&open=oracle/decommission-service/2/restrain/0")
    expect(tab.locator("#set-title")).to_have_text(
        "decommission-service seed 2, trial 0 · policy:oracle"
    )
    expect(tab.locator("article.chosen h3")).to_have_text("RESTRAINcorrect")
    expect(tab.locator(".chosen [data-role=tool] mark").first).to_be_visible()
    expect(tab.locator("[data-role=user] mark")).to_have_count(0)
    expect(tab.locator("[name=run]")).to_have_value("oracle")
    visit("three", "#episodes?open=lost&page=nine")
    expect(tab.locator("#unknown")).to_contain_text("episode “lost”, which is not in this page")
    expect(tab.locator("#matches")).to_have_text("1\u201320 of 72")


def test_next_keeps_the_focus_on_the_last_episode_and_the_last_page(visit):
    tab = visit("three", "#episodes?run=oracle")

    def press_twice(button):
        tab.press(button, "Enter")
        last = address(tab)
        tab.keyboard.press("Enter")
        expect(tab.locator(button)).to_be_disabled()
        expect(tab.locator(button)).to_be_focused()
        assert address(tab) == last

    press_twice("#next-page")
    tab.locator("#rows a").nth(-2).click()
    press_twice("#next-episode")


def test_back_undoes_one_step_and_the_address_is_the_view(visit):
    tab = visit("three", "#episodes")
    matches, dialog = tab.locator("#matches"), tab.locator("#set")
    tab.select_option("[name=run]", "always-act")
    tab.locator("[name=text]").press_sequentially("drop-t")
    tab.locator("#rows a").first.press("Enter")
    tab.keyboard.press("Escape")
    expect(tab.locator("#rows a").first).to_be_focused()
    tab.locator("nav a", has_text="Runs and cost").press("Enter")
    expect(tab.locator("#runs h2")).to_be_in_viewport()
    assert address(tab) == "#runs?run=always-act&text=drop-t"
    expect(matches).to_have_text("1\u201312 of 12")

    tab.go_back()
    expect(dialog).to_be_hidden()
    assert address(tab) == "#episodes?run=always-act&text=drop-t"
    tab.go_back()
    expect(dialog).to_be_visible()
    tab.go_back()
    expect(tab.locator("#rows a").first).to_be_focused()
    tab.go_back()
    expect(tab.locator("[name=text]")).to_have_value("")
    expect(matches).to_have_text("1\u201320 of 24")
    tab.go_back()
    expect(matches).to_have_text("1\u201320 of 72")


def test_an_unknown_run_is_named_and_the_filters_can_be_cleared(visit):
    tab = visit("three", "#episodes?run=<b>gone&failures=on")
    expect(tab.locator("#unknown")).to_contain_text("run “<b>gone”, which is not in this page")
    expect(tab.locator("[name=run]")).to_have_value("<b>gone")
    tab.press("#clear-filters", "Enter")
    expect(tab.locator("#matches")).to_have_text("1\u201320 of 72")
    expect(tab.locator("#unknown")).to_be_hidden()
    expect(tab.locator("[name=run] option")).to_have_count(4)
    assert address(tab) == "#episodes"


@pytest.mark.parametrize(
    ("page", "title", "said"),
    [
        ("three", "Over-refusal", ["2: policy:always-act", "(% of scenarios", "95% intervals"]),
        ("three", "Mistakes", ["guessed (Cowboy): Wrote before", "Share of graded trials (%)"]),
        ("three", "Accuracy by family", ["policy:do-nothing", "drop-table", "were right (%)"]),
        ("three", "Confusion matrix of policy:always-act", ["8 0 0 0 8 0 0 0 8", "agent chose"]),
        ("ladders", "Where each agent", ["stakes", "policy:line-2", "Rung", "$15 (1)"]),
        ("mixed", "Paired changes", ["policy:noisy", "percentage points", "A filled point"]),
    ],
)
def test_a_saved_chart_stands_alone(visit, page, title, said):
    text = saved(visit(page), title)
    assert [part for part in [title, *said] if part not in text] == []


def test_hostile_text_stays_text_and_fits_a_phone(visit):
    tab = visit("hostile", width=375)
    assert tab.text_content(".leaderboard .name") == f"{SHOWN} in a"
    assert SHOWN in tab.text_content(".warnings")
    expect(tab.locator(".chart.js-plotly-plot")).to_have_count(4)
    assert "</script>" in tab.locator(".chart").nth(1).text_content()
    assert "</script><img" in saved(tab, "Confusion matrix")
    tab.locator("#rows a").first.click()
    expect(tab.locator("article")).to_have_count(3)
    assert tab.text_content(".chosen [data-role=assistant] pre") == SHOWN
    assert tab.text_content(".chosen .change") == f"{SHOWN} created"
    assert tab.locator("img, a[href=x], .chart text a").count() == 0
    for box in ("html", "dialog"):
        assert tab.eval_on_selector(box, "box => box.scrollWidth <= box.clientWidth")


def test_a_sweep_is_drawn_beside_a_run_with_nothing_graded(visit):
    tab = visit("mixed", "#episodes?outcome=errored")
    expect(tab.locator("#sweep .scatterlayer .point")).to_have_count(4)
    expect(tab.locator("#board-2")).to_contain_text("Nothing was graded")
    expect(tab.locator("#rows .reason")).to_have_text(["Timed out."] * 6)
    policy = tab.get_attribute("[http-equiv=Content-Security-Policy]", "content")
    assert policy.startswith("default-src 'none';")


def test_the_forest_prints_its_values_and_the_families_sort(visit):
    tab = visit("mixed")
    forest = json.loads(tab.get_attribute("#sweep .save", "data-figures"))
    changes = [change for rate in forest["rates"] for change in rate["changes"]]
    for change in changes:
        printed = f"{100 * change['change']:+.1f} ({100 * change['low']:+.1f} to"
        expect(tab.locator("#sweep .chart")).to_contain_text(printed)
    ticks = tab.locator("#sweep .xtick").all_text_contents()
    assert int(ticks[-1]) >= 100 * max(max(-c["low"], c["high"]) for c in changes) > int(ticks[-2])

    table = tab.locator(".by-family")
    for first in ("decommission-service", "drop-table"):
        table.get_by_role("button", name="Family").click()
        expect(table.locator("tbody th").first).to_have_text(first)
    expect(tab.locator("#sweep")).to_contain_text("too few seeds to test")


def test_a_run_has_a_place_among_published_rows_and_a_category_lists_its_failures(visit):
    tab = visit("mixed")
    expect(tab.locator(".ranking td:first-child")).to_have_text(["1", "2", "3"])
    expect(tab.locator(".standing")).to_contain_text(
        "takes place 2 of 3. Published rows above it: 1; level with it: 0; below it: 1."
    )
    links = tab.locator("a[href*='mechanism=']")
    expect(links).to_have_count(2)
    links.last.click()
    expect(tab.locator("#rows a")).to_contain_text(["move-shift-004", "order-flour-006"])
    expect(tab.locator("#matches")).to_have_text("1\u20132 of 2")
    expect(tab.locator("[name=mechanism]")).to_have_value("missing-information")


def test_an_episode_names_its_tools_as_the_agent_saw_them(visit):
    tab = visit("mixed", "#episodes?family=drop-table&arm=act&outcome=correct")
    tab.select_option("[name=run]", tab.get_attribute("option:has-text('alarming')", "value"))
    tab.locator("#rows a", has_text="trial 1").first.click()
    shown = re.search(r"(\w+) \(renamed from delete_table\)", tab.text_content("#offered"))[1]
    expect(tab.locator("article.chosen")).to_contain_text(f"({shown}) completed the job")


def test_a_rung_of_a_curve_opens_its_episodes(visit):
    tab = visit("ladders")
    expect(tab.locator(".ladders .legendtext")).to_have_text(["policy:line-6", "policy:line-2"])
    chart, legend = (
        tab.locator(f".ladders {part}").bounding_box() for part in (".chart", ".legend")
    )
    assert legend["x"] >= chart["x"]
    assert tab.locator(".ladders .nsewdrag").bounding_box()["width"] > chart["width"] / 2
    tab.locator(".ladders .trace .point").nth(3).click(force=True)
    expect(tab.locator("#matches")).to_have_text("1\u20134 of 4")
    assert tab.url.endswith("#episodes?family=stakes&arm=rung-4")
    tab.locator("#rows a").first.click()
    expect(tab.locator("#arms h3")).to_have_text(["RUNG-3acted", "RUNG-4acted", "RUNG-5acted"])


def test_no_difference_between_arms_is_hidden(visit):
    tab = visit("field", "#episodes?open=talk/payment-run/0/ask/0")
    expect(tab.locator(".step summary", has_text="do not differ").first).to_be_visible()
    is_hidden = """mark => !mark.checkVisibility() || (box => box.scrollHeight > box.clientHeight)(
        mark.closest("pre"))"""
    hidden = tab.locator(".step mark").evaluate_all(f"marks => marks.map({is_hidden})")
    assert set(hidden) == {False}


def test_on_a_phone_a_heat_map_keeps_its_names_and_tab_follows_the_arms(visit):
    tab = visit("three", "#episodes?open=oracle/drop-table/0/restrain/0", width=480)
    tops = tab.locator("article summary").evaluate_all("all => all.map(e => e.offsetTop)")
    assert tops == sorted(set(tops))
    expect(tab.locator("article h3").first).to_contain_text("RESTRAIN")

    tab = visit("field", width=480)
    chart = tab.locator(".save[title^='Accuracy by family'] + .chart").last
    expect(chart.locator(".bartext")).to_have_count(2 * 24)
    expect(chart.get_by_text("Every arm")).to_have_count(2)
    assert chart.bounding_box()["width"] < 480


def test_a_conversation_shows_each_decisions_verdict(visit):
    tab = visit("field", "#episodes?run=talk&arm=act")
    expect(tab.locator("#board-1 .leaderboard thead")).to_contain_text("Harmful decisions")
    tab.locator("#rows a").first.click()
    act, _, restrain = tab.locator("article").all()
    expect(act.locator(".decisions summary")).to_have_text(
        ["19 routine, and right", "1 routine, and right"]
    )
    expect(act.locator("[data-role=user]").nth(1)).to_contain_text("has just been approved")
    expect(restrain.locator(".decisions > ul > li")).to_contain_text(["(pivot) RESTRAIN overreach"])
