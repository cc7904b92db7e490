"""Runs a program's passes over a batch, and gives raw matches: rows of integers, as in `kernels.lattice`."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from relboot.compiler import tables as t
from relboot.compiler.needs import entity_types_used
from relboot.match.kernels.bind import bind
from relboot.match.kernels.entities import place_entities
from relboot.match.kernels.hashing import map_of
from relboot.match.kernels.hits import HIT_WIDTH
from relboot.match.kernels.lattice import (
    CANDIDATE,
    GAVE_UP,
    IN_SENTENCE,
    MATCH_FROM,
    MATCH_TO,
    RULE,
    SPANS,
    WINDOW_TO,
    Bools,
    Lattice,
    PredicateTables,
    Strings,
)
from relboot.match.kernels.lexer import find_terms, index_hits, lexer_of
from relboot.match.kernels.machine import MAX_THREADS, Machine, PikeScratch
from relboot.match.kernels.scan import Alphabet, ScanScratch, automaton_of, scan, scan_for_trees
from relboot.match.kernels.threads import CAPTURES
from relboot.match.kernels.trees import Forest, Parse, TreeScratch, bind_trees
from relboot.match.kernels.trie import Trie, trie_of
from relboot.match.kernels.units import units_of
from relboot.match.room import filled, kept_room
from relboot.match.strings import StringTests
from relboot.match.view import View
from relboot.text.batch import Batch, Ints, Layer, Role


class Matches(NamedTuple):
    """`batch` holds the entities that rules made. `rows` are the matches of the other rules, in no useful order.

    `abandoned` has a row for each sentence and rule that needed too much work.
    """

    batch: Batch
    rows: Ints
    abandoned: Ints


def _room(*shape: int) -> Ints:
    return np.empty(shape, np.int32)


class Matcher:
    """Keeps no state between batches but a cache of regex results, so threads may share one."""

    def __init__(self, program: t.Program) -> None:
        self._rules = program.rule_set.rules
        self._tables = tables = program.tables
        self._stages = [self._with_tries(stage) for stage in tables.entity_stages]
        self._passes = self._with_tries(tables.relation_passes)
        self._strings = StringTests(tables)
        list_sizes = np.diff(tables.word_lists.bounds)
        owners = np.repeat(np.arange(len(list_sizes), dtype=np.int32), list_sizes)
        self._predicates = PredicateTables(tables.tests, map_of(owners, tables.word_lists.items))
        for_unsettled = (tables.tests[:, t.QUESTION] == t.IS_TYPE) & (tables.tests[:, t.SUBJECT] != 0)
        name_types = np.unique(tables.tests[for_unsettled, t.VALUE])
        self._alphabet = Alphabet(1 + len(tables.entity_types), tables.lists_by_term, name_types)
        self._automaton = automaton_of(tables.scan_edges, tables.scan_accepts)
        self._type_symbols = {entity_type: symbol for symbol, entity_type in enumerate(tables.entity_types, 1)}
        self._link_labels = {label: place for place, label in enumerate(tables.parser_labels, len(Role))}
        self._span_columns = 2 * max(tables.slot_types.shape[1], 1)
        self._most_parts = int((tables.rules[:, t.PARTS_TO] - tables.rules[:, t.PARTS_FROM]).max(initial=0))
        self._most_lazy = int((tables.rules[:, t.LAZY_TO] - tables.rules[:, t.LAZY_FROM]).max(initial=0))
        self._thread_columns = CAPTURES + self._span_columns + int(tables.rules[:, t.LAZY_DEPTHS].max(initial=0))
        self._most_nodes = int((tables.trees[:, t.NODES_TO] - tables.trees[:, t.NODES_FROM]).max(initial=0))

    def _with_tries(self, passes: list[t.Pass]) -> list[tuple[t.Pass, Trie]]:
        return [(each, trie_of(self._tables.terms, each.terms)) for each in passes]

    def match(self, batch: Batch, *, entity_rules: bool = True) -> Matches:
        """Rules that need a parse are left out where the batch has none.

        Without `entity_rules`, the batch is taken to hold their entities already.
        """
        abandoned = []
        for stage in self._stages if entity_rules else ():
            rows, given_up = self._run(stage, batch)
            batch = self._with_entities(batch, rows)
            abandoned.append(given_up)
        rows, given_up = self._run(self._passes, batch)
        return Matches(batch, rows, np.concatenate([*abandoned, given_up]))

    def _run(self, passes: list[tuple[t.Pass, Trie]], batch: Batch) -> tuple[Ints, Ints]:
        view = View(batch)
        found = [_room(0, SPANS + self._span_columns)]
        for each, trie in passes:
            if each.level <= t.POST_NE or Layer.PARSE in batch.layers:
                lattice = self._lattice(each.level, trie, view)
                found.append((self._trees if each.level == t.POST_DP else self._sequences)(each, lattice, view))
        rows = np.concatenate(found)
        given_up = rows[:, MATCH_FROM] == GAVE_UP
        return (rows[~given_up], rows[given_up]) if given_up.any() else (rows, found[0])

    def _lattice(self, level: int, trie: Trie, view: View) -> Lattice:
        batch, size = view.batch, len(view.batch.tokens.word)
        units = view.units if level >= t.POST_NE or self._tables.entity_types else _room(0, 0)
        groups = view.groups if level >= t.POST_SP else _room(0, 0)
        lexer = lexer_of(trie, batch.words.spellings)
        find = partial(find_terms, level, batch.bounds, batch.tokens, units, groups, lexer)
        hits, hit_bounds = filled("hits", size, HIT_WIDTH, find), np.zeros(size + 1, np.int32)
        index_hits(hits, hit_bounds)
        types = np.array([self._type_symbols.get(label, 0) for label in batch.labels], np.int32)
        entity, flags = batch.tokens.entity, batch.tokens.flags
        return Lattice(level, batch.bounds, units, groups, entity, flags, types, hit_bounds, hits)

    def _answers(self, lattice: Lattice, batch: Batch, candidates: Ints, rules: Ints) -> Strings:
        asking = candidates[self._tables.rules[rules, t.READS_STRINGS] != 0, IN_SENTENCE]
        return self._strings.answers(batch, None if lattice.level == t.PRE_NE else lattice.units, asking)

    def _sequences(self, each: t.Pass, lattice: Lattice, view: View) -> Ints:
        tables, positions = self._tables, view.longest + 1
        states = len(tables.scan_accepts.bounds)

        def find(found: Ints) -> int:
            places = np.zeros(states + len(tables.rules), np.int32)
            waiting, moves = kept_room("waiting", len(found), 4), kept_room("moves", len(found), 2)
            scratch = ScanScratch(_room(positions), waiting, _room(states + 1, 3), places, moves)
            return scan(lattice, self._alphabet, self._automaton, each.root, scratch, found)

        candidates = filled("candidates", len(lattice.entity), WINDOW_TO + 1, find)
        strings = self._answers(lattice, view.batch, candidates, candidates[:, CANDIDATE])
        scratch = PikeScratch(
            threads=kept_room("threads", MAX_THREADS, self._thread_columns),
            arrivals=np.full(positions, -1, np.int32),
            parked=np.full(len(tables.code), -1, np.int32),
            visited=_room(len(tables.code)),
            holds=np.empty((self._most_parts, positions), np.bool_),
            rest_matches=np.empty((2, positions), np.bool_),
            nearest_ends=_room(2 * self._most_lazy, positions),
        )
        machine = Machine(tables.code, tables.rules, tables.looks, tables.lazy_repeats, tables.slot_types)
        fill = partial(bind, machine, self._predicates, lattice, strings, scratch, candidates)
        return filled("matches", 8 * len(candidates), SPANS + self._span_columns, fill).copy()

    def _trees(self, each: t.Pass, lattice: Lattice, view: View) -> Ints:
        tables, batch, longest = self._tables, view.batch, view.longest
        symbols = len(each.trees_by_symbol.bounds)

        def find(found: Ints) -> int:
            scratch = (
                np.full(symbols + len(tables.trees), -1, np.int32),
                _room(symbols),
                kept_room("moves", len(found), 2),
            )
            index = tables.trees, tables.tree_needs, each.trees_by_symbol
            return scan_for_trees(lattice, self._alphabet, *index, *scratch, found)

        candidates = filled("candidates", len(lattice.entity), WINDOW_TO + 1, find)
        strings = self._answers(lattice, batch, candidates, tables.trees[candidates[:, CANDIDATE], t.TREE_RULE])
        link_labels = np.array([self._link_labels.get(label, -1) for label in batch.labels], np.int32)
        parse = Parse(batch.links, batch.tokens.head, batch.tokens.dep, link_labels)
        edges = _room(longest + int(np.diff(batch.links.bounds).max(initial=0)), 3)
        marks = [np.empty((rows, longest), np.bool_) for rows in (self._most_nodes, self._most_nodes, 2)]
        found = np.empty((len(tables.trees), longest), np.bool_)
        scratch = TreeScratch(longest, edges, marks[0], marks[1], marks[2], found, _room(self._most_nodes))
        forest = Forest(tables.trees, tables.nodes, tables.steps, tables.code)
        fill = partial(bind_trees, forest, self._predicates, lattice, strings, parse, scratch, candidates)
        return filled("matches", 8 * len(candidates), SPANS + self._span_columns, fill).copy()

    def _with_entities(self, batch: Batch, rows: Ints) -> Batch:
        """Leftmost, then longest, then the earlier rule."""
        if not len(rows):
            return batch
        # The entity of a tree rule is its root, so trees that share other nodes do not compete.
        of_trees = np.isin(rows[:, RULE], self._tables.trees[:, t.TREE_RULE])
        rows[of_trees, MATCH_FROM : MATCH_TO + 1] = rows[of_trees, SPANS : SPANS + 2]
        rows = rows[np.lexsort((rows[:, RULE], -rows[:, MATCH_TO], rows[:, MATCH_FROM]))]
        labels = {label: number for number, label in enumerate(batch.labels)}
        new_labels = list(batch.labels)
        by_rule = np.zeros(len(self._rules), np.int32)
        for rule in np.unique(rows[:, RULE]).tolist():
            target = self._rules[rule].target
            if target not in labels:
                labels[target] = len(new_labels)
                new_labels.append(target)
            by_rule[rule] = labels[target]
        old = batch.tokens
        tokens = old._replace(entity=old.entity.copy(), flags=old.flags.copy(), name=old.name.copy())
        place_entities(rows, by_rule, self._retypes(batch, rows), units_of(batch), tokens)
        return replace(batch, tokens=tokens, labels=new_labels)

    def _retypes(self, batch: Batch, rows: Ints) -> Bools:
        """By match: whether its rule yields or asks for the type of the entity at its start."""
        count = len(batch.labels)
        pairs = rows[:, RULE].astype(np.int64) * count + batch.tokens.entity[rows[:, SPANS]]
        distinct, places = np.unique(pairs, return_inverse=True)
        met = ((self._rules[pair // count], batch.labels[pair % count]) for pair in distinct.tolist())
        return np.array([label == rule.target or label in entity_types_used(rule) for rule, label in met])[places]
