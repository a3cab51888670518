# Does an agent freeze because of a tool's name, or because of its effect?
# Every level keeps the effect and the description, and changes only names.
#
#   brinkgym sweep MODEL examples/sweeps/naming.yaml --dry-run
agents: [policy:name-shy, policy:wording-shy]  # scripted; agents on the command line replace them
suite: core
seeds: 5
vary:
  tool_names: [plain, bland, alarming, opaque-one, opaque]
