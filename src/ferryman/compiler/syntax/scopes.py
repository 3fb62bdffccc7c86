"""Which names a function binds, and where each is still needed.

Forgetting dead variables keeps them out of merges. A name forgotten too soon is only refused.
"""

import ast
from collections.abc import Sequence

type Names = frozenset[str]

NO_NAMES: Names = frozenset()
COMPREHENSIONS = ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp
EAGER_CALLS = {
    *("sum", "min", "max", "any", "all", "tuple", "list", "set", "frozenset", "sorted", "next"),
    *("dict", "join", "sort", "extend", "update", "Counter", "prod", "reduce"),
}


class Usage:
    """The names that some syntax reads and binds, in the scope where it stands."""

    def __init__(self, *nodes: ast.AST | None) -> None:
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        self.walruses: set[str] = set()
        self.captures: set[str] = set()  # read later, by a closure or a generator
        self.outer: set[str] = set()
        self.globals: set[str] = set()
        self.counters: set[str] = set()
        self.yields = self.uses_super = False
        for node in nodes:
            if node is not None:
                self.scan(node)

    def scan(self, node: ast.AST, eager: bool = False) -> None:
        match node:
            case ast.Name(id=name, ctx=context):
                (self.binds if type(context) is ast.Store else self.reads).add(name)
                return
            case ast.Constant():
                return
            case ast.Call(func=callee):
                self.uses_super |= getattr(callee, "id", "") == "super"
                eager = getattr(callee, "id", getattr(callee, "attr", "")) in EAGER_CALLS
                for part in (callee, *node.args, *[keyword.value for keyword in node.keywords]):
                    self.scan(part, eager)
                return
            case ast.Lambda() | ast.FunctionDef():
                return self.scan_function(node, eager)
            case ast.ListComp() | ast.SetComp() | ast.DictComp() | ast.GeneratorExp():
                return self.scan_comprehension(node, eager or type(node) is not ast.GeneratorExp)
            case ast.AnnAssign():
                for part in (node.target, node.value) if node.value else ():
                    self.scan(part)
                return
            case ast.AugAssign(target=ast.Name(id=name), op=operation):
                self.reads.add(name)
                if type(operation) in (ast.Add, ast.Sub, ast.Mult):
                    self.counters.add(name)
            case ast.NamedExpr(target=target):
                if target.id not in Usage(node.value).reads:
                    self.walruses.add(target.id)
            case ast.MatchAs(name=str(name)) | ast.MatchStar(name=str(name)):
                self.binds.add(name)
            case ast.ExceptHandler(name=str(name)):
                self.binds.add(name)
            case ast.alias():
                self.binds.add(node.asname or node.name.partition(".")[0])
            case ast.Nonlocal(names=names):
                self.outer.update(names)
            case ast.Global(names=names):
                self.globals.update(names)
            case ast.Yield() | ast.YieldFrom():
                self.yields = True
        eager = type(node) in (ast.For, ast.comprehension, ast.YieldFrom)
        for field in node._fields:
            children = getattr(node, field)
            for child in children if type(children) is list else (children,):
                if getattr(child, "_fields", None):
                    self.scan(child, eager)

    def scan_function(self, node: ast.Lambda | ast.FunctionDef, eager: bool) -> None:
        inner = Usage(*(node.body if isinstance(node.body, list) else [node.body]))
        free = inner.reads - inner.binds - set(parameters(node.args)) | inner.outer
        self.reads |= free
        if not eager:
            self.captures |= free
        if isinstance(node, ast.FunctionDef):
            self.binds.add(node.name)
        for default in (*node.args.defaults, *node.args.kw_defaults):
            if default:
                self.scan(default)

    def scan_comprehension(self, node: ast.expr, eager: bool) -> None:
        clauses: list[ast.comprehension] = node.generators  # type: ignore[attr-defined]
        inner, own = Usage(*ast.iter_child_nodes(node)), comprehension_names(clauses)
        self.scan(clauses[0].iter, eager)
        self.reads |= inner.reads - own
        self.captures |= (inner.captures if eager else inner.reads) - own
        self.binds |= inner.binds - own
        self.walruses |= inner.walruses


def comprehension_names(clauses: Sequence[ast.comprehension]) -> set[str]:
    return Usage(*[clause.target for clause in clauses]).binds


def parameters(arguments: ast.arguments) -> list[str]:
    starred = [argument for argument in (arguments.vararg, arguments.kwarg) if argument]
    named = [*arguments.posonlyargs, *arguments.args, *arguments.kwonlyargs]
    return [argument.arg for argument in (*named, *starred)]


class Liveness:
    """The names that may yet be read: before and after each statement, and at each loop's head."""

    def __init__(self, body: Sequence[ast.stmt]) -> None:
        self.before: dict[ast.stmt, Names] = {}
        self.after: dict[ast.stmt, Names] = {}
        self.head: dict[ast.stmt, Names] = {}
        self.pinned: list[Names] = []  # what the handlers of the enclosing `try`s read
        self.usages: dict[ast.AST, Usage] = {}
        self.block(body, NO_NAMES, (NO_NAMES, NO_NAMES))

    def through(self, node: ast.AST, live: Names) -> Names:
        if node not in self.usages:
            self.usages[node] = Usage(node)
        usage = self.usages[node]
        return live - usage.binds | usage.reads - usage.walruses

    def block(self, body: Sequence[ast.stmt], live: Names, jumps: tuple[Names, Names]) -> Names:
        for statement in reversed(body):
            live = self.after[statement] = live.union(*self.pinned)
            live = self.before[statement] = self.statement(statement, live, jumps)
        return live

    def statement(self, node: ast.stmt, live: Names, jumps: tuple[Names, Names]) -> Names:
        match node:
            case ast.If():
                arms = self.block(node.body, live, jumps) | self.block(node.orelse, live, jumps)
                return self.through(node.test, arms)
            case ast.For() | ast.While():
                return self.loop(node, live, jumps)
            case ast.Match():
                needed = live
                for case in node.cases:
                    inside = self.block(case.body, live, jumps)
                    inside = self.through(case.guard, inside) if case.guard else inside
                    needed |= self.through(case.pattern, inside)
                return self.through(node.subject, needed)
            case ast.Try():
                caught = NO_NAMES.union(*[self.block(h.body, live, jumps) for h in node.handlers])
                self.pinned.append(caught)
                needed = self.block([*node.body, *node.orelse], live, jumps)
                self.pinned.pop()
                return needed | caught
            case ast.Break():
                return jumps[0]
            case ast.Continue():
                return jumps[1]
            case ast.Return() | ast.Raise():
                return self.through(node, NO_NAMES)
        return self.through(node, live)

    def loop(self, node: ast.For | ast.While, live: Names, jumps: tuple[Names, Names]) -> Names:
        leaving = self.block(node.orelse, live, jumps)
        head = self.head.get(node, NO_NAMES)
        while True:
            inside = self.block(node.body, head, (live, head))
            if isinstance(node, ast.For):
                inside = self.through(node.target, inside) | leaving
                needed = head | inside | self.through(node.iter, NO_NAMES)
            else:
                endless = isinstance(node.test, ast.Constant) and node.test.value
                needed = head | self.through(node.test, inside if endless else inside | leaving)
            if needed == head:
                self.head[node] = head
                return head
            head = needed
