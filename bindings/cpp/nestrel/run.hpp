// Runs and lassos.
#pragma once

#include "alphabet.hpp"
#include "context.hpp"
#include "user.hpp"

NESTREL_DETAIL_BEGIN

/// A word with the states that a provider passes on it. Copies share it, and so may threads.
class Run : public detail::Shared<nestrel_run> {
public:
    using Shared::Shared;

    /// A run in which each return matches the nearest open call. It has one more state than letters.
    [[nodiscard]] static Result<Run> create(const Alphabet& over, Span<Letter> word, Span<State> path,
                                            const Context& context) {
        return detail::make<Run>(nestrel_run_new, over, word.data(), word.size(), path.data(), path.size(), context);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    Run(const Alphabet& over, Span<Letter> word, Span<State> path, const Context& context)
        : Run(create(over, word, path, context)) {}
#endif

    /// A run with the matching that is claimed for it, which `Provider::validate` checks.
    [[nodiscard]] static Result<Run> create(const Alphabet& over, Span<Letter> word, Span<State> path,
                                            Span<std::int64_t> partners) {
        return detail::make<Run>(nestrel_run_from_parts, over, word.data(), word.size(), path.data(), path.size(),
                                 partners.data(), partners.size());
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    Run(const Alphabet& over, Span<Letter> word, Span<State> path, Span<std::int64_t> partners)
        : Run(create(over, word, path, partners)) {}
#endif

    [[nodiscard]] Result<Alphabet> alphabet() const { return detail::make<Alphabet>(nestrel_run_alphabet, *this); }
    [[nodiscard]] Result<View<Letter>> letters() const { return detail::view<Letter>(nestrel_run_letters, *this); }
    /// The state before each letter, and last the state after them all.
    [[nodiscard]] Result<View<State>> states() const { return detail::view<State>(nestrel_run_states, *this); }
    /// For each letter, the position of its matching return or call, or `unmatched`.
    [[nodiscard]] Result<View<std::int64_t>> matching() const {
        return detail::view<std::int64_t>(nestrel_run_matching, *this);
    }

    /// What it costs under the guide's costs and penalties, as a guided search counts it.
    [[nodiscard]] Result<std::uint64_t> cost(Guide& guide, const Context& context) const {
        const auto table = detail::guide_callbacks(guide);
        return detail::get<std::uint64_t>(nestrel_run_cost, *this, &table, &guide, context);
    }

    /// The word, with calls as `name<` and returns as `>name`.
    [[nodiscard]] Result<std::string> to_string() const { return detail::text(nestrel_run_write, *this); }
    /// Writes `to_string()`.
    friend std::ostream& operator<<(std::ostream& out, const Run& run) { return detail::print(out, run.to_string()); }
};

/// An infinite run: a stem, and then a cycle for ever. Copies share it, and so may threads.
class Lasso : public detail::Shared<nestrel_lasso> {
public:
    using Shared::Shared;

    /// A claimed lasso, which `Provider::validate` checks.
    [[nodiscard]] static Result<Lasso> create(const Run& first, const Run& repeated) {
        return detail::make<Lasso>(nestrel_lasso_new, first, repeated);
    }
#if NESTREL_EXCEPTIONS
    /// As `create`.
    Lasso(const Run& first, const Run& repeated) : Lasso(create(first, repeated)) {}
#endif

    [[nodiscard]] Result<Run> stem() const { return detail::make<Run>(nestrel_lasso_stem, *this); }
    [[nodiscard]] Result<Run> cycle() const { return detail::make<Run>(nestrel_lasso_cycle, *this); }
    /// How many calls each round of the cycle leaves pending.
    [[nodiscard]] Result<std::size_t> stack_growth() const {
        return detail::get<std::size_t>(nestrel_lasso_stack_growth, *this);
    }

    /// The two words, with a comma between them.
    [[nodiscard]] Result<std::string> to_string() const { return detail::text(nestrel_lasso_write, *this); }
    /// Writes `to_string()`.
    friend std::ostream& operator<<(std::ostream& out, const Lasso& lasso) {
        return detail::print(out, lasso.to_string());
    }
};

NESTREL_DETAIL_END
