"""What the author is told, in the terminal and on every open page."""

import asyncio
from collections.abc import Callable
from typing import Any

from sporefield.dev.messages import Problem, Serving, Setup

MOST_PROBLEMS = 20
MOST_NOTICES = 5
LONGEST_TITLE = 300
LONGEST_DETAIL = 20_000


class NoticeBoard:
    def __init__(self, say: Callable[[str], None]) -> None:
        self.say = say
        self.setup = Setup()
        self.serving: Serving | None = None
        self.match: dict[str, Any] | None = None
        self.loads = 0
        self.load_problem: Problem | None = None
        """Why the files as they stand are not the ones that are served."""
        self._problems: dict[tuple[str, str], int] = {}
        self._notices: list[str] = []
        self._cautions: list[str] = []
        self.changed = asyncio.Event()
        """It is set at the next change, and then replaced."""

    def post(self) -> None:
        self.changed.set()
        self.changed = asyncio.Event()

    def clear(self) -> None:
        self._problems, self._notices, self._cautions = {}, [], []
        self.post()

    def show(self, setup: Setup, match: dict[str, Any] | None) -> None:
        cautions = [text for name in ("old_version", "stuck") if match and (text := match[name])]
        for text in cautions:
            if text not in self._cautions:
                self.say(text)
        self.setup, self.match, self._cautions = setup, match, cautions
        self.post()

    def notice(self, text: str) -> None:
        self._notices = [*self._notices, text][-MOST_NOTICES:]
        self.say(text)
        self.post()

    def problem(self, problem: Problem) -> None:
        """One that comes again is only counted."""
        key = problem.title[:LONGEST_TITLE], problem.detail[:LONGEST_DETAIL]
        count = self._problems.pop(key, 0) + 1
        self._problems = dict([*self._problems.items(), (key, count)][-MOST_PROBLEMS:])
        if count == 1:
            self.say("\n".join(filter(None, key)))
        self.post()

    def fail_to_load(self, problem: Problem) -> None:
        self.load_problem = problem
        then = "The last good save is still served." if self.serving else "Save a file to try again."
        self.say("\n".join(filter(None, (problem.title, problem.detail, then))))
        self.post()

    def for_site(self) -> dict[str, Any]:
        return {
            "page_build": self.serving and self.serving.page_build,
            "loads": self.loads,
            "paused": bool(self.match and self.match["paused"]),
        }

    def for_workbench(self) -> dict[str, Any]:
        return self.for_site() | {
            "game": self.serving and self.serving.game,
            "setup": self.setup,
            "match": self.match,
            "load_problem": self.load_problem,
            "problems": [
                {"title": title, "detail": detail, "count": count}
                for (title, detail), count in reversed(self._problems.items())
            ],
            "notices": self._notices,
        }
