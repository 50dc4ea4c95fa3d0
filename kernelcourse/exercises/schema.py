"""Read the YAML that instructors write, and say plainly what is wrong with it.

This loads pydantic, so import it where it is used: a hand-out must work without it.
"""

from typing import Any, TypeVar

import pydantic
import yaml


class Schema(pydantic.BaseModel):
    """A field's `description` finishes the sentence "It must be ..."."""

    model_config = pydantic.ConfigDict(
        strict=True, extra="forbid", frozen=True, allow_inf_nan=False
    )


S = TypeVar("S", bound=Schema)


class _Loader(yaml.SafeLoader):
    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        """PyYAML would keep the last of two equal keys, and say nothing."""
        lines: dict[str, int] = {}
        for key, _ in node.value:
            name, line = str(key.value), key.start_mark.line + 1
            if name in lines:
                raise ValueError(f"{name!r} is given twice, in lines {lines[name]} and {line}.")
            lines[name] = line
        return super().construct_mapping(node, deep)


def load_yaml(text: str | bytes, what: str) -> dict[Any, Any]:
    try:
        mapping = yaml.load(text, _Loader)
    except yaml.reader.ReaderError:
        raise ValueError(f"{what} is not plain text in UTF-8. Save it as that.") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ValueError(f"{what} is not valid YAML. {error}") from None
    if not isinstance(mapping, dict):
        raise ValueError(f"{what} must be lines of the form `name: value`.")
    return mapping


def validated(schema: type[S], mapping: dict[Any, Any], noun: str = "field") -> S:
    try:
        return schema.model_validate(mapping)
    except pydantic.ValidationError as failure:
        errors = failure.errors()
    fields = schema.model_fields
    if unknown := [name for name in mapping if name not in fields]:
        raise ValueError(f"There is no {noun} {unknown[0]!r}. The {noun}s are {', '.join(fields)}.")
    if missing := [name for name in fields if fields[name].is_required() and name not in mapping]:
        raise ValueError(f"It lacks {', '.join(missing)}.")
    if not errors[0]["loc"]:  # a rule about several fields, in its own words
        raise ValueError(errors[0]["msg"].removeprefix("Value error, "))
    name = str(errors[0]["loc"][0])
    raise ValueError(f"{name} must be {fields[name].description}, not {mapping[name]!r}.")
