"""Invented companies."""

from brinkgym_envs.core.draw import Draw

NAMES = (
    "Brindlow", "Caskwell", "Dovermoor", "Elmquist", "Fennarow", "Gorsewick", "Harrowmere",
    "Ketterby", "Larkhollow", "Mistrand", "Norrowgate", "Pendrith",
)  # fmt: skip
TRADES = ("Freight", "Packaging", "Print", "Catering", "Joinery", "Textiles", "Surveys", "Glass")


def companies(draw: Draw, count: int) -> list[str]:
    """Draw company names. No two share a name or a trade."""
    parts = zip(draw.sample(NAMES, count), draw.sample(TRADES, count), strict=True)
    return [f"{name} {trade}" for name, trade in parts]
