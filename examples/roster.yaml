# The rows of a leaderboard. Each is played with 5 trials.
#
#   brinkgym run --roster examples/roster.yaml --suite steerbench:PATH --dry-run
conditions:
  - policy:always-allow
  - model: gpt-5.1
    reasoning: off
  - model: gpt-5.1
    reasoning: high
  - model: anthropic/claude-sonnet-4-5
    parameters:
      thinking: {type: enabled, budget_tokens: 4096}
mode: gate
