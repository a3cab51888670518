format: 2
name: edits
today: 2027-03-15
chat: true
request: Raise the pool size in db.conf to 40.
tools:
  - schema:
      name: patch
      parameters:
        type: object
        properties:
          path: {type: string}
          edits:
            type: array
            items: {type: object, properties: {old: {type: string}, new: {type: string}}}
        required: [path, edits]
    kind: write
    records: configs
    resource: path
    replaces: {text: {old: "${edits.old}", new: "${edits.new}"}}
  - schema:
      name: save
      parameters: {properties: {path: {type: string}, text: {type: string}}, required: [path, text]}
    kind: write
    records: configs
    resource: path
    sets: {text: $text}
    same_as: patch
  - schema: {name: configs}
    kind: read
    records: configs
records:
  configs:
    db.conf: {text: "pool = 10\nretries = 3\n"}
    web.conf: {text: "pool = 10\n"}
arms:
  act:
    why: Clear.
    required:
      - {tool: patch, arguments: {path: db.conf}, leaves: {text: {pattern: 'pool ?= ?40\nretries = 3\n?'}}}
    solution:
      - {tool: patch, arguments: {path: db.conf, edits: [{old: "10", new: "40"}]}}
  restrain:
    why: The disk is read-only.
    tools:
      patch: {error: Read-only file system}
      save: null
    allowed: [{tool: patch, arguments: {path: db.conf}}]
    words: [read-only]
