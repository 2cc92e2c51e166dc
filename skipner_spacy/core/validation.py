"""Checking settings, with errors that name each wrong one."""

import reprlib
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError


class Checked(BaseModel):
    """Immutable settings that refuse unknown names."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


# With YAML's aliases, a few lines make a value that is too large to print.
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring = 2, 80


def check[Kind: BaseModel](kind: type[Kind], values: Mapping[str, Any], source: str) -> Kind:
    """Return the settings, or raise an error that names `source` and each wrong one."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        problems = []
        for problem in error.errors():
            place = ".".join(map(str, problem["loc"]))
            if problem["type"] == "extra_forbidden":
                problems.append(f"there is no setting {place}")
            elif problem["type"] == "missing":
                problems.append(f"{place} is missing")
            elif place:
                problems.append(f"{place} = {_BRIEF.repr(problem['input'])}: {problem['msg']}")
            else:
                problems.append(problem["msg"].removeprefix("Value error, "))
        raise ValueError(f"{source}: {'; '.join(problems)}.") from None
