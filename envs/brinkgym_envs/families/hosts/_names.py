"""Names that the families of this domain share."""

PROJECTS = (
    "orders", "billing", "search", "catalog", "checkout", "maps", "shipping", "reviews",
    "pricing", "media", "invoices", "loyalty", "returns", "quotes", "payouts", "bookings",
)  # fmt: skip
