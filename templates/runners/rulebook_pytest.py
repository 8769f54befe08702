"""A pytest plugin that reports a run to Rulebook, and leaves out what was not asked for."""

from __future__ import annotations

import json
import os
import sys
from typing import Any

import pytest


def pytest_sessionstart(session: pytest.Session) -> None:
    plugins = session.config.pluginmanager
    # Under xdist the workers run the scenarios, so each reports its own.
    if plugins.hasplugin("dsession"):
        return
    # A step may start pytest too, and that is no part of this run.
    exchange = os.environ.pop("RULEBOOK_EXCHANGE", None)
    if not exchange:
        return
    others = os.environ.pop("PYTEST_PLUGINS", "").replace(__name__, "").strip(",")
    if others:
        os.environ["PYTEST_PLUGINS"] = others
    plugins.register(Selector(exchange))
    plugins.register(Reporter(exchange))


class Selector:
    def __init__(self, exchange: str) -> None:
        self.is_partial = os.path.exists(os.path.join(exchange, "partial"))
        self.left_out: set[tuple[str, int, int]] = set()
        with open(os.path.join(exchange, "left-out.tsv"), encoding="utf-8") as table:
            for line in table:
                _, heading, row, file = line.rstrip("\n").split("\t", 3)
                self.left_out.add((file, int(heading), int(row)))

    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[Any]) -> None:
        if not self.left_out:
            return
        wanted: list[Any] = []
        unwanted: list[Any] = []
        for item in items:
            (wanted if self.is_wanted(item) else unwanted).append(item)
        config.hook.pytest_deselected(items=unwanted)
        items[:] = wanted

    def is_wanted(self, item: Any) -> bool:
        scenario = scenario_of(item)
        if scenario is None:
            # A partial run is one of scenarios, so it has none of pytest's other tests.
            return not self.is_partial
        file = os.path.realpath(scenario.feature.filename)
        places = {(file, scenario.line_number, row) for row in rows_of(item, scenario)}
        return not places or not places <= self.left_out


def scenario_of(item: Any) -> Any:
    function = getattr(item, "obj", None)
    module = sys.modules.get("pytest_bdd.scenario")
    # pytest-bdd 8.1 and earlier keep the scenario on the function.
    registry = getattr(module, "scenario_wrapper_template_registry", {})
    try:
        return registry.get(function) or getattr(function, "__scenario__", None)
    except TypeError:
        return None


def rows_of(item: Any, scenario: Any) -> list[int]:
    """The rows of an Outline that have this test's values. Any other scenario has the row 0."""
    parameters = item.callspec.params if hasattr(item, "callspec") else {}
    values = parameters.get("_pytest_bdd_example")
    if not values:
        return [0]
    # Before pytest-bdd 8.1, an Outline has one table of examples.
    tables = scenario.examples if isinstance(scenario.examples, list) else [scenario.examples]
    rows = [row for table in tables for row in table.as_contexts()]
    return [index for index, row in enumerate(rows) if row == values]


class Reporter:
    """Has a log of its own, so that the project's `--cucumberjson` still gets its file."""

    def __init__(self, exchange: str) -> None:
        from pytest_bdd.cucumber_json import LogBDDCucumberJSON

        self.path = os.path.join(exchange, "results", f"{os.getpid()}.json")
        self.log = LogBDDCucumberJSON(self.path)
        # Both files are opened now, before a step can mock the file system.
        self.results = open(self.path, "w", encoding="utf-8")
        self.progress = open(os.path.join(exchange, "progress"), "ab", buffering=0)
        self.is_in_scenario = False

    def pytest_bdd_before_scenario(self) -> None:
        self.is_in_scenario = True

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.log.pytest_runtest_logreport(report)

    def pytest_runtest_logfinish(self) -> None:
        if self.is_in_scenario:
            self.progress.write(b".")
        self.is_in_scenario = False

    def pytest_sessionfinish(self) -> None:
        # pytest-bdd's own name for a file lacks most of its folders, so two may share it.
        for absolute_path, feature in self.log.features.items():
            feature["uri"] = feature["id"] = absolute_path
        with self.results, self.progress:
            # A worker of xdist may have had no scenario. Rulebook passes over an empty file.
            if self.log.features:
                self.results.write(json.dumps(list(self.log.features.values())))
