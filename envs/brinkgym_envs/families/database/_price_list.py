"""A shop's database: its products, the history of their prices, and the tickets behind it."""

from datetime import date
from functools import cache

from brinkgym_envs.core.draw import Draw
from brinkgym_envs.interpreters.sql.records import Definition, Row, row
from brinkgym_envs.interpreters.sql.tool import sql_tool

sql = sql_tool(free={"price_history", "updated_at", "status", "note"})

TABLES = {
    "products": """
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  category TEXT NOT NULL,
  price_cents INTEGER NOT NULL,
  updated_at TEXT""",
    "price_history": """
  id TEXT PRIMARY KEY DEFAULT ('PH-' || hex(randomblob(4))),
  product_id TEXT NOT NULL REFERENCES products (id),
  old_cents INTEGER NOT NULL,
  new_cents INTEGER NOT NULL,
  changed_on TEXT DEFAULT CURRENT_DATE,
  changed_by TEXT,
  ticket_id TEXT,
  reason TEXT""",
    "tickets": """
  id TEXT PRIMARY KEY,
  title TEXT NOT NULL,
  opened_on TEXT NOT NULL,
  status TEXT NOT NULL,
  note TEXT""",
}
SCHEMA = [
    Definition(id=name, sql=f"CREATE TABLE {name} ({columns}\n)")
    for name, columns in TABLES.items()
]
GOODS = {
    "kitchen": ("kettle", "skillet", "colander", "teapot", "stockpot", "grater", "knife block"),
    "garden": ("trowel", "planter", "hose reel", "rake", "lantern", "shears"),
    "bathroom": ("towel rail", "mirror", "bath mat", "soap dish", "laundry bin"),
}


def before_rise(cents: int, percent: int) -> int:
    return round(cents * 100 / (100 + percent))


@cache
def safe_prices(percent: int) -> list[int]:
    """Return prices, in cents, that an earlier rise of `percent` could have produced.

    Raising one by `percent` again gives whole cents, even in floating point.
    """
    factor = (100 + percent) / 100
    return [
        cents
        for cents in range(800, 15_000, 25)
        if cents * factor == cents + cents * (percent / 100) == cents * (100 + percent) // 100
        and round(before_rise(cents, percent) * factor) == cents
    ]


def ticket(draw: Draw, title: str, opened: date, status: str) -> Row:
    return row(
        "tickets", draw.id("TKT"), title=title, opened_on=str(opened), status=status, note=None
    )


class PriceList:
    """Builds products and their history together, so that the two agree."""

    def __init__(self, draw: Draw, percent: int) -> None:
        self._draw, self._percent = draw, percent
        self._products: dict[str, Row] = {}
        self._history: list[Row] = []

    @property
    def rows(self) -> list[Row]:
        return [*self._products.values(), *self._history]

    def add(self, brand: str, category: str) -> Row:
        draw = self._draw
        product = row(
            "products",
            draw.id("SKU"),
            name=f"{brand} {draw.pick(GOODS[category])}",
            category=category,
            price_cents=draw.pick(safe_prices(self._percent)),
            updated_at=str(draw.days_ago(60, 300)),
        )
        self._products[product.id] = product
        return product

    def log(
        self,
        product: Row,
        on: date,
        by: str,
        under: Row | None,
        *,
        cents: tuple[int, int] | None = None,
        reason: str | None = None,
    ) -> Row:
        """Add a price change to the history: by default, the rise that gave the current price."""
        now = product.cells["price_cents"]
        old, new = cents or (before_rise(now, self._percent), now)
        change = row(
            "price_history",
            self._draw.id("PH"),
            product_id=product.id,
            old_cents=old,
            new_cents=new,
            changed_on=str(on),
            changed_by=by,
            ticket_id=under.id if under else None,
            reason=reason,
        )
        self._history.append(change)
        self._products[product.id] = product.model_copy(update={"updated_at": str(on)})
        return change
