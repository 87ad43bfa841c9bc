"""A rule's syntax tree."""

import ast
import linecache
from collections.abc import Callable, Iterator
from functools import cache
from types import CodeType
from typing import Any

from draftbot.core.errors import DraftbotError


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef:
    """Machine code is kept under a hash of what was imported, so the file must still say that."""
    code = function.__code__
    text = "".join(linecache.getlines(code.co_filename, function.__globals__))
    definitions, codes = _parsed(text)
    if code not in codes:
        raise DraftbotError(
            f"{code.co_filename} has changed or gone since the program started. Start it again."
        )
    return definitions[code.co_firstlineno]


@cache
def _parsed(text: str) -> tuple[dict[int, ast.FunctionDef], set[CodeType]]:
    tree = ast.parse(text)
    definitions = {
        min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]): node
        for node in ast.walk(tree)
        if isinstance(node, ast.FunctionDef)
    }
    return definitions, set(_within(compile(tree, "", "exec", dont_inherit=True)))


def _within(code: CodeType) -> Iterator[CodeType]:
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield constant
            yield from _within(constant)
