"""Runs a scenario file's Python mocks, only if the user has allowed it."""

import sys
import zlib
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from brinkgym_envs.core.data import from_json, to_json
from brinkgym_envs.core.errors import ALLOW_PYTHON, UsageError, python_is_allowed
from brinkgym_envs.core.tools import Result, ids
from brinkgym_envs.core.world import Record, ToolError, World
from brinkgym_envs.grading.mentions import mentioned
from brinkgym_envs.scenarios.files.format.values import FaultError
from brinkgym_envs.scenarios.files.records import Row

Functions = dict[str, Callable[..., Any]]


class FunctionError(UsageError):
    pass


def require_consent() -> None:
    if not python_is_allowed():
        raise FaultError(
            ["python"],
            "this runs Python on your machine. If you trust it, give --allow-python, "
            f"or set {ALLOW_PYTHON}=1",
        )


def functions_in(source: str) -> Functions:
    if not source:
        return {}
    require_consent()
    # A dataclass looks its module up by name.
    module = ModuleType(f"brinkgym_mock_{zlib.crc32(source.encode()):x}")
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, "python", "exec"), vars(module))
    except (Exception, SystemExit) as error:
        raise FaultError(["python"], f"{type(error).__name__}: {error}") from None
    return {name: value for name, value in vars(module).items() if callable(value)}


@dataclass(frozen=True)
class OwnFunction:
    """Calls a user's function on the records as dictionaries, and applies its changes."""

    name: str
    function: Callable[..., Any]
    kinds: dict[str, type[Row]]

    def __call__(self, world: World, arguments: dict[str, Any]) -> Result:
        before = {
            name: {r.id: r.model_dump(mode="json", exclude={"id"}) for r in world.all(kind)}
            for name, kind in self.kinds.items()
        }
        after = deepcopy(before)
        try:
            reply = from_json(to_json(self.function(after, **deepcopy(arguments))))
            touched = self._apply_changes(world, before, from_json(to_json(after)))
        except ToolError:
            raise
        except Exception as error:  # A bug in the mock must not be graded as the agent's mistake.
            cause = f"{type(error).__name__}: {error}"
            raise FunctionError(f"The scenario's function {self.name} raised {cause}") from error
        shown = mentioned([reply, arguments], ids(world))
        return Result(reply, touched, shown=[record for record in world if record.id in shown])

    def _apply_changes(self, world: World, before: Any, after: Any) -> list[Record]:
        """Apply the function's changes to the world. Return the records changed or removed."""
        touched: list[Record] = []
        for name, kind in self.kinds.items():
            for record in world.all(kind):
                if (fields := after[name].get(record.id)) is None:
                    touched.append(world.remove(record))
                elif fields != (old := before[name][record.id]):
                    touched.append(world.update(record, **dict.fromkeys(old) | fields))
            for id, fields in after[name].items():
                if id not in before[name]:
                    world.add(kind.model_validate(fields | {"id": id}))
        return touched
