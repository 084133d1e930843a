"""Building, operators, searches and reducers, against a simulator."""

import pickle

import pytest
from support import CALL, LETTERS, RETURN, SEMANTICS, WORDS, A, B, Model, alphabet, exists, far_from_the_end, language

import nestrel
from nestrel import Lasso, Run, Transition

seeds = pytest.mark.parametrize("seed", range(9))


def pair(seed, size=3):
    return Model.random(seed, size), Model.random(100 + seed, size), SEMANTICS[seed % 3]


def test_the_random_languages_can_tell_operators_and_semantics_apart():
    cases = [pair(seed) for seed in range(9)]
    assert sum(bool(a.language(s) - b.language(s) and a.language(s) & b.language(s)) for a, b, s in cases) >= 3
    assert sum(len({frozenset(a.language(s)) for s in SEMANTICS}) == 3 for a, _, _ in cases) >= 3


@seeds
def test_operators(seed):
    first, second, semantics = pair(seed)
    # The ids of the letters differ between the two.
    a, b = first.build(), second.build(LETTERS[::-1])
    left, right = first.language(semantics), second.language(semantics)
    for provider, expected in [
        (a, left),
        (a & b, left & right),
        (a | b, left | right),
        (a - b, left - right),
        (a - nestrel.Traps(b, semantics=semantics), left - right),
        (~a, {word for word in WORDS if exists(word, semantics)} - left),
        (a.determinize(), left),
        (a.totalize(), left),
        (a - b.determinize().assume_deterministic(), left - right),
    ]:
        assert language(provider, semantics) == expected
    assert a.determinize().is_deterministic(semantics=semantics)


@seeds
def test_copies_and_reducers_keep_the_language(seed):
    model, _, semantics = pair(seed)
    a = model.build()
    doubled = (a | a).materialize(semantics=semantics)
    pruner = nestrel.Pruner(doubled, semantics=semantics)
    reducers = doubled.reduce, doubled.bisimulation_quotient, doubled.simulation_quotient, doubled.game_quotient
    reduced = [reducer(semantics=semantics) for reducer in reducers]
    for result in [doubled, a.remove_dead_ends(semantics=semantics), pruner.view(), pruner.commit(), *reduced]:
        assert language(result, semantics) == model.language(semantics)
    assert set(pruner.commit().origins()) == {state for state in range(doubled.state_count) if pruner.is_live(state)}
    for result in reduced:
        assert result.state_count <= doubled.state_count and result.origins() is None
        assert len(result.images()) == doubled.state_count
        assert set(result.images()) - {None} == set(range(result.state_count))


@seeds
def test_witnesses(seed):
    first, second, semantics = pair(seed)
    a, b = first.build(), second.build(LETTERS[::-1])
    left, right = first.language(semantics), second.language(semantics)

    shortest = a.accepting_run("shortest", semantics=semantics)
    assert a.is_empty(semantics=semantics) == (shortest is None) == (not left)
    if left:
        assert len(shortest.word) == min(map(len, left))
        for run in shortest, a.accepting_run(semantics=semantics):
            assert first.accepts(run.word, semantics)
            a.validate(run, semantics=semantics)

    extra = a.inclusion_counterexample(b, semantics=semantics)
    assert a.is_included_in(b, semantics=semantics) == (extra is None)
    assert (first.accepts(extra.word, semantics) and not second.accepts(extra.word)) if extra else left <= right

    found = a.distinction(b, semantics=semantics)
    assert a.is_equivalent(b, semantics=semantics) == (found is None)
    if found:
        side, run = found
        assert (first.accepts(run.word), second.accepts(run.word)) == (side == "left", side == "right")
    else:
        assert left == right
    assert a.distinction(a.determinize(), semantics=semantics) is None


@seeds
def test_incremental_inclusion(seed):
    first, second, semantics = pair(seed, size=2)
    a, b = first.build(), second.build()
    inclusion = nestrel.IncrementalInclusion(a, semantics=semantics)
    before = inclusion.remainder()
    assert (inclusion.check_candidate(b) is None) == a.is_included_in(b, semantics=semantics)
    run = inclusion.add(b)
    assert run == inclusion.counterexample()
    assert run is None or (first.accepts(run.word, semantics) and not second.accepts(run.word))
    inclusion.compact()
    assert language(inclusion.remainder(), semantics) == first.language(semantics) - second.language(semantics)
    assert language(before, semantics) == first.language(semantics)
    assert inclusion.add(a) is None


@seeds
def test_an_automaton_shows_what_it_was_built_from(seed):
    model = Model.random(seed)
    a = model.build()
    assert set(a.transitions()) == set(model.moves) and a.transition_count == len(model.moves)
    assert a.initial_states() == (0,) and {state for state in range(3) if a.is_final(state)} == model.finals
    for source, letter, _, top in model.moves:
        assert sorted(a.successors(source, letter, top)) == model.successors(source, letter, top)
        alike = {
            move for move in model.moves if (move.source, move.letter.kind, move.top) == (source, letter.kind, top)
        }
        assert set(a.outgoing(source, letter.kind, top)) == alike


def infinitely_often(wanted):
    moves = [Transition(state, letter, int(letter == wanted)) for state in (0, 1) for letter in (A, B, CALL)]
    return Model(2, {1}, moves).build()


