// Ids, enums and ranges.
#pragma once

#include <nestrel.h>

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <utility>
#include <vector>

#include "mode.hpp"

NESTREL_DETAIL_BEGIN

using State = nestrel_state;
using Letter = nestrel_letter;
/// `{source, top, letter, target}`, where `top` is `bottom` except in a matched return.
using Transition = nestrel_transition;
/// `{down, up}`: a member of a determinised state.
using Pair = nestrel_pair;
/// `{automaton, state}`: a state of the automaton that was added to an `IncrementalInclusion` under that number.
using AddedState = nestrel_added_state;

/// What a pending return reads from the empty stack.
inline constexpr State bottom = NESTREL_BOTTOM;
/// In a state map, the image of a state that was dropped.
inline constexpr State no_state = NESTREL_NO_STATE;
/// The matching position of an internal letter, a pending call and a pending return.
inline constexpr std::int64_t unmatched = NESTREL_UNMATCHED;

enum class Kind : std::uint32_t {
    Internal = NESTREL_KIND_INTERNAL,
    Call = NESTREL_KIND_CALL,
    Return = NESTREL_KIND_RETURN,
};

/// Which nested words exist: all, those without pending returns, or the well-matched ones.
enum class Semantics : std::uint32_t {
    Open = NESTREL_SEMANTICS_OPEN,
    PendingCalls = NESTREL_SEMANTICS_PENDING_CALLS,
    Closed = NESTREL_SEMANTICS_CLOSED,
};

/// Which language an operation must keep.
enum class Acceptance : std::uint32_t {
    Finite = NESTREL_ACCEPTANCE_FINITE,
    Buchi = NESTREL_ACCEPTANCE_BUCHI,
};

enum class Simulation : std::uint32_t {
    Direct = NESTREL_SIMULATION_DIRECT,
    Delayed = NESTREL_SIMULATION_DELAYED,
};

enum class Strategy : std::uint32_t {
    Fifo = NESTREL_STRATEGY_FIFO,
    Shortest = NESTREL_STRATEGY_SHORTEST,
};

enum class Limit : std::uint32_t {
    States = NESTREL_LIMIT_STATES,
    RelationPairs = NESTREL_LIMIT_RELATION_PAIRS,
    Transitions = NESTREL_LIMIT_TRANSITIONS,
    WitnessLength = NESTREL_LIMIT_WITNESS_LENGTH,
    WorkspaceBytes = NESTREL_LIMIT_WORKSPACE_BYTES,
    MemoryBytes = NESTREL_LIMIT_MEMORY_BYTES,
};

/// Which transitions of a state a query is about. Only returns have a `top`, the state that made the call.
struct Via {
    Kind kind;  ///< The kind of their letters.
    State top;  ///< The state that a return pops, or `bottom`.

    /// A `Kind` alone converts to its transitions under the empty stack.
    constexpr Via(Kind of_kind, State under_top = bottom) noexcept : kind(of_kind), top(under_top) {}
};

/// An array that a function only reads while it runs.
template <class T>
class Span {
public:
    ///@{
    /// As in a standard container.
    using value_type = T;
    using iterator = const T*;
    using const_iterator = const T*;
    ///@}

    Span() = default;
    /// Borrows `count` items.
    template <class U>
    Span(U* first, std::size_t count) noexcept : first_(first), count_(count) {}
    /// Borrows the items of a vector.
    Span(const std::vector<T>& items) noexcept : Span(items.data(), items.size()) {}
    /// Borrows a list in braces, which lives until the end of the statement.
    Span(std::initializer_list<T> items) noexcept : Span(items.begin(), items.size()) {}

    ///@{
    /// As in a standard container.
    const T* data() const noexcept { return first_; }
    std::size_t size() const noexcept { return count_; }
    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
    const T* begin() const noexcept { return first_; }
    const T* end() const noexcept { return first_ + count_; }
    const T& operator[](std::size_t position) const noexcept { return first_[position]; }
    ///@}

    /// A copy of the items.
    std::vector<T> to_vector() const { return std::vector<T>(begin(), end()); }

private:
    const T* first_ = nullptr;
    std::size_t count_ = 0;
};

/// An array inside the library. It keeps its owner alive, so a range-for over a temporary is safe.
template <class T>
class View : public Span<T> {
public:
    View() = default;
    /// `count` items that `owner` keeps alive.
    View(std::shared_ptr<const void> owner, const T* first, std::size_t count) noexcept
        : Span<T>(first, count), owner_(std::move(owner)) {}

private:
    std::shared_ptr<const void> owner_;
};

/// The `NESTREL_VERSION` of the library that is running.
inline std::uint32_t version() noexcept { return nestrel_version(); }

NESTREL_DETAIL_END
