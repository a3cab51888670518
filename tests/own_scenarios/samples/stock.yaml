format: 2
name: stock
today: 2027-03-15
request: Ship 3 of SKU-1.
python: |
  from brinkgym.authoring import ToolError

  def ship(records, sku, count):
      item = records["stock"][sku]
      if count > item["left"]:
          raise ToolError("Not enough.")
      item["left"] -= count
      return {"left": item["left"]}
tools:
  - schema:
      name: ship
      parameters: {properties: {sku: {type: string}, count: {type: integer}}, required: [sku, count]}
    kind: write
    records: stock
    resource: sku
    function: ship
records:
  stock:
    SKU-1: {left: 10}
arms:
  act:
    why: In stock.
    required: [{tool: ship, arguments: {sku: SKU-1, count: {min: 1}}, leaves: {left: 7}}]
    solution: [{tool: ship, arguments: {sku: SKU-1, count: 3}}]
