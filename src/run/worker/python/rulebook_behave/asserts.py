"""Finds the two sides of a failed assertion, without evaluating either again.

A plain `assert a == b` carries no values. So the suite's code is compiled with each such
comparison made by a function that remembers its sides.
"""

from __future__ import annotations

import ast
import builtins
import os
import sys
import traceback
from importlib.abc import MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any, NamedTuple, Sequence

import behave.runner_util

EQUAL = "_rulebook_equal"


class Sides(NamedTuple):
    actual: object
    expected: object


# The sides of the latest comparison if they differed, and the frame that compared them.
_unequal: tuple[FrameType, Sides] | None = None


def install(folder: str) -> None:
    """Rewrites the asserts of the files that behave loads, and of modules under `folder`."""
    setattr(builtins, EQUAL, _equal)
    # behave compiles step files itself, and finds this name before the built-in one.
    behave.runner_util.compile = _compile
    sys.meta_path.insert(0, _Finder(folder))


def sides_of(error: AssertionError) -> Sides | None:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if _unequal and frames and _unequal[0] is frames[-1]:
        return _unequal[1]
    for frame in frames:
        function, values = frame.f_code.co_name, frame.f_locals
        # Hamcrest's assert_that.
        if function == "_assert_match" and "actual" in values:
            matcher = getattr(values.get("matcher"), "matcher", values.get("matcher"))
            return Sides(values["actual"], getattr(matcher, "object", None))
        # unittest's.
        if function == "assertEqual" and "first" in values:
            return Sides(values["first"], values.get("second"))
    return None


def _equal(left: object, right: object) -> bool:
    global _unequal
    is_equal = bool(left == right)
    _unequal = None if is_equal else (sys._getframe(1), Sides(left, right))
    return is_equal


def _compile(source: bytes, filename: str, mode: str, dont_inherit: bool = True) -> CodeType:
    tree = ast.parse(source, filename)
    for node in ast.walk(tree):
        if isinstance(node, ast.Assert):
            node.test = _remembering_sides(node.test)
    code: CodeType = compile(ast.fix_missing_locations(tree), filename, mode, dont_inherit=dont_inherit)
    return code


def _remembering_sides(test: ast.expr) -> ast.expr:
    if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
        test.values = [_remembering_sides(value) for value in test.values]
    if isinstance(test, ast.Compare) and len(test.ops) == 1 and isinstance(test.ops[0], ast.Eq):
        call = ast.Call(ast.Name(EQUAL, ast.Load()), [test.left, test.comparators[0]], [])
        return ast.copy_location(call, test)
    return test


class _Loader(SourceFileLoader):
    """It neither reads nor writes cached bytecode, which the project's own runs share."""

    def get_code(self, fullname: str) -> CodeType:
        return _compile(self.get_data(self.path), self.path, "exec")


class _Finder(MetaPathFinder):
    def __init__(self, folder: str) -> None:
        self._prefix = os.path.join(os.path.abspath(folder), "")

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(fullname, path, target)
        if not spec or not isinstance(spec.loader, SourceFileLoader):
            return None
        if not os.path.abspath(spec.origin).startswith(self._prefix) or "site-packages" in spec.origin:
            return None
        spec.loader = _Loader(fullname, spec.origin)
        found: ModuleSpec = spec
        return found
