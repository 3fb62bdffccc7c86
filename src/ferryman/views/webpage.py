"""Write the interactive page: its assets, and the recorded data that they replay."""

import json
from html import escape
from importlib.resources import files
from math import inf
from string import Template
from time import monotonic
from typing import Any

from ferryman.api.tracing import trace
from ferryman.views.chart import depth_chart
from ferryman.views.guide import Guide
from ferryman.views.recording import record
from ferryman.views.scene import Scene
from ferryman.views.text import counted

STYLES = ("page.css", "states.css", "play.css", "phone.css")
SCRIPTS = (
    "drawing.js",
    "graph_layout.js",
    "tree_layout.js",
    "graph.js",
    "watch.js",
    "play.js",
    "main.js",
)
MAX_PLAY_BYTES, MAX_PLAY_SECONDS = 2_000_000, 10
TREE_NODES_WHOLE, TREE_NODES_PARTIAL = 2500, 400

# Each strategy's name, and where it puts a state's children.
STRATEGIES = {
    "bfs": ("Breadth-first", "the back of the open list, a queue"),
    "dfs": ("Depth-first", "the front of the open list, a stack"),
    "dijkstra": ("Dijkstra", "the open list, in order of cost so far"),
    "astar": ("A*", "the open list, in order of cost so far plus estimate"),
    "greedy": ("Greedy", "the open list, in order of estimate"),
}


class WebPage:
    def __init__(
        self, scene: Scene, title: str, strategy: str, skip_closed: bool, reverse_moves: bool
    ) -> None:
        self.scene, self.atlas, self.title = scene, scene.atlas, title
        self.notes = list(scene.notes)
        self._actions: dict[str, int] = {}
        self._starts = sorted(self.atlas.starts, key=lambda start: start not in scene.drawn)
        del self._starts[scene.max_nodes :]
        self._data = {
            "starts": self._starts,
            "layers": scene.layers,
            "spine": scene.follows_solution,
            "solution": list(scene.solution_moves.items()) if scene.solution else None,
            "hasGoal": scene.problem.has_goal,
            "weighted": scene.weighted,
            "bare": scene.bare,
            "strategy": strategy,
            "skipClosed": skip_closed,
            **self._game(Guide(scene)),
            "searches": self._searches(strategy, reverse_moves),
        }
        self._data |= {
            "labels": self._by_state(self.atlas.labels),
            "goals": list(filter(self.atlas.is_goal, self.atlas.labels)),
            "actions": list(self._actions),
        }

    def _action(self, name: str) -> int:
        return self._actions.setdefault(name, len(self._actions))

    def _by_state(self, values: dict[int, Any]) -> list[Any]:
        return [values.get(state) for state in range(len(self.atlas.states))]

    def _game(self, guide: Guide) -> dict[str, Any]:
        """The states that can be played: all drawn, then the nearest, each with its way home."""
        atlas, hints = self.atlas, dict[int, int | None]()
        required = {*self.scene.drawn, *self._starts}
        deadline = monotonic() + MAX_PLAY_SECONDS
        for state, _ in atlas.around(sorted(required)):
            if state not in required and (atlas.size > MAX_PLAY_BYTES or monotonic() > deadline):
                self.notes.append(
                    f"Play reaches {counted(len(hints), 'state')} around those drawn; "
                    "moves that lead further are greyed out."
                )
                break
            while state not in hints and (state in required or atlas.size < 1.2 * MAX_PLAY_BYTES):
                atlas.label(state)
                moves = atlas.moves(state)
                if (hint := hints.setdefault(state, guide.hint(state))) is not None:
                    state = moves[hint].target
        if guide.is_partial:
            self.notes.append("The distance left and hints are known only on the solution.")
        left = {state: guide.cost_left(state) for state in hints}
        listed = {
            state: [
                (self._action(action), target, *([] if cost == 1 else [float(cost)]))
                for action, target, cost in atlas.moves(state)
            ]
            for state in hints
        }
        return {
            "moves": self._by_state(listed),
            "left": ["never" if cost == inf else cost for cost in self._by_state(left)],
            "hints": self._by_state(hints),
        }

    def _searches(self, first: str, reverse_moves: bool) -> list[dict[str, Any]]:
        problem = self.scene.problem
        applies = {
            "dijkstra": self.scene.weighted,
            "astar": problem.heuristic is not None,
            "greedy": problem.heuristic is not None or problem.estimate is not None,
        }
        room = TREE_NODES_WHOLE if self.scene.whole else TREE_NODES_PARTIAL
        searches = []
        for strategy, (name, joins) in STRATEGIES.items():
            if strategy != first and not applies.get(strategy, True):
                continue
            for skip in (False, True):
                steps = trace(problem, strategy, skip_closed=skip, reverse_moves=reverse_moves)
                recording = record(self.atlas, steps, room)
                if not recording.visits:
                    self.notes.append(f"{name} takes no step: the start's estimate is infinite.")
                    break
                searches.append(
                    {
                        "strategy": strategy,
                        "name": name,
                        "joins": joins,
                        "skipClosed": skip,
                        "outcome": recording.outcome,
                        "nodes": [(*node[:2], self._action(node[2])) for node in recording.nodes],
                        "steps": recording.visits,
                    }
                )
        if any(search["outcome"] == "cut" for search in searches):
            self.notes.append(f"The player stops where a search tree would pass {room:,} nodes.")
        return searches

    def _footer(self) -> str:
        sections = {}
        if not self.scene.whole and self.scene.depths:
            partial = "" if self.scene.census else " <small>the first depths only</small>"
            sections[f"States by depth{partial}"] = depth_chart(self.scene.depths)
        if self.notes:
            items = "".join(f"<li>{escape(note)}</li>" for note in self.notes)
            sections["What this page leaves out"] = f"<ul>{items}</ul>"
        return "".join(f"<section><h2>{h}</h2>{body}</section>" for h, body in sections.items())

    def html(self) -> str:
        data = json.dumps(self._data, separators=(",", ":"), ensure_ascii=False, default=float)
        part = f" <small>{counted(len(self.scene.drawn), 'state')} shown</small>"
        return Template(_asset("page.html")).substitute(
            title=escape(self.title),
            facts=escape(self.scene.facts),
            graph_heading="State graph" + ("" if self.scene.whole else part),
            footer=self._footer(),
            style="\n".join(map(_asset, STYLES)),
            script="\n".join(map(_asset, SCRIPTS)),
            scene=data.replace("<", r"\u003c"),  # so that no state can end the script element
        )


def _asset(name: str) -> str:
    return files("ferryman.views").joinpath("page", name).read_text(encoding="utf-8")
