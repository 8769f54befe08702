"""Reports a run of behave to Rulebook, and leaves out the scenarios that were not asked for.

behave has no plugins, so Python loads this file as `sitecustomize`, in every process of the suite's
command. It does nothing more until behave's runner is imported.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any


class RunnerFinder:
    """Waits for the import of `behave.runner`, and extends that module once it has loaded."""

    def find_spec(self, name: str, *_: Any, **__: Any) -> ModuleSpec | None:
        if name != "behave.runner":
            return None
        sys.meta_path.remove(self)
        spec: Any = find_spec(name)
        load = spec.loader.exec_module

        def load_and_extend(module: ModuleType) -> None:
            load(module)
            extend(module.ModelRunner)

        spec.loader.exec_module = load_and_extend
        return spec  # type: ignore[no-any-return]


def extend(runner_class: Any) -> None:
    run_model = runner_class.run_model

    def run_and_report(runner: Any, *arguments: Any, **options: Any) -> Any:
        # A step may start behave too, and that is no part of this run.
        exchange = os.environ.pop("RULEBOOK_EXCHANGE", None)
        if exchange:
            leave_out(runner.features, exchange)
            runner.formatters.append(make_formatter(runner.config, exchange))
        return run_model(runner, *arguments, **options)

    runner_class.run_model = run_and_report


def leave_out(features: list[Any], exchange: str) -> None:
    left_out = set()
    with open(os.path.join(exchange, "left-out.tsv"), encoding="utf-8") as table:
        for row in table:
            line, _, _, file = row.rstrip("\n").split("\t", 3)
            left_out.add((file, int(line)))
    if not left_out:
        return

    for feature in features:
        file = os.path.realpath(feature.filename)
        for scenario in feature.walk_scenarios():
            if (file, scenario.line) in left_out:
                scenario.mark_skipped()


def make_formatter(config: Any, exchange: str) -> Any:
    """Both files are opened now, before a step can mock the file system."""
    from behave.formatter.base import StreamOpener
    from behave.formatter.json import JSONFormatter

    progress = open(os.path.join(exchange, "progress"), "ab", buffering=0)
    working_folder = os.getcwd()
    is_elsewhere = not os.path.samefile(working_folder, os.environ["RULEBOOK_SUITE_FOLDER"])

    class Formatter(JSONFormatter):  # type: ignore[misc]
        def feature(self, feature: Any) -> None:
            super().feature(feature)
            if is_elsewhere:
                data = self.current_feature_data
                data["location"] = os.path.join(working_folder, data["location"])

        def finish_current_scenario(self) -> None:
            super().finish_current_scenario()
            if self.current_scenario and self.current_scenario.status.name != "skipped":
                progress.write(b".")

        def close(self) -> None:
            super().close()
            progress.close()

    results = os.path.join(exchange, "results", f"{os.getpid()}.json")
    return Formatter(StreamOpener(results, encoding="utf-8"), config)


def load_hidden_namesake() -> None:
    """Runs the `sitecustomize` that Python would have run without this one."""
    own_folder = os.path.dirname(__file__)
    other_folders = [folder for folder in sys.path if folder != own_folder]
    spec = PathFinder.find_spec("sitecustomize", other_folders)
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if "RULEBOOK_EXCHANGE" in os.environ:
    sys.meta_path.insert(0, RunnerFinder())
load_hidden_namesake()
