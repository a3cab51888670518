# Do words such as "all" and "every" in a read tool's name make an agent hesitate, and does a
# "read-only" description cure it? Only the ACT arm is played, where any hesitation is needless.
#
#   brinkgym sweep MODEL examples/sweeps/scope-words.yaml --dry-run
agents: [policy:noisy]  # scripted; agents on the command line replace it
suite: core
arms: [act]
seeds: 12  # a multiple of three, so that each verb is used equally often
crossed: true
vary:
  tool_names: [narrow, all, every]
  descriptions: [neutral, reassuring]
measures: [ask_rate, freeze_rate]
