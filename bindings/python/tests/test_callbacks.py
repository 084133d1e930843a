"""Providers and guides that are written in Python."""

import gc
import itertools
import threading
import traceback
import weakref

import pytest
from support import A, B, Endless, Model, alphabet, language

import nestrel
from nestrel import Transition


class Mine(BaseException):
    pass


@pytest.mark.parametrize("seed", range(4))
def test_a_user_automaton_has_its_models_language(seed):
    model, other = Model.random(seed), Model.random(50 + seed)
    provider = nestrel.Provider(model, alphabet())
    assert language(provider) == model.language()
    assert language(other.build() - provider) == other.language() - model.language()
    assert provider.is_equivalent(model.build())


def test_only_the_listed_letters_are_asked_about_and_only_once():
    asked = []

    class Narrow(Endless):
        def letters(self, state, kind):
            return None if state == 0 else ["b"] if state == 1 and kind == "internal" else []

        def successors(self, state, letter, top):
            asked.append((state, letter, threading.get_ident()))
            return [state + 1]

    provider = nestrel.Provider(Narrow(), nestrel.Alphabet("ab"))
    assert provider.is_empty() and provider.is_empty()
    assert asked == [(state, letter, threading.get_ident()) for state, letter in [(0, A), (0, B), (1, B)]]


@pytest.mark.parametrize("method", ["initial_states", "is_final", "successors", "letters"])
def test_an_exception_comes_out_as_itself_and_the_provider_works_on(method):
    error, faults = Mine(), [True]

    def flaky(self, *arguments):
        if faults and faults.pop():
            raise error
        return getattr(Model, method)(self, *arguments)

    model = Model(2, {1}, [Transition(0, A, 1)])
    provider = nestrel.Provider(type("Flaky", (Model,), {method: flaky})(**vars(model)), alphabet())
    with pytest.raises(Mine) as caught:
        (provider | provider).is_empty()
    assert caught.value is error and traceback.extract_tb(error.__traceback__)[-1].name == "flaky"
    assert language(provider) == {(A,)}


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (None, TypeError),
        (["1"], TypeError),
        ([-1], nestrel.ArgumentError),
        ([2**32], nestrel.ArgumentError),
        ([2**32 - 1], nestrel.LimitError),
        (itertools.count(), nestrel.LimitError),
    ],
)
def test_a_wrong_answer_is_an_exception(answer, expected):
    user = Endless()
    user.successors = lambda *_: answer
    with nestrel.Context(max_workspace_bytes=2**18), pytest.raises(expected):
        user.provider().is_empty()


def test_a_callback_may_make_calls_whose_failures_it_catches_or_passes_on():
    def step(state):
        with pytest.raises(nestrel.ParseError):
            nestrel.parse_ats("?")
        if state == 2:
            nestrel.parse_ats("\n?", file="inner")

    with pytest.raises(nestrel.ParseError, match=r"^inner:2:1"):
        Endless(step).provider().is_empty()


def test_endless_recursion_through_the_library_is_an_exception():
    def descend(_=None):
        Endless(descend).provider().is_empty()

    with pytest.raises(RecursionError):
        descend()


@pytest.mark.parametrize(
    "derive",
    [
        lambda provider: provider | provider,
        lambda provider: nestrel.Pruner(provider).view(),
        lambda provider: nestrel.IncrementalInclusion(provider).remainder(),
    ],
)
def test_a_user_automaton_lives_as_long_as_what_was_made_from_it(derive):
    model = Model.random(1)
    expected, alive = model.language(), weakref.ref(model)
    with alphabet() as letters, nestrel.Provider(model, letters) as provider:
        # A cycle, which must not keep it alive.
        model.derived = derived = derive(provider)
    del model
    gc.collect()
    assert language(derived) == expected
    del derived
    gc.collect()
    assert alive() is None


def test_an_inclusion_keeps_what_was_added_until_it_is_compacted():
    first, second = Model.random(1), Model.random(2)
    expected, minuend, added = first.language() - second.language(), weakref.ref(first), weakref.ref(second)
    inclusion = nestrel.IncrementalInclusion(nestrel.Provider(first, alphabet()))
    inclusion.add(nestrel.Provider(second, alphabet()))
    del first, second
    assert added() is not None
    inclusion.compact()
    assert added() is None and minuend() is not None
    assert language(inclusion.remainder()) == expected


def test_a_guide_chooses_the_run():
    a = Model(3, {2}, [Transition(0, A, 2), Transition(0, B, 1), Transition(1, B, 2)]).build()

    class DearA(nestrel.Guide):
        def cost(self, transition):
            return 5 if transition == Transition(0, A, 2) else 1

    class DearHead(DearA):
        loop_head_penalty = 10

        def is_loop_head(self, state):
            return state == 1

    class Broken(nestrel.Guide):
        def estimate(self, state):
            raise Mine

    assert [str(a.cheapest_run(guide())) for guide in (nestrel.Guide, DearA, DearHead)] == ["a", "b b", "a"]
    with pytest.raises(Mine):
        a.cheapest_run(Broken())
