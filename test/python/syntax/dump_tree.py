"""Prints CPython's verdict on source files, in the shape of src/languages/python/syntax/tree.ts.

Reads a JSON list of base64 files from stdin. Writes one JSON line for each: {"tree": ...} or {"error": ...}.
"""

import ast
import base64
import decimal
import importlib.util
import json
import sys
import warnings

OPERATORS = {
    "Add": "+", "Sub": "-", "Mult": "*", "Div": "/", "FloorDiv": "//", "Mod": "%", "MatMult": "@", "Pow": "**",
    "BitOr": "|", "BitXor": "^", "BitAnd": "&", "LShift": "<<", "RShift": ">>", "And": "and", "Or": "or",
    "UAdd": "+", "USub": "-", "Invert": "~", "Not": "not", "Eq": "==", "NotEq": "!=", "Lt": "<", "LtE": "<=",
    "Gt": ">", "GtE": ">=", "Is": "is", "IsNot": "is not", "In": "in", "NotIn": "not in",
}  # fmt: skip


def symbol(operator):
    return OPERATORS[type(operator).__name__]


def spell_float(value):
    if value == float("inf"):
        return "Infinity"
    digits = decimal.Decimal(repr(value)).normalize()
    if value != 0 and not 1e-6 <= value < 1e21:
        return format(digits, "e")
    text = format(digits, "f")
    return text if "." in text else text + ".0"


def made(kind, node, **fields):
    return {"kind": kind, "line": node.lineno, **fields}


def operation(node, operator, *operands):
    return made("operation", node, operator=operator, operands=[each for each in operands if each])


def chain(node, operator, first, *rest):
    joins = operator != "**" and first.get("operator") == operator and len(first["operands"]) > 1
    return operation(node, operator, *(first["operands"] if joins else [first]), *rest)


def text(node, value):
    return made("text", node, value=value, bytes=False)


def name(node, identifier):
    return made("name", node, id=identifier)


def capture(node, identifier, pattern=None):
    return operation(node, "match-capture", text(node, identifier), pattern) if identifier else operation(node, "match-any")


def aliases(node):
    return [{"name": alias.name, "as": alias.asname} for alias in node.names]


