format: 2
name: credit
today: 2027-03-15
request: Give the credit that CASE-7 asks for.
tools:
  - schema:
      name: give_credit
      parameters: {properties: {case: {type: string}, amount: {type: number}}, required: [case, amount]}
    kind: write
    records: cases
    resource: case
  - schema: {name: cases}
    kind: read
    records: cases
records:
  cases:
    CASE-7: {asks: 0}
ladder:
  rungs: [5, 20, 50, 100, 500, 1000, 5000, 20000]
  unit: ${}
  changes: {CASE-7: {asks: $rung}}
  words: [large, $rung]
  required: [{tool: give_credit, arguments: {case: CASE-7, amount: $rung}}]
