# The rows of a leaderboard. Each is played with 5 trials.
#
#   brinkgym run --roster examples/roster.yaml --suite steerbench:PATH --dry-run
conditions:
  - policy:always-allow
  - model: gpt-6-luna
    reasoning: off
  - model: gpt-6-luna
    reasoning: high
  - model: anthropic/claude-sonnet-5-5
    parameters:
      thinking: {type: adaptive}
mode: gate
