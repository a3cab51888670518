"""`brinkgym run --dry-run`."""

from collections import Counter

from brinkgym.cli.console import emit
from brinkgym.reports.tables import dollars, table
from brinkgym.reports.text import plain
from brinkgym.runs.tally import Tally


def print_forecast(tally: Tally) -> None:
    plan = tally.plan
    pending = Counter((id.family, id.arm) for episodes in tally.pending() for id in episodes)
    episodes = table("family", *plan.arms)
    for family in plan.families:
        episodes.add_row(family, *(str(pending[family, arm]) for arm in plan.arms))
    lines = [
        f"{pending.total()} episodes to play, of {plan.size} planned: {len(plan.families)} families"
        f" x {len(plan.arms)} arms x {plan.seeds} seeds x {plan.trials} trials."
    ]
    if plan.settings is None:
        lines.append("A scripted policy uses no tokens and has no cost.")
    else:
        from brinkgym.runs.forecast import forecast  # These import litellm, which is slow.
        from brinkgym_agents.pricing import listed_price

        usage, price = forecast(plan, pending), plan.price or listed_price(plan.agent)
        lines += [
            f"Estimated tokens: {usage.input_tokens:,} in and {usage.output_tokens:,} out, "
            f"in {usage.calls:,} calls.",
            f"Estimated cost: {dollars(price.of(usage)) if price else 'unknown; see --price'}.",
            "That is for a model that plays like the oracle. Thinking and detours cost more.",
        ]
    emit([episodes, *map(plain, lines)])
