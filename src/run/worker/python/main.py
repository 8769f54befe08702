"""Starts the worker. Its arguments are those of the project's own behave command."""

from __future__ import annotations

import os
import re
import sys

from rulebook_behave.channel import Channel, Message

PROTOCOL = 1


def refusal() -> Message | None:
    """Why this project's behave cannot be used, if it cannot."""
    try:
        from behave import __version__ as version
    except ImportError:
        return {
            "cause": f"behave is not installed for {sys.executable}",
            "help": "Install it in the project's .venv, or in the Python on PATH.",
        }
    numbers = tuple(int(number) for number in re.findall(r"\d+", version)[:3])
    # The worker builds on behave's model classes, which are not a public interface.
    if (1, 2, 6) <= numbers < (1, 4):
        return None
    return {
        "cause": f"live steps need behave 1.2.6 to 1.3, and this project has {version}",
        "help": "Upgrade behave." if numbers < (1, 4) else "Upgrade Rulebook, or go back to one of those.",
    }


def main() -> None:
    channel = Channel(os.environ["RULEBOOK_CHANNEL"])
    if reason := refusal():
        channel.send({"protocol": PROTOCOL, "refusal": reason})
        return

    from rulebook_behave.project import Project
    from rulebook_behave.worker import Worker

    # The project's modules are found as under `python -m behave`.
    sys.path[0] = os.getcwd()
    project = Project(sys.argv[1:])
    with project.runner.path_manager:
        project.load(os.environ.get("RULEBOOK_HINTS"))
        if reason := project.refusal():
            channel.send({"protocol": PROTOCOL, "refusal": reason})
            return
        channel.send({"protocol": PROTOCOL, "definitions": project.steps.definitions()})
        Worker(channel, project).serve()


main()
