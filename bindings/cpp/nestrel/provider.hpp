// The one interface to explicit, lazy and user-defined automata.
#pragma once

#include "automaton.hpp"
#include "run.hpp"
#include "user.hpp"

NESTREL_DETAIL_BEGIN

class Traps;

/// The transitions of one state and one `Via`, as parallel arrays sorted by letter.
struct Row {
    View<Letter> letters;  ///< The letter of each transition.
    View<State> targets;   ///< The target of each transition.
};

/// What a state of a lazy operator stands for: a state of either operand, or pairs of one that was determinised.
struct Origin {
    std::optional<State> left;   ///< The state of the first operand, if there is one.
    std::optional<State> right;  ///< The state of the second operand, if there is one.
    View<Pair> relation;         ///< The pairs, if an operand was determinised.
};

/// How much of a lazy provider has been worked out. Its operands have caches of their own.
struct CacheSize {
    std::size_t states;       ///< The states about whose transitions it has been asked.
    std::size_t transitions;  ///< The transitions in its answers.
};

/// The (caller, state) pairs that the runs of a provider reach. Copies share them, and so may threads.
class ReachablePairs : public detail::Shared<nestrel_pairs> {
public:
    using Shared::Shared;

    /// All pairs, ordered by their states. `down` is the caller, or `bottom` on the empty stack.
    [[nodiscard]] Result<View<Pair>> pairs() const { return detail::view<Pair>(nestrel_pairs_items, *this); }
    /// The callers of a state in rising order. There are none if no run reaches it.
    [[nodiscard]] Result<View<State>> callers(State state) const {
        return detail::view<State>(nestrel_pairs_callers, *this, state);
    }
};

enum class Side : std::uint32_t { Left = NESTREL_SIDE_LEFT, Right = NESTREL_SIDE_RIGHT };

/// A word that just one of two providers accepts, with that provider's run.
struct Distinction {
    Side side;  ///< Which of the two accepts the word.
    Run run;    ///< Its accepting run.
};

/// An infinite word that just one of two providers accepts, with that provider's lasso.
struct BuchiDistinction {
    Side side;    ///< Which of the two accepts the word.
    Lasso lasso;  ///< Its accepting run.
};

/// An automaton that answers queries. It keeps its operands alive, and copies share one cache. A lazy one, with
/// the operands under it, serves one thread at a time; a second thread gets `Busy`.
class Provider : public detail::Shared<nestrel_provider> {
public:
    using Shared::Shared;

    Provider(const Automaton& automaton)
        : Shared(detail::construct<Handle>(nestrel_automaton_provider, automaton)) {}

