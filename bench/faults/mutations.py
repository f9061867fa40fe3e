"""Lists the one-line mistakes, and the harmless edits, that can be made in a module."""

from __future__ import annotations

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Union

Function = Union[ast.FunctionDef, ast.AsyncFunctionDef]
OPPOSITES: dict[type[ast.AST], type[ast.AST]] = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Add,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Is: ast.IsNot,
    ast.IsNot: ast.Is,
    ast.In: ast.NotIn,
    ast.NotIn: ast.In,
}


@dataclass(frozen=True)
class Edit:
    file: str
    line: int
    function: str
    span: tuple[int, int]
    kind: str
    before: str
    after: str


def functions(node: ast.AST, prefix: str = "") -> Iterator[tuple[str, Function]]:
    for child in ast.iter_child_nodes(node):
        if isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef)):
            yield prefix + child.name, child
        named = isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        yield from functions(child, f"{prefix}{getattr(child, 'name', '')}." if named else prefix)


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """Everything below a node, except nested definitions and f-strings, whose columns are unreliable."""
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.JoinedStr)):
            yield child
            yield from own_nodes(child)


def is_docstring(node: ast.AST) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def mistakes(node: ast.AST, names: list[str], attributes: list[str]) -> Iterator[tuple[str, str]]:
    """Each kind of mistake that fits this node, with the text to put in its place."""
    if isinstance(node, ast.Return) and node.value and not isinstance(node.value, ast.Constant):
        yield "missing_return", ast.unparse(node.value)
    elif isinstance(node, (ast.Assign, ast.AugAssign, ast.Expr)) and not is_docstring(node):
        yield "dropped_statement", "pass"
    elif isinstance(node, ast.Constant) and type(node.value) is int:
        yield "off_by_one", str(node.value + 1)
    elif isinstance(node, ast.Call) and len(node.args) > 1:
        args = [*node.args[:-2], node.args[-1], node.args[-2]]
        yield "swapped_arguments", ast.unparse(ast.Call(node.func, args, node.keywords))
    elif isinstance(node, (ast.BinOp, ast.BoolOp, ast.Compare)):
        field = "ops" if isinstance(node, ast.Compare) else "op"
        operator = node.ops[0] if isinstance(node, ast.Compare) else node.op
        if type(operator) in OPPOSITES:
            changed, opposite = copy.copy(node), OPPOSITES[type(operator)]()
            setattr(changed, field, [opposite, *node.ops[1:]] if isinstance(node, ast.Compare) else opposite)
            yield "wrong_operator", ast.unparse(changed)
    elif isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str):
        yield "wrong_key", f"{ast.unparse(node.value)}[{node.slice.value + 's'!r}]"
    elif isinstance(node, ast.Attribute) and node.attr in attributes:
        yield "wrong_attribute", f"{ast.unparse(node.value)}.{attributes[attributes.index(node.attr) - 1]}"
    elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in names:
        yield "wrong_variable", names[names.index(node.id) - 1]


def faults(file: str, source: str) -> Iterator[Edit]:
    tree, lines = ast.parse(source), source.split("\n")
    attributes = sorted({node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)})
    for name, function in functions(tree):
        nodes = [node for node in own_nodes(function) if getattr(node, "lineno", 0) >= function.body[0].lineno]
        names = sorted({node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)})
        span = (function.lineno, function.end_lineno or function.lineno)
        for node in nodes:
            if not isinstance(node, (ast.stmt, ast.expr)) or node.lineno != node.end_lineno:
                continue
            before = lines[node.lineno - 1]
            for kind, text in mistakes(node, names, attributes):
                after = before[: node.col_offset] + text + before[node.end_col_offset :]
                if after != before and before.isascii():
                    yield Edit(file, node.lineno, name, span, kind, before, after)


def harmless(file: str, source: str) -> Iterator[Edit]:
    """Edits that change no behaviour: most of them change the bytecode, and some move the lines below."""
    lines = source.split("\n")
    for name, function in functions(ast.parse(source)):
        span = (function.lineno, function.end_lineno or function.lineno)
        for node in own_nodes(function):
            if not isinstance(node, (ast.Return, ast.Assign)) or node.lineno != node.end_lineno or not node.value:
                continue
            before = lines[node.lineno - 1]
            indent = before[: node.col_offset]
            if indent.strip() or not before.isascii() or node.end_col_offset != len(before):
                continue
            head, value = before[: node.value.col_offset], ast.unparse(node.value)
            afters = {"comment": f"{indent}# Checked.\n{before}", "unused_name": f"{indent}_unused = 0\n{before}"}
            if head.endswith(" "):
                afters["extracted_variable"] = f"{indent}_extracted = {value}\n{head}_extracted"
            for kind, after in afters.items():
                yield Edit(file, node.lineno, name, span, kind, before, after)
