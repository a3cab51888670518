"""Property tests for your own family, scenario file or grader. See docs/writing-a-family.md.

Only the names in `__all__` are public.
"""

from brinkgym_envs.core.errors import require_extra

require_extra("testing", "hypothesis", "brinkgym.testing")

from brinkgym import grade  # noqa: E402
from brinkgym.testing.checking import CheckError, check, check_grader  # noqa: E402
from brinkgym.testing.play import Play, Scenario  # noqa: E402
from brinkgym.testing.strategies import (  # noqa: E402
    bent_plays,
    random_plays,
    right_plays,
    scenarios,
)

__all__ = [
    "CheckError", "Play", "Scenario", "bent_plays", "check", "check_grader", "grade",
    "random_plays", "right_plays", "scenarios",
]  # fmt: skip
