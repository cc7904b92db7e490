"""Normalises a pattern: resolves its word lists and macro variables, and simplifies it. The level is checked later.

A named pattern is normalised once and then shared, so one that doubles at each step costs nothing until it is refused.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from pathlib import Path

from relboot.compiler import forests, forms
from relboot.compiler import normal as n
from relboot.compiler.forests import Forest, ShapeError, Value
from relboot.compiler.front import leaves
from relboot.compiler.front.impossible import why_impossible
from relboot.compiler.front.loading import Loader, Location, RuleFile, report_unreadable
from relboot.compiler.front.scope import Place, Resolved, Scope, Usage, Use
from relboot.compiler.normal import MAX_DEPTH, MAX_REPEAT, MAX_SIZE
from relboot.compiler.walk import capture_names, has_lazy_repeat, least_width
from relboot.diagnostics import Log, Note, Span
from relboot.english.spelling import entity_type, term, terms_of_lines
from relboot.support.errors import RelbootError
from relboot.syntax import ast

_STAND_IN = n.Unit(n.ANY_UNIT)


class _OverLimit(Exception):
    """Gives up a whole pattern, where a `ShapeError` gives up one part."""

    def __init__(self, code: str, message: str, mend: str, span: Span) -> None:
        self.code, self.message, self.mend, self.span = code, message, mend, span


class Normaliser:
    """Holds what the patterns of one compilation share."""

    def __init__(self, log: Log, loader: Loader) -> None:
        self._log = log
        self._loader = loader
        self._definitions: dict[tuple[RuleFile, str], Resolved] = {}
        self._word_files: dict[Path, n.Pattern] = {}
        self._open: list[tuple[str, Span]] = []
        self.nesting = 0

    def pattern(self, node: ast.Pattern, scope: Scope) -> Resolved:
        walk = _Walk(self, scope)
        try:
            value = walk.value(node)
        except _OverLimit as error:
            scope.error(error.code, error.message, error.span, error.mend)
            return _failure()
        return Resolved(value, walk.usage)

    def definition(self, file: RuleFile, name: str, use: Span) -> Resolved:
        if (file, name) not in self._definitions:
            statement = file.names[name]
            resolved = self._named(name, statement.name_span, statement.pattern, Scope(self._log, file), use)
            self._definitions.setdefault((file, name), resolved)
        return self._definitions[file, name]

    def word_list(self, node: ast.Named, scope: Scope) -> Resolved:
        name = f"${node.name}"
        definers = scope.definers(name, node.span)
        meanings = [self.definition(file, name, node.span) for file in definers]
        if any(other.value != meanings[0].value for other in meanings[1:]):
            scope.report_ambiguous(name, node.span, definers)
            return _failure()
        return meanings[0] if meanings else _failure()

    def variable(self, node: ast.Variable, scope: Scope) -> Resolved:
        binding = scope.binding(node.name, node.span)
        if binding is None or scope.expansion is None:
            return _failure()
        value, known = binding.assignment.value, scope.expansion.resolved
        if isinstance(value, ast.Target | ast.Number | ast.CaptureValue):
            mend = f'a word takes quotes: `"{value.span.text}"`'
            note = Note("it is set here", value.span)
            scope.error("wrong-value", f"`@{node.name}` must be a pattern", node.span, mend, [note])
            return _failure()
        if node.name not in known:
            inner = replace(scope, file=binding.file)
            known[node.name] = self._named(f"@{node.name}", binding.assignment.span, value, inner, node.span)
        return known[node.name]

    def word_file(self, node: ast.WordFile, scope: Scope) -> n.Pattern | None:
        location = Location.of(node.path, node.span.source)
        if location.path not in self._word_files:
            try:
                terms = terms_of_lines(self._loader.read_text(location))
            except RelbootError as error:
                report_unreadable(self._log, location, error, node.span)
                return None
            self._word_files[location.path] = forms.words(terms)
            if self._word_files[location.path] == forms.NEVER:
                scope.warn("never-matches", f"`{location.name}` has no entries", node.span)
        return self._word_files[location.path]

    def _named(self, name: str, place: Span, node: ast.Pattern, scope: Scope, use: Span) -> Resolved:
        if (name, place) in self._open:
            cycle = self._open[self._open.index((name, place)) :]
            chain = " -> ".join(f"`{each}`" for each, _ in [*cycle, cycle[0]])
            mend = "a pattern cannot hold itself; repeat with `*` or `+`"
            scope.error("cycle", f"`{name}` names itself: {chain}", use, mend, [Note("it is defined here", place)])
            return _failure()
        self._open.append((name, place))
        resolved = self.pattern(node, scope)
        self._open.pop()
        return resolved


def _failure() -> Resolved:
    return Resolved(_STAND_IN, Usage(failed=True))


class _Walk:
    """One pass over one pattern."""

    def __init__(self, shared: Normaliser, scope: Scope) -> None:
        self._shared = shared
        self._scope = scope
        self._depth = 0
        self.usage = Usage()

    def value(self, node: ast.Pattern) -> Value:
        size, depth = self.usage.size, self.usage.depth
        self._depth += 1
        self._shared.nesting += 1
        try:
            self._reach_depth(self._depth, node.span)
            value = self._convert(node)
        except ShapeError as error:
            value = self._fail(error, node.span)
        finally:
            self._depth -= 1
            self._shared.nesting -= 1
        if isinstance(value, Forest):
            self.usage.size = size + sum(1 for _ in islice(forests.all_nodes(value.roots), MAX_SIZE + 1))
        elif forms.is_words(value):
            self.usage.size, self.usage.depth = size + 1, max(depth, self._depth + 1)
        self._grow_to(max(self.usage.size, size + 1), node.span)
        return value

    def _convert(self, node: ast.Pattern) -> Value:
        match node:
            case ast.Literal():
                return forms.words([leaves.literal(node)])
            case ast.Capture(item, name):
                self._use(("capture", name), node.span)
                return forests.capture(name, self.value(item))
            case ast.Sequence(items):
                leaves.check_detached_brackets(items, self._scope)
                return self.value(items[0]) if len(items) == 1 else forms.series([self._linear(each) for each in items])
            case ast.Alternation():
                return self._alternation(node)
            case ast.Repeat():
                return self._repeat(node)
            case ast.Named():
                return self._include(self._shared.word_list(node, self._scope), node.span)
            case ast.Variable():
                return self._include(self._shared.variable(node, self._scope), node.span)
            case ast.WordFile():
                listed = self._shared.word_file(node, self._scope)
                return self._include(_failure(), node.span) if listed is None else listed
            case ast.Never():
                return forms.NEVER
            case ast.Empty():
                return forms.EMPTY
            case ast.Anchor(side):
                return n.Anchor(side)
            case ast.Look(side, item, negated):
                context = self._linear(item)
                _refuse_captures(context, f"inside `{side}`")
                return forms.look(n.Look(side, negated, context))
            case ast.Bracket():
                return self._bracket(node)
            case ast.Tree():
                return self._tree(node)
            case ast.Phrase(preposition, target):
                self._use(("tree", ""), node.span)
                return forests.phrase(self._forest(preposition), self._forest(target))
        return n.Unit(self._test(node))

    def _test(
        self, node: ast.Entity | ast.Regex | ast.AttributeTest | ast.Group | ast.Trait | ast.Not | ast.AnyUnit
    ) -> n.Test:
        match node:
            case ast.Entity(label):
                self._use(("entity", entity_type(label)), node.span)
                return n.IsEntity(entity_type(label))
            case ast.Regex():
                return leaves.regex("text", node)
            case ast.AttributeTest():
                return leaves.attribute_test(node, self._scope)
            case ast.Group(kind):
                return self._trait(leaves.group(kind), node.span)
            case ast.Trait(name):
                return self._trait(leaves.trait(name), node.span)
            case ast.Not(test):
                denied = self._forest(test)
                _refuse_captures(denied, "under `!`")
                if any(root.branches for root in denied.roots):
                    raise ShapeError("not-one-unit", "`!` cannot deny a tree", "an absent role is `!Role: node`")
                return forms.none_of([root.test for root in denied.roots])
        return n.ANY_UNIT

    def _trait(self, test: n.Has, span: Span) -> n.Has:
        written = f"#{test.trait}" if test.trait in leaves.GROUPS else test.trait
        self._use(("named", written) if written == "named" else ("group", written), span)
        return test

    def _alternation(self, node: ast.Alternation) -> Value:
        terms: list[str] = []
        values: list[Value] = []
        for branch in leaves.with_inherited_attributes(node.branches):
            if isinstance(branch, ast.Literal) and (spelt := term(branch.text)):
                terms.append(spelt)
            else:
                values.append(self.value(branch))
        values.append(forms.words(terms))
        self.usage.size += bool(terms)
        linear = [value for value in values if not isinstance(value, Forest)]
        return forms.choice(linear) if len(linear) == len(values) else forests.union(map(forests.as_forest, values))

    def _repeat(self, node: ast.Repeat) -> Value:
        size = self.usage.size
        item = self._linear(node.item)
        turns = node.least + 1 if node.most is None else node.most
        if node.least > turns:
            mend = f"write `{{{node.most},{node.least}}}`"
            raise ShapeError("bad-repeat", f"no count is at least {node.least} and at most {node.most}", mend)
        if (node.most or node.least) > MAX_REPEAT:
            raise ShapeError("bad-repeat", f"a repeat's bounds are at most {MAX_REPEAT:,}", "use `*` or `+`")
        self.usage.size = size + (self.usage.size - size) * turns
        if node.most is None and has_lazy_repeat(item) and not least_width(item):
            message = "a turn of this repeat can be empty, so the lazy repeat inside it would never take anything"
            raise ShapeError("bad-repeat", message, "make each turn take a unit, as with `+?` for `*?`")
        return forms.repeat(item, node.least, node.most, node.lazy)

    def _bracket(self, node: ast.Bracket) -> Value:
        group = [ast.Group(node.group, span=node.span)] if node.group else []
        forest = forests.intersection([self._forest(test) for test in [*group, *node.tests]])
        reasons = [why_impossible(root.test) for root in forest.roots]
        if reasons and all(reasons) and not self.usage.failed:
            self._scope.warn("never-matches", f"this test can never hold: {reasons[0]}", node.span)
        return forests.as_pattern(forest)

    def _tree(self, node: ast.Tree) -> Forest:
        self._use(("tree", ""), node.roles[0].span if node.roles else node.span)
        forest = self._forest(node.head)
        for role in node.roles:
            path = tuple(leaves.step(step, self._scope) for step in role.path)
            dependent = self._forest(role.node)
            try:
                if role.mode == "absent":
                    _refuse_captures(dependent, "under an absent role")
                forest = forests.with_role(forest, path, role.mode, dependent)
            except ShapeError as error:
                self._fail(error, role.span)
        return forest

    def _forest(self, node: ast.Pattern) -> Forest:
        try:
            return forests.as_forest(self.value(node))
        except ShapeError as error:
            return forests.as_forest(self._fail(error, node.span))

    def _linear(self, node: ast.Pattern) -> n.Pattern:
        value = self.value(node)
        if isinstance(value, Forest):
            mend = "join the nodes of a tree by roles; an optional role is `Role?: node`"
            message = "a tree cannot be repeated, or be part of a sequence"
            return self._fail(ShapeError("misplaced-tree", message, mend), node.span)
        return value

    def _include(self, resolved: Resolved, span: Span) -> Value:
        for use, place in resolved.usage.uses.items():
            self.usage.uses.setdefault(use, Place(span, place.written or place.span))
        self.usage.failed |= resolved.usage.failed
        self.usage.size += resolved.usage.size
        self._reach_depth(self._depth - 1 + resolved.usage.depth, span)
        return resolved.value

    def _use(self, use: Use, span: Span) -> None:
        self.usage.uses.setdefault(use, Place(span))

    def _fail(self, error: ShapeError, span: Span) -> n.Pattern:
        self._scope.error(error.code, error.message, span, error.mend)
        self.usage.failed = True
        return _STAND_IN

    def _grow_to(self, size: int, span: Span) -> None:
        self.usage.size = size
        if size > MAX_SIZE:
            message = f"this pattern grows past {MAX_SIZE:,} tests once its names and repeats are written out"
            raise _OverLimit("too-large", message, "use `*` or `+` in place of large counts, or split the rule", span)

    def _reach_depth(self, depth: int, span: Span) -> None:
        self.usage.depth = max(self.usage.depth, depth)
        if max(depth, self._shared.nesting) > MAX_DEPTH:
            message = f"this pattern is nested more than {MAX_DEPTH} deep, with the patterns that it names"
            raise _OverLimit("too-deep", message, "flatten it", span)


def _refuse_captures(value: Value, where: str) -> None:
    if names := capture_names(n.Trees(value.roots) if isinstance(value, Forest) else value):
        message = f"nothing {where} is part of the match, so `{min(names)}` cannot be captured there"
        raise ShapeError("misplaced-capture", message, "remove the capture")