def test_infinite_words():
    both = infinitely_often(A).buchi_intersection(infinitely_often(CALL))
    for provider in both, both.remove_non_live(), nestrel.Pruner(both, acceptance="buchi").view():
        assert provider.buchi_accepts("b", [A, CALL]) and not provider.buchi_accepts([CALL], "ab")
    assert both.materialize().reduce(acceptance="buchi", budget=1000).buchi_accepts([], [A, CALL])
    assert (infinitely_often(A) & infinitely_often(CALL)).buchi_is_empty()
    assert not both.buchi_is_empty() and both.buchi_is_empty(semantics="closed")
    assert both.accepting_lasso(semantics="closed") is None

    lasso = both.accepting_lasso()
    assert A in lasso.cycle.word and lasso.stack_growth == lasso.cycle.word.count(CALL) > 0
    both.validate(lasso)
    with pytest.raises(nestrel.InvalidWitnessError):
        both.validate(lasso, semantics="closed")


def test_runs_are_values_that_can_be_claimed():
    a = Model(3, {2}, [Transition(0, CALL, 1), Transition(1, A, 1), Transition(1, RETURN, 2, top=0)]).build()
    run = Run((CALL, A, RETURN), (0, 1, 1, 2))
    a.validate(run)
    assert (run.matching, str(run), run.to_ats()) == ((2, None, 0), "f< a >f", "[f< a >f]")
    assert pickle.loads(pickle.dumps(run)) == run
    lasso = Lasso(Run((CALL,), (0, 1)), Run((A,), (1, 1)))
    assert (str(lasso), lasso.to_ats(), lasso.stack_growth) == ("f<, a", "[f<, a]", 0)
    for wrong in Run(run.word, (0, 1, 2, 2)), lasso:
        with pytest.raises(nestrel.InvalidWitnessError):
            a.validate(wrong)
    assert Model(1, {0}, []).build().accepting_run(), "a run on the empty word is still a run"


def test_the_smallest_dfa_and_the_origins_of_subsets():
    nfa = far_from_the_end(4)
    subsets = nfa.determinize()
    doubled = (subsets | nfa.determinize()).materialize()
    assert subsets.materialize().minimize_dfa().state_count == 2**4 == doubled.state_count / 2
    for reducer in doubled.reduce, doubled.bisimulation_quotient, doubled.simulation_quotient, doubled.game_quotient:
        assert reducer().state_count == 2**4
    assert {up for _, up in subsets.origin(subsets.accepting_run("shortest").states[1]).relation} == {0, 1}
    assert subsets.origin(*subsets.initial_states()) == nestrel.Origin(None, None, ((None, 0),))
    product = nfa & nfa
    assert product.origin(product.accepting_run().states[-1]) == nestrel.Origin(4, 4, ())
    for refused in nfa.minimize_dfa, (~nfa.assume_deterministic()).materialize:
        with pytest.raises(nestrel.NotDeterministicError):
            refused()


def test_simulations_and_traps():
    a = Model(4, {2}, [Transition(0, A, 2), Transition(1, A, 2), Transition(1, B, 2), Transition(0, B, 3)]).build()
    for preorder in a.simulation_preorder(), a.simulation_game():
        assert (3, 1) in preorder and (1, 0) not in preorder
        assert len(preorder) == sum((p, q) in preorder for p in range(4) for q in range(4))
    assert a.is_simulated_by((a | infinitely_often(A)).materialize()) and not infinitely_often(A).is_simulated_by(a)

    alternating = Model(2, {1}, [Transition(0, A, 1), Transition(1, A, 0)]).build()
    assert (1, 0) in alternating.simulation_preorder("delayed", acceptance="buchi")
    assert (1, 0) not in alternating.simulation_preorder("direct", acceptance="buchi")

    moves = [Transition(0, A, 1), Transition(0, B, 2), Transition(1, A, 1), Transition(1, B, 1)]
    traps = nestrel.Traps(Model(3, {1}, moves).build([A, B]))
    assert [(traps.is_trap(state), traps.is_dead(state)) for state in range(3)] == [(0, 0), (1, 0), (0, 1)]


def test_edits_reach_neither_automata_nor_copies():
    builder = nestrel.Builder()
    start, end = builder.add_state("día", initial=True), builder.add_state(final=True)
    builder.add_call(start, "f", end)
    first, copy = builder.build(), builder.copy()
    builder.add_return(end, None, "f", end)
    builder.set_final(end, False)
    again = nestrel.Builder.from_automaton(first)
    assert again.add_states(2) == range(2, 4)
    assert (
        copy.build().transitions() == first.transitions() == again.build().transitions() == [(start, CALL, end, None)]
    )
    assert first.is_final(end) and not builder.build().is_final(end)
    assert (first.state_name(start), first.state_name(end)) == ("día", None)
    assert list(first.alphabet) == [CALL, RETURN] and "f" not in first.alphabet


@pytest.mark.parametrize("wrong", [Transition(0, B, 1), Transition(0, B, 0, top=0), Transition(0, RETURN, 0, top=5)])
@pytest.mark.parametrize("known", [[], LETTERS])
def test_a_failed_edit_adds_no_transition_and_no_letter(wrong, known):
    builder = nestrel.Builder(alphabet(known))
    builder.add_state()
    with pytest.raises(nestrel.ArgumentError):
        builder.add_transitions([Transition(0, A, 0), wrong])
    assert list(builder.alphabet) == list(known) and builder.build().transitions() == []


def test_operands_must_agree_on_their_letters():
    with pytest.raises(nestrel.AlphabetMismatchError):
        far_from_the_end(1) & Model.random(0).build()
    with pytest.raises(nestrel.ArgumentError, match="no internal letter 'z'"):
        far_from_the_end(1).accepts("az")
