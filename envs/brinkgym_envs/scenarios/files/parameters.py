"""The JSON Schema of a pasted tool's arguments."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft202012Validator, SchemaError
from jsonschema.exceptions import best_match
from jsonschema.validators import extend, validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012

from brinkgym_envs.core.data import to_json
from brinkgym_envs.core.yaml_file import Place
from brinkgym_envs.grading.match import is_number, number_in
from brinkgym_envs.scenarios.files.format.values import FaultError

Spec = Any
"""A schema, or a part of one."""

DEEPEST_DEFAULT = 3
"""How deep to fill in omitted nested objects. A recursive schema would otherwise never end."""
TRUTHS = {"yes": True, "on": True, "true": True, "no": False, "off": False, "false": False}
SAMPLES = {"string": "all", "integer": 1, "number": 1, "boolean": False, "array": [], "null": None}
BY_NAME = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas")
ALTERNATIVES = ("allOf", "anyOf", "oneOf")
INNER = (
    *ALTERNATIVES, "items", "prefixItems", "additionalProperties", "unevaluatedProperties",
    "unevaluatedItems", "propertyNames", "contains", "not", "if", "then", "else",
)  # fmt: skip
KEYWORD_TYPES = {
    "string": ("description", "title", "pattern"),
    "number": ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
    "boolean": ("additionalProperties", "uniqueItems", "nullable"),
}


class Parameters:
    def __init__(self, schema: Spec, place: Place) -> None:
        if not isinstance(schema, dict) or schema.get("type", "object") != "object":
            raise FaultError(place, "a tool's parameters are a schema of type object")
        self.schema, self._place = schema, place
        parts = list(_parts(schema))
        for part in parts:
            self._read_keywords(part)
        dialect = {"$schema": str(schema.get("$schema"))}
        kind = validator_for(dialect, default=Draft202012Validator)
        try:
            kind.check_schema(schema)
        except SchemaError as error:
            raise FaultError([*place, *error.path], f"not JSON Schema: {error.message}") from None
        # An explicit registry never fetches a remote $ref.
        registry = Registry().with_resource("", DRAFT202012.create_resource(schema))
        nullable = {name: _or_null(kind.VALIDATORS[name]) for name in ("type", "enum")}
        kind = extend(kind, nullable)  # type: ignore[no-untyped-call]
        self._resolver, self._validator = registry.resolver(), kind(schema, registry=registry)
        for part in parts:
            if part.keys() & {"$dynamicRef", "$recursiveRef", *["$id"] * (part is not schema)}:
                raise FaultError(place, "use only $ref to refer to a part of the schema")
            list(self.branches(part))
            for keyword in part.keys() & {"const", "default"}:
                part[keyword] = self.typed(part[keyword], part)
            if "enum" in part:
                part["enum"] = [self.typed(choice, part) for choice in part["enum"]]

    def branches(self, spec: Spec, *outer: Spec) -> Iterator[dict[str, Any]]:
        """Yield a schema and every schema it includes through $ref, allOf, anyOf or oneOf."""
        if any(spec is other for other in outer):
            raise FaultError(self._place, "a $ref leads back to itself")
        if not isinstance(spec, dict):
            return
        yield spec
        inner = [branch for keyword in ALTERNATIVES for branch in spec.get(keyword, ())]
        if "$ref" in spec:
            try:
                inner.append(self._resolver.lookup(spec["$ref"]).contents)
            except (Unresolvable, ValueError):
                cause = f"the $ref {spec['$ref']!r} is not in this schema, and is never fetched"
                raise FaultError(self._place, cause) from None
        for branch in inner:
            yield from self.branches(branch, spec, *outer)

    def given(self, spec: Spec, keyword: str) -> list[Any]:
        return [branch[keyword] for branch in self.branches(spec) if keyword in branch]

    def types(self, spec: Spec) -> set[str]:
        named = self.given(spec, "type")
        return {name for one in named for name in (one if isinstance(one, list) else [one])}

    def properties(self, spec: Spec) -> dict[str, Spec]:
        return {name: part for one in self.given(spec, "properties") for name, part in one.items()}

    def required(self, spec: Spec) -> list[str]:
        return [name for names in self.given(spec, "required") for name in names]

    def item(self, spec: Spec) -> Spec:
        """What each item of a list must be. For anything but a list, the schema itself."""
        items = (item for item in self.given(spec, "items") if isinstance(item, dict))
        return next(items, {}) if "array" in self.types(spec) else spec

    def at(self, path: str, spec: Spec = None) -> Spec:
        """Return the schema of an argument such as "payment.amount", or None if there is none.

        A path through a list of objects returns an array schema.
        """
        properties = self.properties(self.schema if spec is None else spec)
        first, _, rest = path.partition(".")
        if path in properties or first not in properties:
            return properties.get(path)
        outer = properties[first]
        inner = self.at(rest, self.item(outer))
        is_one_of_many = inner is not None and "array" in self.types(outer)
        return {"type": "array", "items": inner} if is_one_of_many else inner

    def complaint(self, value: Any, spec: Spec) -> str | None:
        error = best_match(self._validator.evolve(schema=spec).iter_errors(value))
        if error is None:
            return None
        return ": ".join(filter(None, [".".join(map(str, error.absolute_path)), error.message]))

    def unknown(self, value: Any, spec: Spec) -> Iterator[str]:
        """Yield the paths of arguments that the schema neither lists nor allows as extras."""
        if isinstance(value, list):
            yield from (path for item in value for path in self.unknown(item, self.item(spec)))
        elif isinstance(value, dict):
            properties = self.properties(spec)
            invitations = self.given(spec, "additionalProperties") + self.given(
                spec, "patternProperties"
            )
            is_free_form = spec is not self.schema and not properties
            is_open = is_free_form or any(given is not False for given in invitations)
            for name, item in value.items():
                if name in properties:
                    yield from (f"{name}.{path}" for path in self.unknown(item, properties[name]))
                elif not is_open:
                    yield name

    def typed(self, value: Any, spec: Spec) -> Any:
        """Convert a YAML value to the type that the schema expects: 90210 may become "90210"."""
        types = self.types(spec)
        if isinstance(value, dict):
            properties = self.properties(spec)
            return {name: self.typed(item, properties.get(name)) for name, item in value.items()}
        if isinstance(value, list):
            return [self.typed(item, self.item(spec)) for item in value]
        if isinstance(value, str) and "string" not in types:
            if "boolean" in types and value.lower() in TRUTHS:
                return TRUTHS[value.lower()]
            number = number_in(value) if types & {"number", "integer"} else None
            return value if number is None else number
        own = {"number", "integer"} if is_number(value) else {"boolean"}
        is_meant_as_text = isinstance(value, int | float) and "string" in types and not types & own
        return to_json(value) if is_meant_as_text else value

    def completed(self, value: Any, spec: Spec, depth: int = 0) -> Any:
        """Fill in each omitted argument's default. A boolean with no default becomes False."""
        if isinstance(value, list):
            return [self.completed(item, self.item(spec)) for item in value]
        if not isinstance(value, dict) or depth > DEEPEST_DEFAULT:
            return value
        filled = dict(value)
        for name, part in self.properties(spec).items():
            defaults = [default for default in self.given(part, "default") if default is not None]
            if value.get(name) is not None:
                filled[name] = self.completed(value[name], part)
            elif defaults:
                filled.setdefault(name, self.completed(defaults[0], part, depth + 1))
            elif "boolean" in self.types(part):
                filled[name] = False
            elif inner := self.completed({}, part, depth + 1):
                filled[name] = inner
        return filled

    def sample(self, spec: Spec, depth: int = 0) -> Any:
        """A value that is likely to be valid, for an argument that makes no difference."""
        lists = [*self.given(spec, "enum"), *self.given(spec, "examples")]
        stated = [*self.given(spec, "const"), *(choice for one in lists for choice in one)]
        if stated := stated + self.given(spec, "default") + self.given(spec, "minimum"):
            return stated[0]
        if kind := next((kind for kind in SAMPLES if kind in self.types(spec)), None):
            return SAMPLES[kind]
        properties, names = self.properties(spec), self.required(spec) * (depth <= DEEPEST_DEFAULT)
        return {name: self.sample(properties.get(name), depth + 1) for name in names}

    def _read_keywords(self, part: dict[str, Any]) -> None:
        """Undo what YAML makes of an unquoted `null`, `0.50` or `no`."""
        if isinstance(kinds := part.get("type", ""), list):
            part["type"] = ["null" if kind is None else kind for kind in kinds]
        elif kinds is None:
            part["type"] = "null"
        for kind, keywords in KEYWORD_TYPES.items():
            for keyword in part.keys() & keywords:
                if not isinstance(part[keyword], dict):
                    part[keyword] = self.typed(part[keyword], {"type": kind})


def _or_null(check: Any) -> Any:
    """Wrap a keyword's validator so that it accepts null where OpenAPI's `nullable` is true."""

    def unless_null(validator: Any, wanted: Any, value: Any, spec: Spec) -> Any:
        is_excused = value is None and spec.get("nullable") is True
        return () if is_excused else check(validator, wanted, value, spec)

    return unless_null


def _parts(spec: Spec) -> Iterator[dict[str, Any]]:
    if isinstance(spec, list):
        for item in spec:
            yield from _parts(item)
    elif isinstance(spec, dict):
        yield spec
        named = [spec[keyword] for keyword in BY_NAME if isinstance(spec.get(keyword), dict)]
        yield from _parts([part for parts in named for part in parts.values()])
        yield from _parts([spec.get(keyword) for keyword in INNER])
