"""What a verifier reads out of its automata, the regular operations, and Mata's format."""

import pytest
from support import CALL, SEMANTICS, WORDS, A, B, Model, exists, language

import nestrel


def chain(*names):
    """Accepts just this word. A state is named after the letters before it."""
    builder = nestrel.Builder(nestrel.Alphabet("ab"))
    for length in range(len(names) + 1):
        builder.add_state("".join(names[:length]) or "start", initial=length == 0, final=length == len(names))
    for position, name in enumerate(names):
        builder.add_internal(position, name, position + 1)
    return builder.build()


@pytest.mark.parametrize("seed", range(6))
def test_concatenation_splits_words(seed):
    first, second, semantics = Model.random(seed, 3), Model.random(100 + seed, 3), SEMANTICS[seed % 3]
    left, right = first.language(semantics), second.language(semantics)
    words = [word for word in WORDS if exists(word, semantics)]
    expected = {word for word in words if any(word[:at] in left and word[at:] in right for at in range(len(word) + 1))}
    assert language(first.build().concatenate(second.build(), semantics=semantics), semantics) == expected


def test_star_reversal_and_epsilon():
    word = chain("a", "b")
    assert word.is_finite() and not word.star().is_finite() and word.star().accepts("abab")
    assert word.reverse().is_equivalent(chain("b", "a"))
    builder = nestrel.Builder.from_automaton(word)
    builder.add_epsilon(0, 1)
    assert builder.build().is_equivalent(word | chain("b"))


def test_callers_and_letters():
    builder = nestrel.Builder(nestrel.Alphabet("ab"))
    outside, inside = builder.add_state(initial=True), builder.add_state()
    builder.add_call(outside, CALL.name, inside)
    builder.add_internal(outside, "a", inside)
    assert builder.build().callers() == {outside: (None,), inside: (outside, None)}
    assert builder.alphabet.letters_of("call") == [CALL] and builder.alphabet.letters_of("internal") == [A, B]


def test_a_remainder_knows_its_origins():
    minuend = chain("a", "b")
    inclusion = nestrel.IncrementalInclusion(minuend, automatic_compaction=False)
    inclusion.add(chain("b"))
    inclusion.add(chain("a", "a"))
    inclusion.compact()
    remainder = inclusion.remainder()
    run = remainder.lift_run(minuend.accepting_run())
    assert [remainder.origin_in_added(state) for state in run.states] == [{0: (0,), 1: (0,)}, {1: (1,)}, {}]
    assert (minuend - minuend).lift_run(minuend.accepting_run()) is None
    assert run.cost(nestrel.Guide()) == 2


def test_promises_names_and_classes():
    rest = chain("a", "b").keep_names() - chain("a").assume_final_traps()
    copy = rest.materialize()
    assert (copy.state_count, copy.state_name(0)) == (1, "(start, start)")
    assert rest.cache_size() == nestrel.CacheSize(states=1, transitions=0)
    twins = (chain("a") | chain("b")).materialize()
    assert twins.classes() is None and twins.reduce().state_count == 3
    assert twins.with_classes([0, 0, 1, 2]).reduce().classes() == (0, 0, 1, 2)


def test_matas_format():
    (bits,) = nestrel.parse_mata("@NFA-bits\n%Initial p\n%Final q\np a1 | a2 q\n").values()
    assert sorted(map(str, bits.alphabet)) == ["{!a1 & !a2}", "{a1 | a2}"]
    (copy,) = nestrel.parse_mata(bits.to_mata()).values()
    assert copy.is_equivalent(bits) and not copy.is_empty()
