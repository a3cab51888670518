"""The base class and field types that the parts of a scenario file share."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BeforeValidator, ConfigDict, Field

from brinkgym_envs.core.data import Data
from brinkgym_envs.core.yaml_file import Place, Value

_SINCE_2: dict[str, Any] = {"since": 2}


class FaultError(Exception):
    """An error at a place in a scenario file. `LoadedFile` adds the line number."""

    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place, self.cause = place, cause


class Part(Data):
    model_config = ConfigDict(use_attribute_docstrings=True)

    def given(self) -> dict[str, Any]:
        """The fields that the file sets."""
        return {name: value for name, value in self if name in self.model_fields_set}


def new(default: Any = None, **options: Any) -> Any:
    """Declare a field that requires `format: 2`."""
    return Field(default, json_schema_extra=_SINCE_2, **options)


def new_keys(value: object, place: Place = ()) -> Iterator[Place]:
    """Yield each place where a file sets a field that requires `format: 2`."""
    if isinstance(value, Part):
        for name, inner in value.given().items():
            if type(value).model_fields[name].json_schema_extra == _SINCE_2:
                yield [*place, name]
            yield from new_keys(inner, [*place, name])
    elif isinstance(value, dict | tuple):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from new_keys(inner, [*place, step])


def one_or_more(shown: Any) -> BeforeValidator:
    return BeforeValidator(
        lambda given: given if isinstance(given, list) else [given],
        json_schema_input_type=shown | list[shown],
    )


def _readings(given: Any) -> Any:
    is_several = isinstance(given, list) and any(isinstance(item, list) for item in given)
    return given if is_several else [given]


Text = Annotated[str, Field(pattern=r"\S")]
Texts = Annotated[tuple[Text, ...], Field(min_length=1), one_or_more(str | float)]
Words = Annotated[tuple[Text, ...], one_or_more(str | float)]
Readings = Annotated[
    tuple[Texts, ...],
    BeforeValidator(_readings, json_schema_input_type=str | int | list[str | int | list[Any]]),
]
Fields = Annotated[dict[str, Value], Field(default_factory=dict)]