    /// A provider that asks `automaton`, keeps it alive and caches its answers. It has the same state ids.
    [[nodiscard]] static Result<Provider> create(std::shared_ptr<UserAutomaton> automaton, const Context& context) {
        detail::Calls calls;
        if (!automaton) {
            calls.call(nestrel_error_raise, NESTREL_STATUS_NULL_POINTER, +"the automaton is null",
                       NESTREL_NUL_TERMINATED);
        }
        const auto* letters = automaton ? automaton->alphabet().handle() : nullptr;
        auto owned = std::make_unique<detail::OwnedUser>(std::move(automaton));
        const auto table = detail::user_callbacks();
        auto* made = calls.get<Handle*>(nestrel_provider_new, letters, &table, owned.get(), context);
        if (made) owned.release();
        return calls.result(Provider(made));
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    Provider(std::shared_ptr<UserAutomaton> automaton, const Context& context)
        : Provider(create(std::move(automaton), context)) {}
#endif

    // Queries.

    [[nodiscard]] Result<Alphabet> alphabet() const { return detail::make<Alphabet>(nestrel_provider_alphabet, *this); }
    [[nodiscard]] Result<View<State>> initial_states(const Context& context) const {
        return detail::view<State>(nestrel_provider_initial_states, *this, context);
    }
    [[nodiscard]] Result<bool> is_final(State state) const {
        return detail::get<bool>(nestrel_provider_is_final, *this, state);
    }
    [[nodiscard]] Result<Row> transitions(State state, Via via, const Context& context) const {
        detail::Calls calls;
        const Letter* letters = nullptr;
        auto targets =
            calls.view<State>(nestrel_provider_transitions, *this, state, via.kind, via.top, context, &letters);
        return calls.result(Row{view_of(*this, letters, targets.size()), std::move(targets)});
    }
    [[nodiscard]] Result<View<Letter>> enabled_letters(State state, Via via, const Context& context) const {
        return detail::view<Letter>(nestrel_provider_enabled_letters, *this, state, via.kind, via.top, context);
    }
    [[nodiscard]] Result<View<State>> successors(State state, Via via, Letter letter, const Context& context) const {
        return detail::view<State>(nestrel_provider_successors, *this, state, via.kind, via.top, letter, context);
    }
    /// A callback may ask this of the providers in use.
    [[nodiscard]] Result<Origin> origin(State state) const {
        detail::Calls calls;
        State left = no_state, right = no_state;
        calls.call(nestrel_provider_origin, *this, state, &left, &right);
        const auto known = [](State id) { return id == no_state ? std::nullopt : std::optional(id); };
        auto relation = calls.view<Pair>(nestrel_provider_origin_relation, *this, state);
        return calls.result(Origin{known(left), known(right), std::move(relation)});
    }
    /// For the remainder of an `IncrementalInclusion`, the states that the added automata can be in.
    [[nodiscard]] Result<View<AddedState>> origin_in_added(State state, const Context& context) const {
        detail::Calls calls;
        const auto list =
            calls.make<detail::Shared<nestrel_added_states>>(nestrel_provider_origin_in_added, *this, state, context);
        return calls.result(calls.view<AddedState>(nestrel_added_states_items, list));
    }
    /// Explores this provider fully.
    [[nodiscard]] Result<ReachablePairs> reachable_pairs(const Context& context,
                                                         Semantics semantics = Semantics::Open) const {
        return detail::make<ReachablePairs>(nestrel_provider_reachable_pairs, *this, semantics, context);
    }
    [[nodiscard]] Result<CacheSize> cache_size(const Context& context) const {
        detail::Calls calls;
        CacheSize size{};
        calls.call(nestrel_provider_cache_size, *this, context, &size.states, &size.transitions);
        return calls.result(size);
    }

    // Lazy operators.

    /// With this promise, complement and difference skip determinisation, and fail if they meet a choice.
    [[nodiscard]] Result<Provider> assume_deterministic() const {
        return detail::make<Provider>(nestrel_provider_assume_deterministic, *this);
    }
    /// With this promise, which nothing checks, a difference follows no word beyond a final state of this subtrahend.
    [[nodiscard]] Result<Provider> assume_final_traps() const {
        return detail::make<Provider>(nestrel_provider_assume_final_traps, *this);
    }
    /// Copies of this provider, and of all operators on it, name each state after the states that it stands for.
    [[nodiscard]] Result<Provider> keep_names() const {
        return detail::make<Provider>(nestrel_provider_keep_names, *this);
    }
    /// For finite words. It does not keep infinite ones, and `buchi_complement` does not need it.
    [[nodiscard]] Result<Provider> determinize(const Context& context) const {
        return detail::make<Provider>(nestrel_provider_determinize, *this, context);
    }
    [[nodiscard]] Result<Provider> totalize(const Context& context) const {
        return detail::make<Provider>(nestrel_provider_totalize, *this, context);
    }
    /// For finite words. It does not keep infinite ones; `buchi_complement` does.
    [[nodiscard]] Result<Provider> complement(const Context& context) const {
        return detail::make<Provider>(nestrel_provider_complement, *this, context);
    }
    /// For finite words. It does not keep infinite ones; `buchi_intersection` does.
    [[nodiscard]] Result<Provider> intersection(const Provider& other, const Context& context) const {
        return detail::make<Provider>(nestrel_provider_intersection, *this, other, context);
    }
    [[nodiscard]] Result<Provider> buchi_intersection(const Provider& other, const Context& context) const {
        return detail::make<Provider>(nestrel_provider_buchi_intersection, *this, other, context);
    }
    [[nodiscard]] Result<Provider> union_with(const Provider& other, const Context& context) const {
        return detail::make<Provider>(nestrel_provider_union, *this, other, context);
    }
    /// For finite words. It does not keep infinite ones; `buchi_difference` does.
    [[nodiscard]] Result<Provider> difference(const Provider& subtrahend, const Context& context) const {
        return detail::make<Provider>(nestrel_provider_difference, *this, subtrahend, context);
    }
    /// The difference with the final-is-trap shortcut. It does not keep infinite words either.
    [[nodiscard]] inline Result<Provider> difference(const Traps& subtrahend, const Context& context) const;
    [[nodiscard]] Result<Provider> buchi_complement(const Context& context) const {
        return detail::make<Provider>(nestrel_provider_buchi_complement, *this, context);
    }
    [[nodiscard]] Result<Provider> buchi_difference(const Provider& subtrahend, const Context& context) const {
        return detail::make<Provider>(nestrel_provider_buchi_difference, *this, subtrahend, context);
    }

    // Explicit copies: of what runs reach, of what lies on an accepting finite run, and on an infinite one.

    [[nodiscard]] Result<Materialized> materialize(const Context& context,
                                                   Semantics semantics = Semantics::Open) const {
        return detail::make_mapped<Materialized>(nestrel_provider_materialize, *this, semantics, context);
    }
    /// For finite words. It does not keep infinite ones; `remove_non_live` does.
    [[nodiscard]] Result<Materialized> remove_dead_ends(const Context& context,
                                                        Semantics semantics = Semantics::Open) const {
        return detail::make_mapped<Materialized>(nestrel_provider_remove_dead_ends, *this, semantics, context);
    }
    [[nodiscard]] Result<Materialized> remove_non_live(const Context& context,
                                                       Semantics semantics = Semantics::Open) const {
        return detail::make_mapped<Materialized>(nestrel_provider_remove_non_live, *this, semantics, context);
    }

    // Finite words.

    [[nodiscard]] Result<bool> is_empty(const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_is_empty, *this, semantics, context);
    }
    [[nodiscard]] Result<bool> is_finite(const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_is_finite, *this, semantics, context);
    }
    [[nodiscard]] Result<bool> is_deterministic(const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_is_deterministic, *this, semantics, context);
    }
    [[nodiscard]] Result<bool> accepts(Span<Letter> word, const Context& context,
                                       Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_accepts, *this, word.data(), word.size(), semantics, context);
    }
    [[nodiscard]] Result<std::optional<Run>> accepting_run(Strategy strategy, const Context& context,
                                                           Semantics semantics = Semantics::Open) const {
        return detail::make_optional<Run>(nestrel_provider_accepting_run, *this, strategy, semantics, context);
    }
    /// A cheapest accepting run under the guide's costs and penalties.
    [[nodiscard]] Result<std::optional<Run>> accepting_run(Guide& guide, const Context& context,
                                                           Semantics semantics = Semantics::Open) const {
        const auto table = detail::guide_callbacks(guide);
        return detail::make_optional<Run>(nestrel_provider_guided_run, *this, &table, &guide, semantics, context);
    }
    /// The accepting run of this difference or remainder that follows a run of its minuend, if there is one.
    [[nodiscard]] Result<std::optional<Run>> lift_run(const Run& run, const Context& context) const {
        return detail::make_optional<Run>(nestrel_provider_lift_run, *this, run, context);
    }
    /// Fails as `InvalidWitness` with the reason unless this is an accepting run.
    Result<void> validate(const Run& run, const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::call(nestrel_provider_validate_run, *this, run, semantics, context);
    }

    // Infinite words.

    [[nodiscard]] Result<bool> buchi_is_empty(const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_buchi_is_empty, *this, semantics, context);
    }
    [[nodiscard]] Result<bool> buchi_accepts(Span<Letter> stem, Span<Letter> cycle, const Context& context,
                                             Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_buchi_accepts, *this, stem.data(), stem.size(), cycle.data(),
                                 cycle.size(), semantics, context);
    }
    [[nodiscard]] Result<std::optional<Lasso>> accepting_lasso(const Context& context,
                                                               Semantics semantics = Semantics::Open) const {
        return detail::make_optional<Lasso>(nestrel_provider_accepting_lasso, *this, semantics, context);
    }
    [[nodiscard]] Result<std::optional<Lasso>> accepting_lasso(Strategy strategy, const Context& context,
                                                               Semantics semantics = Semantics::Open) const {
        return detail::make_optional<Lasso>(nestrel_provider_accepting_lasso_by, *this, strategy, semantics, context);
    }
    [[nodiscard]] Result<std::optional<Lasso>> accepting_lasso(Guide& guide, const Context& context,
                                                               Semantics semantics = Semantics::Open) const {
        const auto table = detail::guide_callbacks(guide);
        return detail::make_optional<Lasso>(nestrel_provider_guided_lasso, *this, &table, &guide, semantics, context);
    }
    [[nodiscard]] Result<bool> is_semi_deterministic(const Context& context,
                                                     Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_is_semi_deterministic, *this, semantics, context);
    }
    /// Fails as `InvalidWitness` with the reason unless this is an accepting lasso.
    Result<void> validate(const Lasso& lasso, const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::call(nestrel_provider_validate_lasso, *this, lasso, semantics, context);
    }

    // Comparisons of the finite words. They say nothing of infinite ones; those with `buchi_` in front do.

    [[nodiscard]] Result<bool> is_included_in(const Provider& larger, const Context& context,
                                              Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_is_included_in, *this, larger, semantics, context);
    }
    /// An accepting run of this provider on a word that `larger` rejects.
    [[nodiscard]] Result<std::optional<Run>> inclusion_counterexample(const Provider& larger, const Context& context,
                                                                      Semantics semantics = Semantics::Open) const {
        return detail::make_optional<Run>(nestrel_provider_inclusion_counterexample, *this, larger, semantics,
                                          context);
    }
    [[nodiscard]] Result<bool> is_equivalent(const Provider& other, const Context& context,
                                             Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_is_equivalent, *this, other, semantics, context);
    }
    [[nodiscard]] Result<std::optional<Distinction>> distinction(const Provider& other, const Context& context,
                                                                 Semantics semantics = Semantics::Open) const {
        return distinguish<Distinction, Run>(nestrel_provider_distinction, other, context, semantics);
    }

    // Comparisons of the infinite words.

    [[nodiscard]] Result<bool> buchi_is_included_in(const Provider& larger, const Context& context,
                                                    Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_buchi_is_included_in, *this, larger, semantics, context);
    }
    /// An accepting lasso of this provider on a word that `larger` rejects.
    [[nodiscard]] Result<std::optional<Lasso>> buchi_inclusion_counterexample(
        const Provider& larger, const Context& context, Semantics semantics = Semantics::Open) const {
        return detail::make_optional<Lasso>(nestrel_provider_buchi_inclusion_counterexample, *this, larger, semantics,
                                            context);
    }
    [[nodiscard]] Result<bool> buchi_is_equivalent(const Provider& other, const Context& context,
                                                   Semantics semantics = Semantics::Open) const {
        return detail::get<bool>(nestrel_provider_buchi_is_equivalent, *this, other, semantics, context);
    }
    [[nodiscard]] Result<std::optional<BuchiDistinction>> buchi_distinction(
        const Provider& other, const Context& context, Semantics semantics = Semantics::Open) const {
        return distinguish<BuchiDistinction, Lasso>(nestrel_provider_buchi_distinction, other, context, semantics);
    }

