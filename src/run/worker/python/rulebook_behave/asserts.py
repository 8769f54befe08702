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
from typing import Any, NamedTuple, Sequence, Sized

import behave.runner_util

EQUAL = "_rulebook_equal"
UNITTEST_METHODS = ("assertEqual", "assertAlmostEqual")


class Sides(NamedTuple):
    actual: object
    expected: object


# The sides of the latest comparison if they differed, and the frame that compared them.
_unequal: tuple[FrameType, Sides] | None = None


def install(folders: list[str]) -> None:
    """Rewrites the asserts of the files that behave loads, and of modules under `folders`."""
    setattr(builtins, EQUAL, _equal)
    # behave compiles step files itself, and finds this name before the built-in one.
    behave.runner_util.compile = _compile
    sys.meta_path.insert(0, _Finder(folders))


def sides_of(error: BaseException) -> Sides | None:
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    if _unequal and frames and _unequal[0] is frames[-1]:
        return _unequal[1]
    for frame in frames:
        function = frame.f_code.co_name
        if function == "_assert_match" and "matcher" in frame.f_locals:
            return _hamcrest_sides(frame.f_locals.get("actual"), frame.f_locals["matcher"])
        if function in UNITTEST_METHODS and "first" in frame.f_locals:
            return Sides(frame.f_locals["first"], frame.f_locals.get("second"))
        # behave raises an error of its own for a step that another step has run.
        if function == "execute_steps" and (cause := getattr(frame.f_locals.get("step"), "exception", None)):
            return sides_of(cause)
    return None


def _hamcrest_sides(actual: Any, matcher: Any) -> Sides:
    kind = type(matcher).__name__
    if kind == "Is":
        return _hamcrest_sides(actual, matcher.matcher)
    if kind == "HasLength" and isinstance(actual, Sized):
        return _hamcrest_sides(len(actual), matcher.len_matcher)
    if kind == "IsCloseTo":
        return Sides(actual, matcher.value)
    return Sides(actual, matcher.object if kind == "IsEqual" else None)


def _equal(left: object, right: object, is_reversed: bool) -> bool:
    global _unequal
    _unequal = None
    if left == right:
        return True
    _unequal = (sys._getframe(1), Sides(right, left) if is_reversed else Sides(left, right))
    return False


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
        left = test.left
        right = test.comparators[0]
        is_reversed = isinstance(left, ast.Constant) or (_reads_context(right) and not _reads_context(left))
        call = ast.Call(ast.Name(EQUAL, ast.Load()), [left, right, ast.Constant(is_reversed)], [])
        return ast.copy_location(call, test)
    return test


def _reads_context(side: ast.expr) -> bool:
    return any(isinstance(node, ast.Name) and node.id == "context" for node in ast.walk(side))


class _Loader(SourceFileLoader):
    """It neither reads nor writes cached bytecode, which the project's own runs share."""

    def get_code(self, fullname: str) -> CodeType:
        return _compile(self.get_data(self.path), self.path, "exec")


class _Finder(MetaPathFinder):
    def __init__(self, folders: list[str]) -> None:
        self._prefixes = tuple(os.path.join(os.path.abspath(folder), "") for folder in folders)

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec: Any = PathFinder.find_spec(fullname, path, target)
        if not spec or not isinstance(spec.loader, SourceFileLoader):
            return None
        if not os.path.abspath(spec.origin).startswith(self._prefixes) or "site-packages" in spec.origin:
            return None
        # Most of a system's modules assert nothing, and load faster from their cached bytecode.
        if b"assert" not in spec.loader.get_data(spec.origin):
            return None
        spec.loader = _Loader(fullname, spec.origin)
        found: ModuleSpec = spec
        return found
