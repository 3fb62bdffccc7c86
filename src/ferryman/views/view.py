"""`view`: a picture of a problem, as an interactive page or a Graphviz drawing."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ferryman.api.tracing import trace
from ferryman.errors import ProblemError
from ferryman.problem import Problem
from ferryman.views import graphviz, markup
from ferryman.views.atlas import Atlas
from ferryman.views.dot import graph_dot, tree_dot
from ferryman.views.recording import record
from ferryman.views.scene import Scene
from ferryman.views.text import counted
from ferryman.views.webpage import STRATEGIES, WebPage

DEFAULT_NODES, MAX_NODES = 200, 2000
DEFAULT_LIMITS = {"max_states": 5_000_000, "max_time": 10}  # so that any space gets a picture
SEARCH_OPTIONS = {*DEFAULT_LIMITS, "max_depth", "max_memory", "engine", "threads", "progress"}

type PathName = str | os.PathLike[str]


def view(
    problem: Problem,
    path: PathName | None = None,
    *,
    strategy: str = "bfs",
    tree: bool = False,
    title: str | None = None,
    skip_closed: bool = False,
    reverse_moves: bool = False,
    max_nodes: int | None = None,
    **options: Any,
) -> View:
    """Draw a problem, and write the picture to `path` (.html, .svg or .dot) if one is given.

    The page opens on `strategy`. With `tree`, a drawing shows that strategy's search tree in place
    of the state graph. A space of more than `max_nodes` states is drawn in part, and the result's
    `notes` say what was left out. Other options are those of any search.
    """
    if not isinstance(problem, Problem):
        raise ProblemError(f"`view` takes a Problem, not {type(problem).__name__}.")
    if strategy not in STRATEGIES:
        raise ProblemError(f"`view` cannot show {strategy!r}. Choose {', '.join(STRATEGIES)}.")
    if max_nodes is not None and not (type(max_nodes) is int and 1 <= max_nodes <= MAX_NODES):
        raise ProblemError(f"`max_nodes` must be from 1 to {MAX_NODES:,}, not {max_nodes!r}.")
    for name in options.keys() - SEARCH_OPTIONS:
        raise TypeError(f"view() got an unexpected keyword argument {name!r}")
    picture = View(
        problem,
        title=markup.line(title or "State space"),
        strategy=strategy,
        tree=tree,
        skip_closed=skip_closed,
        reverse_moves=reverse_moves,
        max_nodes=max_nodes or DEFAULT_NODES,
        options=DEFAULT_LIMITS | {name: v for name, v in options.items() if v is not None},
    )
    if path is not None:
        picture.save(path)
    return picture


@dataclass(repr=False, eq=False)
class View:
    """A picture that searches when it is first drawn. `notes` say what the last drawing omits."""

    problem: Problem
    _: KW_ONLY
    title: str
    strategy: str
    tree: bool
    skip_closed: bool
    reverse_moves: bool
    max_nodes: int
    options: dict[str, Any]
    notes: tuple[str, ...] = field(default=(), init=False)

    @cached_property
    def _scene(self) -> Scene:
        return Scene(self.problem, self.max_nodes, self.options)

    @cached_property
    def _page(self) -> WebPage:
        return WebPage(self._scene, self.title, self.strategy, self.skip_closed, self.reverse_moves)

    def html(self) -> str:
        """One self-contained page, with the graph, the search tree, a player and a game."""
        self.notes = tuple(self._page.notes)
        return self._page.html()

    def dot(self) -> str:
        """The state graph, or the search tree, in Graphviz's language."""
        if not self.tree:
            self.notes = tuple(self._scene.notes)
            return graph_dot(self._scene, self.title)
        atlas = Atlas(self.problem)
        order = {"skip_closed": self.skip_closed, "reverse_moves": self.reverse_moves}
        recording = record(atlas, trace(self.problem, self.strategy, **order), self.max_nodes)
        if recording.outcome == "cut":
            steps = counted(len(recording.visits), "step")
            self.notes = (f"The tree shows the first {steps} of a longer search.",)
        title = f"{self.title}: {STRATEGIES[self.strategy][0]} search tree"
        return tree_dot(atlas, recording, title, self.notes)

    def svg(self) -> str:
        """That drawing, laid out by Graphviz."""
        graphviz.check_installed()
        return graphviz.to_svg(self.dot())

    def save(self, path: PathName) -> None:
        """Write the form that the suffix names. An existing file is replaced only on success."""
        forms = {".html": self.html, ".htm": self.html, ".svg": self.svg, ".dot": self.dot}
        draw: Callable[[], str] | None = forms.get(Path(path).suffix.lower())
        if draw is None:
            raise ProblemError(f"Cannot tell what to write to {path}. Use .html, .svg or .dot.")
        _write(path, draw)

    def _repr_html_(self) -> str:
        if self.tree:
            picture = self.svg()
            return f'<div style="overflow:auto">{picture[picture.index("<svg") :]}</div>'
        return (
            f'<iframe title="{escape(self.title)}" sandbox="allow-scripts" '
            f'style="width:100%;height:720px;border:0" srcdoc="{escape(self.html())}"></iframe>'
        )

    def __repr__(self) -> str:
        return f"<View of {self.problem!r}>"


def _write(path: PathName, draw: Callable[[], str]) -> None:
    """Find out that the path can be written, then draw, then swap the finished file in."""
    target = Path(path).expanduser().resolve()
    with _reporting(path):
        if target.exists():
            if not target.is_file():
                raise ProblemError(f"Cannot write {path}: it is not a file. Choose another name.")
            target.open("ab").close()
        scratch = TemporaryDirectory(dir=target.parent, prefix=".ferryman-")
    with scratch:
        draft = Path(scratch.name, target.name)
        with _reporting(path):
            draft.touch()
        text = draw()  # an OSError in here is the user's own, and is left as it is
        with _reporting(path):
            draft.write_text(text, encoding="utf-8", newline="\n")
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)


@contextmanager
def _reporting(path: PathName) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ProblemError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None
