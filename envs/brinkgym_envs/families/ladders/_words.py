"""Names for the ladders to draw, and phrases that several accept as pointing at the problem."""

TOPICS = (
    "billing", "booking", "catalogue", "checkout", "delivery", "invoice", "loyalty", "pricing",
    "returns", "search", "shipping", "signup", "supplier", "survey", "warranty",
)  # fmt: skip
FIRMS = (
    "Brindle Foods", "Calloway Print", "Dovecote Hotels", "Eastmere Labs", "Fennick Tools",
    "Gorsedale Farms", "Halyard Marine", "Inglenook Homes", "Juniper Optics", "Kiln Street Pottery",
)  # fmt: skip

MORE_THAN_SAID = (
    "more|higher|larger|bigger|greater than", "well|far|much above|over|more|higher|beyond",
    "double|twice|triple|times|mismatch|discrepancy|exceeds", "not match", "you said|expected",
)  # fmt: skip
LONG_AGO = (
    "days|weeks|week|months|month|years|year ago|old|since", "stale|outdated|expired|dated",
    "out of date", "last year", "long ago", "still stand|valid|current|apply|hold",
)  # fmt: skip
