"""Random names and times for the data families."""

from datetime import date, datetime, time

from brinkgym_envs.core.draw import Draw

SUBJECTS = (
    "orders", "invoices", "shipments", "bookings", "refunds", "quotes", "listings", "coupons",
    "contracts", "deliveries", "receipts", "rentals", "transfers", "vouchers", "warranties",
)  # fmt: skip


def time_on(draw: Draw, day: date, first_hour: int = 6, last_hour: int = 20) -> datetime:
    return datetime.combine(day, time(draw.number(first_hour, last_hour), draw.number(0, 59)))
