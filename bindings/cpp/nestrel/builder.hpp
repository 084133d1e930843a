// Making and editing explicit automata.
#pragma once

#include "automaton.hpp"

NESTREL_DETAIL_BEGIN

/// An automaton under construction. A failed edit changes nothing, and repeated transitions count once.
class Builder : public detail::Unique<nestrel_builder> {
public:
    using Unique::Unique;
    [[nodiscard]] static Result<Builder> create(const Alphabet& over) {
        return detail::make<Builder>(nestrel_builder_new, over);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    explicit Builder(const Alphabet& over) : Builder(create(over)) {}
#endif
    [[nodiscard]] static Result<Builder> create(const Automaton& original) {
        return detail::make<Builder>(nestrel_builder_from_automaton, original);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    explicit Builder(const Automaton& original) : Builder(create(original)) {}
#endif

    [[nodiscard]] Result<Builder> clone() const { return detail::make<Builder>(nestrel_builder_clone, *this); }
    [[nodiscard]] Result<Alphabet> alphabet() const { return detail::make<Alphabet>(nestrel_builder_alphabet, *this); }
    [[nodiscard]] Result<std::size_t> state_count() const {
        return detail::get<std::size_t>(nestrel_builder_state_count, *this);
    }

    /// Adds `count` states with consecutive ids, and returns the first id.
    Result<State> add_states(std::size_t count) { return detail::get<State>(nestrel_builder_add_states, *this, count); }
    /// Adds one state, and returns its id.
    Result<State> add_state() { return add_states(1); }
    Result<State> add_state(std::string_view name) {
        return detail::get<State>(nestrel_builder_add_named_state, *this, name.data(), name.size());
    }

    Result<void> set_initial(State state, bool is_initial = true) {
        return detail::call(nestrel_builder_set_initial, *this, state, is_initial);
    }
    Result<void> set_final(State state, bool is_final = true) {
        return detail::call(nestrel_builder_set_final, *this, state, is_final);
    }

    Result<void> add_internal(State source, Letter letter, State target) {
        return detail::call(nestrel_builder_add_internal, *this, source, letter, target);
    }
    /// The call pushes `source`.
    Result<void> add_call(State source, Letter letter, State target) {
        return detail::call(nestrel_builder_add_call, *this, source, letter, target);
    }
    /// The return is taken when `top` is the caller or, for `bottom`, there is none.
    Result<void> add_return(State source, State top, Letter letter, State target) {
        return detail::call(nestrel_builder_add_return, *this, source, top, letter, target);
    }
    /// `build` replaces it by transitions on letters. States keep their ids, and some may get final copies.
    Result<void> add_epsilon(State source, State target) {
        return detail::call(nestrel_builder_add_epsilon, *this, source, target);
    }
    /// Adds transitions of any kinds: all of them or, after a failure, none.
    Result<void> add_transitions(Span<Transition> transitions) {
        return detail::call(nestrel_builder_add_transitions, *this, transitions.data(), transitions.size());
    }

    /// The automaton as it is now. Later edits do not reach it.
    [[nodiscard]] Result<Automaton> build(const Context& context) const {
        return detail::make<Automaton>(nestrel_builder_build, *this, context);
    }
};

NESTREL_DETAIL_END
