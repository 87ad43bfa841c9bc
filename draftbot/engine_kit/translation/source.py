"""A rule's syntax tree."""

import ast
import linecache
from collections.abc import Callable
from functools import cache
from typing import Any


@cache
def keep_source(function: Callable[..., Any]) -> list[str]:
    """Its file's lines. Machine code is kept under a hash of what was imported, so this is called
    on import, before an edit or an upgrade can change them.
    """
    linecache.checkcache(path := function.__code__.co_filename)
    return linecache.getlines(path, function.__globals__)


def definition_of(function: Callable[..., Any]) -> ast.FunctionDef:
    if not (lines := keep_source(function)):
        raise TypeError(f"{function.__name__} cannot be compiled: it is not in a source file")
    return _definitions("".join(lines))[function.__code__.co_firstlineno]


@cache
def _definitions(text: str) -> dict[int, ast.FunctionDef]:
    return {
        min([node.lineno, *(decorator.lineno for decorator in node.decorator_list)]): node
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.FunctionDef)
    }
