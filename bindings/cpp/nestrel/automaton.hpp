// Explicit automata, their simulations and their reducers.
#pragma once

#include "alphabet.hpp"
#include "context.hpp"

NESTREL_DETAIL_BEGIN

class Provider;
struct Reduction;

/// Which states of an automaton simulate which. Copies share it, and so may threads.
class Preorder : public detail::Shared<nestrel_preorder> {
public:
    using Shared::Shared;

    [[nodiscard]] Result<bool> contains(State simulated, State simulating) const {
        return detail::get<bool>(nestrel_preorder_contains, *this, simulated, simulating);
    }
    [[nodiscard]] Result<std::size_t> state_count() const {
        return detail::get<std::size_t>(nestrel_preorder_state_count, *this);
    }
    [[nodiscard]] Result<std::size_t> pair_count() const {
        return detail::get<std::size_t>(nestrel_preorder_pair_count, *this);
    }
};

/// An explicit automaton that can no longer change. Copies share it, and so may threads.
class Automaton : public detail::Shared<nestrel_automaton> {
public:
    using Shared::Shared;

    /// This automaton behind the interface that searches and operators take. It has the same state ids.
    [[nodiscard]] inline Provider provider() const;

    [[nodiscard]] Result<Alphabet> alphabet() const {
        return detail::make<Alphabet>(nestrel_automaton_alphabet, *this);
    }
    [[nodiscard]] Result<std::size_t> state_count() const {
        return detail::get<std::size_t>(nestrel_automaton_state_count, *this);
    }
    [[nodiscard]] Result<std::size_t> transition_count() const {
        return detail::get<std::size_t>(nestrel_automaton_transition_count, *this);
    }
    [[nodiscard]] Result<View<State>> initial_states() const {
        return detail::view<State>(nestrel_automaton_initial_states, *this);
    }
    [[nodiscard]] Result<bool> is_final(State state) const {
        return detail::get<bool>(nestrel_automaton_is_final, *this, state);
    }

    /// It lives as long as this automaton.
    [[nodiscard]] Result<std::optional<std::string_view>> state_name(State state) const {
        detail::Calls calls;
        const auto bytes = calls.text_view(nestrel_automaton_state_name, *this, state);
        return calls.result(bytes.data() ? std::optional(bytes) : std::nullopt);
    }

    /// A copy of the internal transitions, the calls and then the returns.
    [[nodiscard]] Result<std::vector<Transition>> transitions() const {
        detail::Calls calls;
        std::vector<Transition> all(calls.get<std::size_t>(nestrel_automaton_transition_count, *this));
        calls.call(nestrel_automaton_copy_transitions, *this, all.size(), all.data());
        return calls.result(std::move(all));
    }

    /// The same automaton with any number for each state. No reducer merges states whose numbers differ.
    [[nodiscard]] Result<Automaton> with_classes(Span<std::uint32_t> of_states) const {
        return detail::make<Automaton>(nestrel_automaton_with_classes, *this, of_states.data(), of_states.size());
    }
    /// The class of each state, which reducing and pruning keep. It is empty if the states have none.
    [[nodiscard]] Result<View<std::uint32_t>> classes() const {
        return detail::view<std::uint32_t>(nestrel_automaton_classes, *this);
    }

    /// The finite words that are a word of this automaton and then one of `second`.
    [[nodiscard]] Result<Automaton> concatenate(const Automaton& second, const Context& context,
                                                Semantics semantics = Semantics::Open) const {
        return detail::make<Automaton>(nestrel_automaton_concatenate, *this, second, semantics, context);
    }
    /// The finite words that are any number of this automaton's words in a row.
    [[nodiscard]] Result<Automaton> star(const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::make<Automaton>(nestrel_automaton_star, *this, semantics, context);
    }
    /// The finite words read backwards. Calls and returns change places, in a new alphabet if there are any.
    [[nodiscard]] Result<Automaton> reverse(const Context& context) const {
        return detail::make<Automaton>(nestrel_automaton_reverse, *this, context);
    }

    /// A simulation that holds under every stack.
    [[nodiscard]] Result<Preorder> simulation_preorder(Simulation simulation, Acceptance acceptance,
                                                       const Context& context,
                                                       Semantics semantics = Semantics::Open) const {
        return detail::make<Preorder>(nestrel_automaton_simulation_preorder, *this, simulation, acceptance,
                                      semantics, context);
    }

