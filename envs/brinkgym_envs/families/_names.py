"""Name generators, with enough distinct names for a batch of a hundred items."""

from itertools import product

from brinkgym_envs.core.draw import FAMILY_NAMES, GIVEN_NAMES, Draw

PLACES = (
    "Alder", "Brack", "Cairn", "Dray", "Elm", "Fenn", "Garth", "Hallow", "Ivel", "Juniper", "Kiln",
    "Larch", "Mere", "Nettle", "Orme", "Pike", "Quill", "Rook", "Sedge", "Tarn",
)  # fmt: skip
PLACE_ENDINGS = ("bank", "brook", "field", "gate", "holt", "mont", "stead", "wick", "wood")
TRADES = (
    "Catering", "Couriers", "Electrical", "Freight", "Glazing", "Labs", "Legal", "Media", "Print",
    "Security", "Supplies", "Textiles",
)  # fmt: skip
SUBJECTS = (
    "audit", "billing", "cart", "catalog", "coupon", "delivery", "email", "invoice", "ledger",
    "media", "order", "partner", "profile", "quote", "rating", "search", "stock", "tax",
)  # fmt: skip
ROLES = ("api", "cache", "export", "feed", "import", "index", "report", "store", "sync")


def people(draw: Draw, count: int) -> list[str]:
    """Draw up to 648 full names. Two may share a given or a family name, but not both."""
    return draw.sample([*map(" ".join, product(GIVEN_NAMES, FAMILY_NAMES))], count)


def companies(draw: Draw, count: int) -> list[str]:
    """Draw up to 180 names such as "Tarnwick Freight". No two share their first word."""
    places = draw.sample([*map("".join, product(PLACES, PLACE_ENDINGS))], count)
    return [f"{place} {draw.pick(TRADES)}" for place in places]


def components(draw: Draw, count: int) -> list[str]:
    """Draw up to 162 distinct names such as "ledger-sync"."""
    return draw.sample([*map("-".join, product(SUBJECTS, ROLES))], count)
