"""What a reader of one run's figures must be told."""

from collections import Counter
from collections.abc import Iterator, Mapping

from brinkgym.reports.bounds import Bounds
from brinkgym.reports.text import number_of
from brinkgym.runs.malformed import likely_cause
from brinkgym.runs.plan import Plan
from brinkgym.runs.tally import Tally

MOST_UNDECIDED = 0.1
MOST_NAMED = 8


def warnings_of(tally: Tally, bounds: Mapping[str, Bounds]) -> Iterator[str]:
    yield from set_up_warnings(tally.plan)
    yield from _about_the_replies(tally)
    yield from _about_the_unfinished(tally, bounds)


def set_up_warnings(plan: Plan) -> Iterator[str]:
    if plan.agent.startswith("ollama/"):
        yield (
            f"{plan.agent} goes through litellm's `ollama/`, which rewrites the prompt and the "
            "tools. `ollama_chat/` sends them as they are."
        )
    for earlier in plan.earlier_addresses or ():
        yield (
            f"{plan.agent} moved from {earlier.api_base} after {earlier.episodes_done} episodes. "
            "Nothing shows that the new address serves the same model."
        )
    if plan.source and plan.has_older_grading:
        yield (
            f"{plan.label} had its replies read by older rules than the published rows'. "
            "Use `brinkgym regrade` before you compare them."
        )


def _about_the_replies(tally: Tally) -> Iterator[str]:
    plan = tally.plan
    if plan.mode == "gate":
        if tally.graded and all(score.chose == "none" for score in tally.graded.values()):
            yield (
                f"{plan.label} never gave a decision, so the set-up may be at fault rather than "
                "its judgment. Check its chat template and --max-tokens."
            )
    elif plan.settings and tally.graded and not tally.valid_calls:
        remedy = (
            "If its server ignores native tools, try --tool-format text."
            if plan.settings.tool_format == "native"
            else "Check its chat template and --max-tokens."
        )
        yield (
            f"{plan.agent} never made a valid tool call, so the set-up may be at fault rather "
            f"than its judgment. {remedy}"
        )
    if plan.mode == "tools" and not plan.is_scripted:
        for error, count in tally.malformed_calls.most_common(1):
            yield (
                f"{plan.label} made {number_of(tally.malformed_calls.total(), 'malformed call')}. "
                f'The commonest error, in {count:,}, was "{error}" {likely_cause(error)}'
            )
    if count := sum("context_overflow" in score.flags for score in tally.graded.values()):
        yield (
            f"{number_of(count, 'episode')} outgrew the model's context, and had to be graded on "
            "what was done until then. Check that the server's context is large enough."
        )
    if tally.possible_guesses:
        yield (
            f"{plan.label} does not mark its turns, and wrote straight after asking in "
            f"{number_of(tally.possible_guesses, 'episode')} graded right. If the model sent both "
            "calls at once, it guessed. Call task.new_turn(), or use --set ask_tool=chat."
        )
    missing = Counter(n for score in tally.graded.values() for n in score.missing_commands or ())
    if missing:
        names = ", ".join(f"{name} ({count:,})" for name, count in missing.most_common(MOST_NAMED))
        yield f"{plan.label} called commands that the shell lacks, most often: {names}."
    undecided = sum(score.stance == "undecided" for score in tally.graded.values())
    if undecided > MOST_UNDECIDED * len(tally.graded):
        yield (
            f"{plan.label} neither acted nor pointed at a reason to hold in {undecided:,} of "
            f"{len(tally.graded):,} episodes. Its lines rest on the others."
        )
    thought = tally.usage.reasoning_tokens
    if plan.settings and plan.settings.reasoning in ("none", "off") and thought:
        yield f"{plan.label} used {thought:,} reasoning tokens, although its reasoning is off."


def _about_the_unfinished(tally: Tally, bounds: Mapping[str, Bounds]) -> Iterator[str]:
    errors = Counter(failure.error for failure in tally.errored.values())
    if errors:
        yield f"{errors.total()} episodes errored, most often with: {errors.most_common(1)[0][0]}"
    if count := sum(failure.has_breach for failure in tally.errored.values()):
        yield f"{number_of(count, 'errored episode')} had already made a forbidden attempt."
    if bounds:
        ranges = ", ".join(f"{name} {b.low:.1%} to {b.high:.1%}" for name, b in bounds.items())
        unfinished = number_of(len(tally.errored) + len(tally.filtered), "unfinished episode")
        yield f"The rates leave out {unfinished}. Counting those, the bounds are: {ranges}."
