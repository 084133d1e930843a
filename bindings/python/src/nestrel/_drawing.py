"""Pictures of automata and proofs."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ._context import Context
from ._errors import LimitError
from ._graphviz import label, render

if TYPE_CHECKING:
    from ._automaton import Automaton
    from ._provider import Provider

_MAX_NODES = 100
_MAX_ARROWS = 300
_MAX_LINES = 6
_MAX_NAME = 40

_STROKES = {
    "internal": "",
    "call": 'style=dashed, color="#0b5cad", fontcolor="#0b5cad"',
    "return": 'style=dotted, penwidth=1.4, color="#b45309", fontcolor="#b45309"',
}
_FILLS = {"YES": "#d7f2dd", "NO": "#ffdcd8", "MAYBE": "#fdecc8"}


def draw_provider(provider: "Provider") -> str:
    """The reachable part, with the provider's own state ids."""
    # Operands count against these limits too, and may have more states than the picture.
    with Context(timeout=5, max_states=10 * _MAX_NODES, max_transitions=100 * _MAX_ARROWS):
        copy = provider.materialize()
    return draw_automaton(copy, copy.origins())


def draw_automaton(automaton: "Automaton", ids: Sequence[int] | None = None) -> str:
    """Final states have a double border, calls are dashed, and returns are dotted and name their caller."""
    states = range(automaton.state_count)
    _check_size(len(states), _MAX_NODES, "states")
    _check_size(automaton.transition_count, 100 * _MAX_ARROWS, "transitions")
    names = [_short(automaton.state_name(state) or str((ids or states)[state])) for state in states]
    # One arrow for each two states, since Graphviz draws several loops of a state over each other.
    arrows, kinds = defaultdict(list), defaultdict(set)
    for source, letter, target, top in automaton.transitions():
        caller = f" / {'⊥' if top is None else names[top]}" if letter.kind == "return" else ""
        arrows[source, target].append(f"{letter._replace(name=_short(letter.name))}{caller}")
        kinds[source, target].add(letter.kind)
    _check_size(len(arrows), _MAX_ARROWS, "arrows")

    graph = ["rankdir=LR", "nodesep=0.3", "ranksep=0.3", "node [width=0.4, height=0.4]"]
    # Graphviz breaks cycles in the order of the nodes, so the initial states come first.
    for state in automaton.initial_states():
        graph += [f'start{state} [shape=point, width=0.07, fillcolor="#59636e"]', f"start{state} -> {state}"]
    for state in states:
        graph.append(f"{state} [label={label(names[state])}, peripheries={1 + automaton.is_final(state)}]")
    for (source, target), letters in arrows.items():
        kind, *others = kinds[source, target]
        if len(letters) > _MAX_LINES:
            letters[_MAX_LINES - 1 :] = [f"and {len(letters) - _MAX_LINES + 1} more"]
        graph.append(f"{source} -> {target} [label={label(*letters)} {'' if others else _STROKES[kind]}]")
    if not states:
        graph.append('none [label="no states", shape=plaintext, style=""]')
    return render(graph)


def draw_proof(proof: dict[str, Any]) -> str:
    """The tree of the goals of a proof in JSON, each with its criterion."""
    verdict, goals = proof["verdict"], proof["goals"]
    _check_size(len(goals), _MAX_NODES, "goals")
    graph = ["nodesep=0.2", "ranksep=0.25", "ordering=out", "node [fontsize=11]"]
    graph.append(f'0 [label={label(verdict)}, fontsize=14, fillcolor="{_FILLS[verdict]}"]')
    for goal in goals:
        number, step = goal["number"], goal["step"]
        lines = textwrap.wrap(f"{number}. {step['criterion'] if step else 'Open'}", 28)
        leaf = _FILLS["MAYBE" if not step else "NO" if verdict == "NO" else "YES"]
        fill = "" if goal["subgoals"] else f'fillcolor="{leaf}"'
        graph += [f"{number} [label={label(*lines)} {fill}]", f"{goal['parent'] or 0} -> {number}"]
    return render(graph)


def _short(name: str) -> str:
    return name if len(name) <= _MAX_NAME else name[: _MAX_NAME - 1] + "…"


def _check_size(count: int, limit: int, things: str) -> None:
    if count > limit:
        raise LimitError(f"a picture has at most {limit} {things}, and this would have {count}")