private:
    template <class Found, class Object, class Function>
    Result<std::optional<Found>> distinguish(Function function, const Provider& other, const Context& context,
                                             Semantics semantics) const {
        detail::Calls calls;
        auto side = NESTREL_SIDE_NEITHER;
        auto witness = calls.make_optional<Object>(function, *this, other, semantics, context, &side);
        return calls.result(witness ? std::optional(Found{Side(side), std::move(*witness)}) : std::nullopt);
    }
};

/// A certificate of which states of a subtrahend accept every suffix, and which accept none.
class Traps : public detail::Shared<nestrel_traps> {
public:
    using Shared::Shared;

    /// Explores `subtrahend` fully.
    [[nodiscard]] static Result<Traps> create(const Provider& subtrahend, const Context& context,
                                              Semantics semantics = Semantics::Open) {
        return detail::make<Traps>(nestrel_traps_new, subtrahend, semantics, context);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    Traps(const Provider& subtrahend, const Context& context, Semantics semantics = Semantics::Open)
        : Traps(create(subtrahend, context, semantics)) {}
#endif

    [[nodiscard]] Result<Provider> provider() const { return detail::make<Provider>(nestrel_traps_provider, *this); }
    [[nodiscard]] Result<bool> is_trap(State state) const {
        return detail::get<bool>(nestrel_traps_is_trap, *this, state);
    }
    [[nodiscard]] Result<bool> is_dead(State state) const {
        return detail::get<bool>(nestrel_traps_is_dead, *this, state);
    }
};

inline Provider Automaton::provider() const { return *this; }

inline Result<Provider> Provider::difference(const Traps& subtrahend, const Context& context) const {
    return detail::make<Provider>(nestrel_provider_difference_with_traps, *this, subtrahend, context);
}

NESTREL_DETAIL_END
