// Incremental inclusion.
#pragma once

#include "provider.hpp"

NESTREL_DETAIL_BEGIN

/// A word of the minuend that no added automaton accepts. Copies share it, and so may threads.
class Counterexample : public detail::Shared<nestrel_counterexample> {
public:
    using Shared::Shared;

    /// A copy of its run in the remainder that it was found in. After `compact` it fails as `Stale`.
    [[nodiscard]] Result<Run> run() const { return detail::make<Run>(nestrel_counterexample_run, *this); }
};

/// Tests whether the automata added so far accept, between them, every finite word of a fixed minuend.
/// A call that fails leaves it as it was. It serves one thread at a time.
/// It does not keep infinite words; `IncrementalBuchiInclusion` does.
class IncrementalInclusion : public detail::Unique<nestrel_inclusion> {
public:
    using Unique::Unique;

    /// Starts with nothing added, and finds the first counterexample.
    [[nodiscard]] static Result<IncrementalInclusion> create(const Provider& minuend, const Context& context,
                                                             Semantics semantics = Semantics::Open) {
        return detail::make<IncrementalInclusion>(nestrel_inclusion_new, minuend, semantics, context);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    IncrementalInclusion(const Provider& minuend, const Context& context, Semantics semantics = Semantics::Open)
        : IncrementalInclusion(create(minuend, context, semantics)) {}
#endif

    /// A run of the minuend on a word that `candidate` rejects, whatever has been added.
    [[nodiscard]] Result<std::optional<Run>> check_candidate(const Provider& candidate, const Context& context) const {
        return detail::make_optional<Run>(nestrel_inclusion_check_candidate, *this, candidate, context);
    }

    /// Adds an automaton, and returns a counterexample unless the union now includes the minuend.
    Result<std::optional<Counterexample>> add(const Provider& subtrahend, const Context& context) {
        return detail::make_optional<Counterexample>(nestrel_inclusion_add, *this, subtrahend, context);
    }

    [[nodiscard]] Result<std::optional<Counterexample>> counterexample() const {
        return detail::make_optional<Counterexample>(nestrel_inclusion_counterexample, *this);
    }

    /// The words that are left. The `left` origin of a state is the minuend's state.
    [[nodiscard]] Result<Provider> remainder() const {
        return detail::make<Provider>(nestrel_inclusion_remainder, *this);
    }

    /// Prunes the remainder and lets go of the added automata. Earlier counterexamples become stale.
    Result<void> compact(const Context& context) { return detail::call(nestrel_inclusion_compact, *this, context); }

    /// Says whether `add` compacts when that pays, as it does at first. That makes no counterexample stale.
    Result<void> set_automatic_compaction(bool is_on) {
        return detail::call(nestrel_inclusion_set_automatic_compaction, *this, is_on);
    }
};

/// Tests whether the automata added so far accept, between them, every infinite word of a fixed minuend.
/// A call that fails leaves it as it was.
class IncrementalBuchiInclusion : public detail::Unique<nestrel_buchi_inclusion> {
public:
    using Unique::Unique;

    [[nodiscard]] static Result<IncrementalBuchiInclusion> create(const Provider& minuend, const Context& context,
                                                                  Semantics semantics = Semantics::Open) {
        return detail::make<IncrementalBuchiInclusion>(nestrel_buchi_inclusion_new, minuend, semantics, context);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    IncrementalBuchiInclusion(const Provider& minuend, const Context& context, Semantics semantics = Semantics::Open)
        : IncrementalBuchiInclusion(create(minuend, context, semantics)) {}
#endif

    Result<std::optional<Lasso>> add(const Provider& subtrahend, const Context& context) {
        return detail::make_optional<Lasso>(nestrel_buchi_inclusion_add, *this, subtrahend, context);
    }
    [[nodiscard]] Result<std::optional<Lasso>> counterexample() const {
        return detail::make_optional<Lasso>(nestrel_buchi_inclusion_counterexample, *this);
    }
    [[nodiscard]] Result<Automaton> remainder() const {
        return detail::make<Automaton>(nestrel_buchi_inclusion_remainder, *this);
    }
};

NESTREL_DETAIL_END
