// What users subclass: their own automata, and guides for the A* search.
#pragma once

#include "alphabet.hpp"

NESTREL_DETAIL_BEGIN

/// Where a `UserAutomaton` lists states or letters, in any order and with any repetition. It lives until the
/// method returns, and adding to it does not touch the heap.
class Output {
public:
    /// Wraps what a C callback receives.
    explicit Output(nestrel_output* borrowed) noexcept : raw_(borrowed) {}
    Output(const Output&) = delete;
    Output& operator=(const Output&) = delete;

    Result<void> add(std::uint32_t id) { return check(nestrel_output_add(raw_, &id, 1)); }
    Result<void> add_all(Span<std::uint32_t> ids) { return check(nestrel_output_add(raw_, ids.data(), ids.size())); }

private:
    friend class UserAutomaton;

    nestrel_output* raw_;
};

/// An automaton whose transitions a subclass works out on demand. It may have infinitely many states, which
/// it numbers densely from 0. A `Provider` made from it never asks a question again once it has an answer.
class UserAutomaton {
public:
    /// An automaton whose letters are those of `over`.
    explicit UserAutomaton(Alphabet over) : alphabet_(std::move(over)) {}
    virtual ~UserAutomaton() = default;

    /// The alphabet that it was made with.
    const Alphabet& alphabet() const noexcept { return alphabet_; }

    /// Lists the initial states.
    virtual Result<void> initial_states(Output& out) = 0;

    /// It is asked when the state is first listed.
    virtual Result<bool> is_final(State state) = 0;

    /// Lists the targets of a state's transitions on one letter.
    virtual Result<void> successors(State state, Via via, Letter letter, Output& out) = 0;

    /// Lists the letters of one kind on which a state may have a transition, under any stack. A letter too many
    /// is harmless, and a subtrahend is never asked. The answer is final, even if the alphabet grows.
    /// The default lists all letters of that kind that there are at that moment.
    virtual Result<void> letters(State /*state*/, Kind kind, Output& out) {
        detail::Calls calls;
        // In batches on the stack, since a hot phase must stay off the heap.
        constexpr std::size_t room = 256;
        Letter batch[room];
        for (Letter first = 0;; first = batch[room - 1] + 1) {
            const auto count =
                calls.get<std::size_t>(nestrel_alphabet_copy_letters, alphabet_, kind, first, room, +batch);
            calls.call(nestrel_output_add, out.raw_, +batch, count);
            if (count < room) return calls.result();
        }
    }

private:
    Alphabet alphabet_;
};

/// Knowledge for an A* search. Its states are those of the provider being searched.
class Guide {
public:
    /// Added to the cost of each transition into a loop head.
    std::uint64_t loop_head_penalty = 0;
    /// Added to the cost of each call.
    std::uint64_t call_penalty = 0;

    virtual ~Guide() = default;

    /// The cost of taking a transition.
    virtual Result<std::uint64_t> cost(const Transition& /*transition*/) { return 1; }
    /// A lower bound on the cost from a state to acceptance.
    virtual Result<std::uint64_t> estimate(State /*state*/) { return 0; }
    /// Whether a transition into the state costs `loop_head_penalty` more.
    virtual Result<bool> is_loop_head(State /*state*/) { return false; }
};

namespace detail {

using OwnedUser = std::shared_ptr<UserAutomaton>;

inline UserAutomaton& user(void* data) noexcept { return **static_cast<OwnedUser*>(data); }

inline nestrel_provider_callbacks user_callbacks() noexcept {
    nestrel_provider_callbacks table{};
    table.size = sizeof table;
    table.initial_states = [](void* data, nestrel_output* raw) noexcept {
        Output out(raw);
        return shield([&] { return user(data).initial_states(out); });
    };
    table.is_final = [](void* data, State state, bool* answer) noexcept {
        return shield([&] { return user(data).is_final(state); }, answer);
    };
    table.successors = [](void* data, State state, nestrel_kind kind, State top, Letter letter,
                          nestrel_output* raw) noexcept {
        Output out(raw);
        return shield([&] { return user(data).successors(state, Via(Kind(kind), top), letter, out); });
    };
    table.letters = [](void* data, State state, nestrel_kind kind, nestrel_output* raw) noexcept {
        Output out(raw);
        return shield([&] { return user(data).letters(state, Kind(kind), out); });
    };
    table.release = release<OwnedUser>;
    return table;
}

inline nestrel_guide guide_callbacks(const Guide& guide) noexcept {
    nestrel_guide table{};
    table.size = sizeof table;
    table.loop_head_penalty = guide.loop_head_penalty;
    table.call_penalty = guide.call_penalty;
    table.cost = [](void* data, const Transition* transition, std::uint64_t* answer) noexcept {
        return shield([&] { return static_cast<Guide*>(data)->cost(*transition); }, answer);
    };
    table.estimate = [](void* data, State state, std::uint64_t* answer) noexcept {
        return shield([&] { return static_cast<Guide*>(data)->estimate(state); }, answer);
    };
    table.is_loop_head = [](void* data, State state, bool* answer) noexcept {
        return shield([&] { return static_cast<Guide*>(data)->is_loop_head(state); }, answer);
    };
    return table;
}

}  // namespace detail
NESTREL_DETAIL_END