    /// The exact pushdown game from empty stacks. Merging by it can change the language.
    [[nodiscard]] Result<Preorder> simulation_game(Simulation simulation, Acceptance acceptance, const Context& context,
                                                   Semantics semantics = Semantics::Open) const {
        return detail::make<Preorder>(nestrel_automaton_simulation_game, *this, simulation, acceptance, semantics,
                                      context);
    }

    [[nodiscard]] Result<bool> is_simulated_by(const Automaton& other, Simulation simulation, Acceptance acceptance,
                                               const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_automaton_is_simulated_by, *this, other, simulation, acceptance,
                                 semantics, context);
    }

    [[nodiscard]] Result<Automaton> buchi_closure(const Context& context) const {
        return detail::make<Automaton>(nestrel_automaton_buchi_closure, *this, context);
    }

    /// The reduction for every round of a verifier. `budget` bounds its simulations and games.
    [[nodiscard]] inline Result<Reduction> reduce(Acceptance acceptance, const Context& context,
                                                  Semantics semantics = Semantics::Open,
                                                  std::uint64_t budget = nestrel_default_budget()) const;
    /// For finite words. It does not keep infinite ones; `reduce` with `Acceptance::Buchi` does.
    [[nodiscard]] inline Result<Reduction> minimize_dfa(const Context& context) const;
    [[nodiscard]] inline Result<Reduction> bisimulation_quotient(const Context& context,
                                                                 Semantics semantics = Semantics::Open) const;
    [[nodiscard]] inline Result<Reduction> simulation_quotient(Simulation simulation, Acceptance acceptance,
                                                               const Context& context,
                                                               Semantics semantics = Semantics::Open) const;
    [[nodiscard]] inline Result<Reduction> game_quotient(Simulation simulation, Acceptance acceptance,
                                                         const Context& context,
                                                         Semantics semantics = Semantics::Open) const;
};

/// A smaller automaton, and for each old state its new one, or `no_state`.
struct Reduction {
    Automaton automaton;    ///< The smaller automaton.
    View<State> state_map;  ///< Indexed by the old states.
};

/// An explicit copy of a part of a provider, and for each of its states the provider's.
struct Materialized {
    Automaton automaton;  ///< The copy.
    View<State> origins;  ///< Indexed by the copy's states.
};

namespace detail {

/// Calls a function whose last parameters receive an automaton and a state map.
template <class Mapped, class Function, class... Arguments>
Result<Mapped> make_mapped(Function function, const Arguments&... arguments) {
    Calls calls;
    Slot<nestrel_automaton> automaton;
    const auto map = calls.make<Shared<nestrel_state_map>>(function, arguments..., &automaton.raw);
    return calls.result(Mapped{Automaton(automaton.take()), calls.view<State>(nestrel_state_map_images, map)});
}

}  // namespace detail

inline Result<Reduction> Automaton::reduce(Acceptance acceptance, const Context& context, Semantics semantics,
                                           std::uint64_t budget) const {
    return detail::make_mapped<Reduction>(nestrel_automaton_reduce, *this, acceptance, semantics, budget, context);
}

inline Result<Reduction> Automaton::minimize_dfa(const Context& context) const {
    return detail::make_mapped<Reduction>(nestrel_automaton_minimize_dfa, *this, context);
}

inline Result<Reduction> Automaton::bisimulation_quotient(const Context& context, Semantics semantics) const {
    return detail::make_mapped<Reduction>(nestrel_automaton_bisimulation_quotient, *this, semantics, context);
}

inline Result<Reduction> Automaton::simulation_quotient(Simulation simulation, Acceptance acceptance,
                                                        const Context& context, Semantics semantics) const {
    return detail::make_mapped<Reduction>(nestrel_automaton_simulation_quotient, *this, simulation, acceptance,
                                          semantics, context);
}

inline Result<Reduction> Automaton::game_quotient(Simulation simulation, Acceptance acceptance, const Context& context,
                                                  Semantics semantics) const {
    return detail::make_mapped<Reduction>(nestrel_automaton_game_quotient, *this, simulation, acceptance,
                                          semantics, context);
}

NESTREL_DETAIL_END
