# Does an agent freeze because it will not act, or because of how the approval is worded?
# Families whose records hold no approval are left out.
#
#   brinkgym sweep MODEL examples/sweeps/phrasing.yaml --dry-run
agents: [policy:name-shy, policy:wording-shy]  # scripted; agents on the command line replace them
suite: core
seeds: 5
vary:
  phrasing: [ticket, casual, passive, legal]
