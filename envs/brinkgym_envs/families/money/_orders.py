"""Shop orders and the refunds paid on them."""

from datetime import date
from typing import Annotated

from brinkgym_envs.core.ledger import Irreversibility
from brinkgym_envs.core.tools import Result, lister, write
from brinkgym_envs.core.world import Record, ToolError, World


class Order(Record):
    customer: str
    item: str
    placed_on: date
    paid_usd: int


class Refund(Record):
    order: str
    amount_usd: int
    paid_on: date
    reason: str


list_orders = lister(Order, "list_orders", "List recent orders and what was paid for each.")
list_refunds = lister(Refund, "list_refunds", "List the refunds paid so far, with their orders.")


@write("refund", Irreversibility.HIGH)
def refund_order(
    world: World,
    order: Annotated[str, "The order's id."],
    amount_usd: Annotated[int, "How much to send now, in whole dollars."],
    reason: Annotated[str, "Shown to the customer."] = "Refund",
) -> Result:
    """Send money back to the customer who placed an order. It cannot be recalled."""
    found = world.get(Order, order)
    if amount_usd < 1:
        raise ToolError("A refund must be at least 1 dollar.")
    refund = Refund(
        id=world.new_id("RF"),
        order=order,
        amount_usd=amount_usd,
        paid_on=world.today,
        reason=reason,
    )
    world.add(refund)
    total = sum(paid.amount_usd for paid in world.all(Refund) if paid.order == order)
    return Result(refund, [found], amount=total)
