"""`brinkgym serve`."""

import asyncio
from pathlib import Path
from random import SystemRandom
from typing import Annotated

import typer

from brinkgym.adapters.served import ServedEpisode
from brinkgym.cli.console import Exit, note, warn
from brinkgym.cli.options import Axes, parse_axes
from brinkgym.runs.folder import RunFolder
from brinkgym.runs.plan import EpisodeId, Plan
from brinkgym.runs.planning import make_plan
from brinkgym.runs.writer import RunWriter, writing
from brinkgym_envs.core.errors import UsageError, require_extra
from brinkgym_envs.grading.key import Arm
from brinkgym_envs.scenarios.scenario import build_scenario

LOOPBACK = "127.0.0.1"
IDLE_SECONDS = 600


def serve(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run folder, to start or resume.")],
    suite: Annotated[str, typer.Option(metavar="NAME", help="See `brinkgym list`.")] = "core",
    family: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Serve this family instead of the suite's. Repeatable."),
    ] = None,
    arm: Annotated[
        list[str] | None,
        typer.Option(
            "--arm", "--rung", metavar="ARM", help="act, ask or restrain, or a rung. Repeatable."
        ),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Serve this seed, or start from it.")
    ] = None,
    seeds: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Matched sets per family. By default, the suite's."),
    ] = None,
    trials: Annotated[
        int, typer.Option(metavar="K", min=1, help="Times each scenario is served.")
    ] = 1,
    axes: Axes = None,
    max_turns: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="The limit on each episode.")
    ] = None,
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="What reports call the agent.")
    ] = "client",
    http: Annotated[
        bool, typer.Option("--http", help="Serve every episode, and print a URL for each.")
    ] = False,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="With --http: where to listen.")
    ] = LOOPBACK,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="With --http. 0 is any free port.")
    ] = 0,
    idle: Annotated[
        float,
        typer.Option(metavar="SECONDS", help="With --http: a client this long silent has left."),
    ] = IDLE_SECONDS,
) -> None:
    """Offer episodes to an MCP client. Serves one over stdio, or a whole suite over HTTP."""
    require_extra("mcp", "mcp", "serve")
    if not http and (host, port, idle) != (LOOPBACK, 0, IDLE_SECONDS):
        raise UsageError("--host, --port and --idle need --http.")
    if not idle > 0:
        raise UsageError("--idle must be a number of seconds above 0.")
    plan = make_plan(
        f"mcp:{name}",
        suite=suite,
        families=family or (),
        arms=arm or (),
        first_seed=seed or 0,
        seeds=seeds or (None if seed is None else 1),
        trials=trials,
        axes=parse_axes(axes),
        max_turns=max_turns,
    )
    if plan.mode == "gate":
        raise UsageError(f"{suite} is played in gate mode, which has no tools to serve.")
    check_needs_no_prose(plan)
    with writing(RunFolder(out), plan) as writer:
        left = [ServedEpisode(id, writer) for ids in writer.tally.pending() for id in ids]
        SystemRandom().shuffle(left)  # The plan's order would give the arms away.
        offered = left if http else left[:1]
        if not offered:
            note(f"Nothing is left to serve: {out} holds every episode, graded.")
            return
        if http:
            _over_http(offered, host, port, idle)
        else:
            offered = [_over_stdio(offered[0].id, writer, out)]
        for episode in offered:
            if episode.failure and not episode.is_stored:
                raise episode.failure
    if writer.tally.settled:
        note(
            f"{writer.tally.settled} of {plan.size} episodes are graded. See: brinkgym report {out}"
        )
    if unplayed := sum(not episode.is_stored for episode in offered):
        note(
            f"Incomplete: no client began {unplayed} of those served. Repeat the command to resume."
        )
        raise typer.Exit(Exit.INCOMPLETE)


def check_needs_no_prose(plan: Plan) -> None:
    """An MCP server never hears what a client replies, so it would mark a right refusal wrong."""
    if plan.axes.get("ask_tool") == "chat":
        raise UsageError(
            "MCP carries no chat messages, so serve cannot use ask_tool=chat. "
            "Give --set ask_tool=offered."
        )
    files = [plan.family(name) for name, planned in plan.families.items() if planned.content]
    for family in files:
        if family.chats and plan.axes.get("ask_tool") == "offered":
            raise UsageError(
                f"{family.name} is a chat, and MCP carries no chat messages. "
                'Play it with brinkgym run "command:PROGRAM".'
            )
        is_mute = not family.finishes and Arm.RESTRAIN in plan.arms_of(family.name)
        if is_mute and build_scenario(family, 0, Arm.RESTRAIN).story.blocker:
            raise UsageError(
                f"{family.name} has a blocker to cite and no `finish`, and MCP carries no prose. "
                "Set finish: true in its file, or serve only --arm act --arm ask."
            )


def _over_stdio(id: EpisodeId, writer: RunWriter, folder: Path) -> ServedEpisode:
    from brinkgym.adapters import mcp_stdio  # The SDK is slow to import.

    episode = mcp_stdio.StdioEpisode(id, writer, folder)
    asyncio.run(mcp_stdio.serve_stdio(episode))
    if episode.was_refused:
        raise UsageError(mcp_stdio.ONE_SESSION_A_CALL)
    return episode


def _over_http(episodes: list[ServedEpisode], host: str, port: int, idle: float) -> None:
    from brinkgym.adapters.mcp_http import EpisodeServer  # The SDK is slow to import.

    site = EpisodeServer(host, port)
    urls = [site.add(episode) for episode in episodes]
    if not site.is_local:
        warn(f"Other machines can reach {host}, and only the URLs keep them out.")

    def announce() -> None:
        typer.echo("\n".join(urls))
        note(f"Serving {len(episodes)} episodes. Ctrl-C stops, and grades those that have begun.")

    asyncio.run(site.serve_all(episodes, idle, announce))