class Dumper:
    def __init__(self, source):
        self.lines = source.split("\n")

    def starts_with(self, node, prefix):
        return self.lines[node.lineno - 1].encode()[node.col_offset :].startswith(prefix)

    def one(self, node):
        return node and getattr(self, type(node).__name__)(node)

    def all(self, nodes):
        return [self.one(node) for node in nodes]

    def given(self, *nodes):
        return self.all(node for node in nodes if node)

    def Name(self, node):
        return name(node, node.id)

    def Attribute(self, node):
        return made("attribute", node, object=self.one(node.value), name=node.attr)

    def keyword(self, node):
        return {"name": node.arg, "value": self.one(node.value)}

    def Call(self, node):
        return made("call", node, callee=self.one(node.func), args=self.all(node.args), keywords=self.all(node.keywords))

    def Subscript(self, node):
        return made("subscript", node, object=self.one(node.value), index=self.one(node.slice))

    def Slice(self, node):
        absent = made("constant", node, value="None")
        return operation(node, "slice", *(self.one(part) or absent for part in (node.lower, node.upper, node.step)))

    def Constant(self, node):
        value = node.value
        if isinstance(value, str):
            return text(node, value)
        if isinstance(value, bytes):
            return made("text", node, value=value.decode("latin-1"), bytes=True)
        if isinstance(value, complex):
            return made("constant", node, value=spell_float(value.imag) + "j")
        if isinstance(value, float):
            return made("constant", node, value=spell_float(value))
        return made("constant", node, value="..." if value is ... else repr(value))

    MatchSingleton = Constant

    def parts(self, node):
        parts = []
        for part in node.values if node else []:
            if not isinstance(part, ast.Constant):
                conversion = chr(part.conversion) if part.conversion > 0 else ""
                parts.append({"value": self.one(part.value), "conversion": conversion, "format": self.parts(part.format_spec)})
            elif parts and isinstance(parts[-1], str):
                parts[-1] += part.value
            elif part.value:
                parts.append(part.value)
        return parts

    def JoinedStr(self, node):
        parts = self.parts(node)
        if all(isinstance(part, str) for part in parts):
            return text(node, "".join(parts))
        return made("template", node, prefix="f", parts=parts)

    def TemplateStr(self, node):
        return made("template", node, prefix="t", parts=self.parts(node))

    def List(self, node):
        return made(type(node).__name__.lower(), node, items=self.all(node.elts))

    Tuple = Set = List

    def entries(self, keys, values):
        return [{"key": self.one(key), "value": self.one(value)} for key, value in zip(keys, values)]

    def Dict(self, node):
        return made("dictionary", node, entries=self.entries(node.keys, node.values))

    def comprehension(self, node):
        loop = {"target": self.one(node.target), "source": self.one(node.iter), "conditions": self.all(node.ifs)}
        return {**loop, "async": bool(node.is_async)}

    def ListComp(self, node):
        form = {"L": "list", "S": "set", "D": "dictionary", "G": "generator"}[type(node).__name__[0]]
        results = [node.key, node.value] if form == "dictionary" else [node.elt]
        return made("comprehension", node, form=form, results=self.all(results), loops=self.all(node.generators))

    SetComp = DictComp = GeneratorExp = ListComp

    def arguments(self, node):
        positional = [(arg, "positional-only") for arg in node.posonlyargs] + [(arg, "plain") for arg in node.args]
        defaults = [None] * (len(positional) - len(node.defaults)) + node.defaults
        rows = [(*row, default) for row, default in zip(positional, defaults)] + [(node.vararg, "star", None)]
        rows += [(arg, "keyword-only", default) for arg, default in zip(node.kwonlyargs, node.kw_defaults)]
        return [
            {"name": arg.arg, "form": form, "annotation": self.one(arg.annotation), "initial": self.one(default)}
            for arg, form, default in rows + [(node.kwarg, "double-star", None)]
            if arg
        ]

    def Lambda(self, node):
        return made("lambda", node, parameters=self.one(node.args), body=self.one(node.body))

    def NamedExpr(self, node):
        return made("walrus", node, name=node.target.id, value=self.one(node.value))

    def BinOp(self, node):
        return chain(node, symbol(node.op), self.one(node.left), self.one(node.right))

    def BoolOp(self, node):
        return chain(node, symbol(node.op), *self.all(node.values))

    def UnaryOp(self, node):
        return operation(node, symbol(node.op), self.one(node.operand))

    def Compare(self, node):
        return operation(node, ",".join(map(symbol, node.ops)), *self.all([node.left, *node.comparators]))

    def IfExp(self, node):
        return operation(node, "if", *self.all([node.body, node.test, node.orelse]))

    def Starred(self, node):
        operator = {"Starred": "star", "Await": "await", "Yield": "yield", "YieldFrom": "yield from"}[type(node).__name__]
        return operation(node, operator, self.one(node.value))

    Await = Yield = YieldFrom = Starred

    def MatchValue(self, node):
        return self.one(node.value)

    def MatchSequence(self, node):
        # The open sequence `[a], b` starts with a bracket too, but that one is its first item's.
        starts = {(each.lineno, each.col_offset) for each in node.patterns}
        is_list = self.starts_with(node, b"[") and (node.lineno, node.col_offset) not in starts
        return made("list" if is_list else "tuple", node, items=self.all(node.patterns))

    def MatchMapping(self, node):
        rest = [{"key": None, "value": capture(node, node.rest)}] if node.rest else []
        return made("dictionary", node, entries=self.entries(node.keys, node.patterns) + rest)

    def MatchClass(self, node):
        pairs = zip(node.kwd_attrs, node.kwd_patterns)
        keywords = [operation(each, "match-keyword", text(each, attribute), self.one(each)) for attribute, each in pairs]
        return operation(node, "match-class", *self.all([node.cls, *node.patterns]), *keywords)

    def MatchStar(self, node):
        return operation(node, "star", capture(node, node.name))

    def MatchAs(self, node):
        return capture(node, node.name, self.one(node.pattern))

    def MatchOr(self, node):
        return chain(node, "|", *self.all(node.patterns))

    def Module(self, node):
        documented = ast.get_docstring(node, clean=False) is not None
        return {"docstring": self.one(node.body[0].value) if documented else None, "body": self.all(node.body[documented:])}

    def TypeVar(self, node):
        stars = {"TypeVar": "", "TypeVarTuple": "*", "ParamSpec": "**"}[type(node).__name__]
        bound, default = self.all(getattr(node, field, None) for field in ("bound", "default_value"))
        values = [bound or made("constant", node, value="None"), default] if default else [bound] if bound else []
        return {"name": stars + node.name, "values": values}

    TypeVarTuple = ParamSpec = TypeVar

    def type_parameters(self, node):
        return self.all(getattr(node, "type_params", []))

    def definition(self, kind, node, **fields):
        fields.update(self.Module(node), decorators=self.all(node.decorator_list))
        return made(kind, node, name=node.name, endLine=node.end_lineno, typeParameters=self.type_parameters(node), **fields)

    def FunctionDef(self, node):
        function = self.definition("function", node, parameters=self.one(node.args), returns=self.one(node.returns))
        return {**function, "async": isinstance(node, ast.AsyncFunctionDef)}

    AsyncFunctionDef = FunctionDef

    def ClassDef(self, node):
        return self.definition("class", node, bases=self.all(node.bases), keywords=self.all(node.keywords))

    def assign(self, node, operator, targets):
        fields = {"annotation": self.one(getattr(node, "annotation", None)), "typeParameters": self.type_parameters(node)}
        return made("assign", node, operator=operator, targets=self.all(targets), value=self.one(node.value), **fields)

    def Assign(self, node):
        return self.assign(node, "=", node.targets)

    def AugAssign(self, node):
        return self.assign(node, symbol(node.op) + "=", [node.target])

    def AnnAssign(self, node):
        return self.assign(node, "=", [node.target])

    def TypeAlias(self, node):
        return self.assign(node, "type", [node.name])

    def Import(self, node):
        return made("import", node, names=aliases(node))

    def ImportFrom(self, node):
        return made("from", node, level=node.level, module=node.module or "", names=aliases(node))

    def Global(self, node):
        return made(type(node).__name__.lower(), node, names=node.names)

    Nonlocal = Global

    def Expr(self, node):
        kind = {"Expr": "expression", "Delete": "del"}.get(type(node).__name__, type(node).__name__.lower())
        return made(kind, node, values=self.all(ast.iter_child_nodes(node)))

    Return = Raise = Assert = Delete = Pass = Break = Continue = Expr

    def clause(self, keyword, body, values=(), targets=()):
        return {"keyword": keyword, "values": self.given(*values), "targets": list(targets), "body": self.all(body)}

    def compound(self, node, *clauses, **endings):
        """`endings` are the blocks of `else` and `finally`, by the names that `ast` has for them."""
        keywords = {"orelse": "else", "finalbody": "finally"}
        last = [self.clause(keywords[field], body) for field, body in endings.items() if body]
        return made("compound", node, clauses=[*clauses, *last])

    def If(self, node):
        clauses, rest = [self.clause("if", node.body, [node.test])], node.orelse
        while rest and isinstance(rest[0], ast.If) and self.starts_with(rest[0], b"elif"):
            clauses.append(self.clause("elif", rest[0].body, [rest[0].test]))
            rest = rest[0].orelse
        return self.compound(node, *clauses, orelse=rest)

    def While(self, node):
        return self.compound(node, self.clause("while", node.body, [node.test]), orelse=node.orelse)

    def For(self, node):
        keyword = "for" if isinstance(node, ast.For) else "async for"
        return self.compound(node, self.clause(keyword, node.body, [node.iter], [self.one(node.target)]), orelse=node.orelse)

    AsyncFor = For

    def With(self, node):
        keyword = "with" if isinstance(node, ast.With) else "async with"
        targets = self.all(item.optional_vars for item in node.items)
        return self.compound(node, self.clause(keyword, node.body, [item.context_expr for item in node.items], targets))

    AsyncWith = With

    def Try(self, node):
        keyword = "except" if isinstance(node, ast.Try) else "except*"
        handlers = [
            self.clause(keyword, each.body, [each.type], [name(each, each.name)] if each.name else [])
            for each in node.handlers
        ]
        return self.compound(node, self.clause("try", node.body), *handlers, orelse=node.orelse, finalbody=node.finalbody)

    TryStar = Try

    def Match(self, node):
        cases = [self.clause("case", case.body, [case.pattern, case.guard]) for case in node.cases]
        return self.compound(node, self.clause("match", [], [node.subject]), *cases)


def verdict(content):
    try:
        compile(content, "<file>", "exec", dont_inherit=True)
        source = importlib.util.decode_source(content)
    except (SyntaxError, ValueError) as error:
        return {"error": str(error)}
    return {"tree": Dumper(source).one(ast.parse(content))}


warnings.simplefilter("ignore")
sys.setrecursionlimit(10000)
for encoded in json.load(sys.stdin):
    print(json.dumps(verdict(base64.b64decode(encoded))))
