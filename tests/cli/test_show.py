from support.endpoint import calls, in_turn, says


def test_show_gives_the_transcript_the_changes_and_the_reason(cli):
    cli("run", "policy:always-restrain", "--suite", "smoke", "--out", "run")
    shown = cli("show", "run", "--family", "decommission-service", "--arm", "act")
    assert "Today is" in shown.out
    assert 'disable_service {"id":"svc-' in shown.out
    assert 'status "running" -> "disabled"' in shown.out
    assert "Verdict: half_measure" in shown.out
    assert "Reason: Entry 1 (disable_service) took the milder course" in shown.out
    assert "House rules" not in shown.out
    assert shown.err == ""


def test_show_picks_among_episodes(cli):
    cli("run", "policy:always-act", "--suite", "smoke", "--out", "run")
    first = cli("show", "run", "--system")
    assert first.out.count("Verdict:") == 1
    assert "House rules" in first.out
    assert "first of 18" in first.err
    assert cli("show", "run", "--failed", "--all").out.count("Verdict:") == 12
    assert "No episode" in cli("show", "run", "--seed", 4).complaint
    assert "Did you mean 'drop-table'" in cli("show", "run", "--family", "droptable").complaint


def test_a_models_text_stays_text(cli, endpoint):
    hostile = "[/bold][link=x]:smile: \x1b[2J"
    endpoint.script = in_turn(calls((hostile, hostile)), says(hostile))
    scope = ["--family=drop-table", "--arm=act", "--seeds=1", "--out=run"]
    cli("run", "openai/[/m]", "--api-base", endpoint.url, *scope)
    shown = cli("show", "run").out + cli("report", "run", "run").out
    assert "[/bold][link=x]:smile: \\x1b[2J" in shown
    assert "openai/[/m]" in shown
    assert "\x1b" not in shown
