"""A rule as it is typed, such as `FoReL(Tsallis(0.5), rate=2)`. The text is parsed and never evaluated."""

import ast
import dataclasses
import inspect
import re
import reprlib
from collections.abc import Mapping
from typing import Any

import bendixson as bx
from bendixson.dynamics.rule import Rule
from bendixson.model.errors import InputError, quoted, suggestion
from bendixson.model.results import Result

_HYPHEN_IN_NAME = re.compile(r"(?<=[A-Za-z])-(?=[A-Za-z])")
_FORM = "Write a rule as in replicator, 'tsallis(0.5)' or 'FoReL(Tsallis(0.5), rate=2)'."


def parse_rule(text: str, changes: Mapping[str, Any] = {}) -> Rule:
    """The rule that the text names. A regularizer, or a list of them, stands for FoReL with it.

    `changes` sets parameters of the rule and of its parts, whatever the text says of them.
    """
    return _rule(_tree(text), changes)


def parse_rules(text: str) -> list[Rule]:
    """One rule, or several with commas between them."""
    tree = _tree(text)
    return [_rule(node, {}) for node in (tree.elts if isinstance(tree, ast.Tuple) else [tree])]


def _rule(node: ast.expr, changes: Mapping[str, Any]) -> Rule:
    rule = _value(node, changes)
    return rule if isinstance(rule, Rule) else _made("FoReL", [rule], {}, changes)


def parameters_of(text: str) -> list[str]:
    """The parameters of the rule that the text names, and of its parts."""
    named = [_named(node.id) for node in ast.walk(_tree(text)) if isinstance(node, ast.Name)]
    classes = named if any(issubclass(each, Rule) for each in named) else [*named, bx.FoReL]
    return list(dict.fromkeys(name for each in classes for name in inspect.signature(each).parameters))


def _tree(text: str) -> ast.expr:
    try:
        return ast.parse(_HYPHEN_IN_NAME.sub("_", text.strip()), mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise InputError(f"Cannot read {reprlib.repr(text)}. {_FORM}") from None


def _value(node: ast.expr, changes: Mapping[str, Any]) -> Any:
    match node:
        case ast.Constant(value=int() | float() | str() | None as constant):
            return constant
        case ast.UnaryOp(ast.USub(), ast.Constant(value=int() | float() as size)):
            return -size
        case ast.List(items) | ast.Tuple(items):
            return [_value(item, changes) for item in items]
        case ast.Name(name):
            return _made(name, [], {}, changes)
        case ast.Call(ast.Name(name), arguments, keywords) if all(keyword.arg for keyword in keywords):
            by_name = {str(keyword.arg).lower(): _value(keyword.value, changes) for keyword in keywords}
            return _made(name, [_value(argument, changes) for argument in arguments], by_name, changes)
    raise InputError(f"A rule holds only names, numbers and lists. {_FORM}")


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()


def _class(name: str) -> type | None:
    """The public class of this name, if it is a rule or a part of one, such as a regularizer."""
    found = getattr(bx, name) if name[0].isupper() else None
    if not isinstance(found, type) or not dataclasses.is_dataclass(found) or issubclass(found, Result):
        return None
    is_part = found.__module__.startswith("bendixson.dynamics.")
    concrete = found is not Rule and not inspect.isabstract(found)
    return found if concrete and (issubclass(found, Rule) or is_part) else None


def _named(name: str) -> type:
    public = vars(bx)["__all__"]
    spelt_alike = (known for known in public if _spelling(known) == _spelling(name))
    made = next(filter(None, map(_class, spelt_alike)), None)
    if made is None:
        names = [known for known in public if _class(known)]
        raise InputError(
            f"{quoted(name)} is not a rule.{suggestion(name, names)} The names are {', '.join(names)}."
        )
    return made


def _made(name: str, arguments: list[Any], keywords: dict[str, Any], changes: Mapping[str, Any]) -> Any:
    made = _named(name)
    signature = inspect.signature(made)
    try:
        values = signature.bind_partial(*arguments, **keywords).arguments
        values.update({key: value for key, value in changes.items() if key in signature.parameters})
        signature.bind(**values)
    except TypeError as error:
        raise InputError(f"{error}. Write {made.__name__}({', '.join(signature.parameters)}).") from None
    return made(**values)
