// How the classes own handles and pass arguments to C. Nothing here is for users.
#pragma once

#include <chrono>
#include <memory>
#include <type_traits>
#include <utility>

#include "values.hpp"

NESTREL_DETAIL_BEGIN
namespace detail {

template <class T>
struct Free;

#define NESTREL_DETAIL_FREE(type)                                             \
    template <>                                                               \
    struct Free<type> {                                                       \
        void operator()(type* handle) const noexcept { type##_free(handle); } \
    }
NESTREL_DETAIL_FREE(nestrel_added_states);
NESTREL_DETAIL_FREE(nestrel_alphabet);
NESTREL_DETAIL_FREE(nestrel_automaton);
NESTREL_DETAIL_FREE(nestrel_buchi_inclusion);
NESTREL_DETAIL_FREE(nestrel_builder);
NESTREL_DETAIL_FREE(nestrel_constrained);
NESTREL_DETAIL_FREE(nestrel_context);
NESTREL_DETAIL_FREE(nestrel_counterexample);
NESTREL_DETAIL_FREE(nestrel_definitions);
NESTREL_DETAIL_FREE(nestrel_evidence);
NESTREL_DETAIL_FREE(nestrel_exercise);
NESTREL_DETAIL_FREE(nestrel_grading);
NESTREL_DETAIL_FREE(nestrel_inclusion);
NESTREL_DETAIL_FREE(nestrel_lasso);
NESTREL_DETAIL_FREE(nestrel_loader);
NESTREL_DETAIL_FREE(nestrel_model);
NESTREL_DETAIL_FREE(nestrel_options);
NESTREL_DETAIL_FREE(nestrel_outcome);
NESTREL_DETAIL_FREE(nestrel_pairs);
NESTREL_DETAIL_FREE(nestrel_preorder);
NESTREL_DETAIL_FREE(nestrel_problem);
NESTREL_DETAIL_FREE(nestrel_provider);
NESTREL_DETAIL_FREE(nestrel_pruner);
NESTREL_DETAIL_FREE(nestrel_question);
NESTREL_DETAIL_FREE(nestrel_report);
NESTREL_DETAIL_FREE(nestrel_rewriting);
NESTREL_DETAIL_FREE(nestrel_run);
NESTREL_DETAIL_FREE(nestrel_script);
NESTREL_DETAIL_FREE(nestrel_source);
NESTREL_DETAIL_FREE(nestrel_state_map);
NESTREL_DETAIL_FREE(nestrel_token);
NESTREL_DETAIL_FREE(nestrel_traps);
#undef NESTREL_DETAIL_FREE

/// A limit on time as the C API takes it.
template <class Rep, class Period>
std::uint64_t nanoseconds(std::chrono::duration<Rep, Period> limit) {
    // In floating point, since converting a long duration to integer nanoseconds overflows.
    const double count = std::chrono::duration<double, std::nano>(limit).count();
    return count < static_cast<double>(NESTREL_NO_TIMEOUT) ? std::uint64_t(count > 0 ? count : 0) : NESTREL_NO_TIMEOUT;
}

/// The base of the move-only classes.
template <class T>
class Unique {
public:
    using Handle = T;
    /// Takes over a handle from the C API.
    explicit Unique(T* owned) noexcept : handle_(owned) {}
    /// The handle, for the C API. This object still owns it.
    T* handle() const noexcept { return handle_.get(); }

private:
    std::unique_ptr<T, Free<T>> handle_;
};

/// The base of the classes whose copies share one handle.
template <class T>
class Shared {
public:
    using Handle = T;
    /// Takes over a handle from the C API.
    explicit Shared(T* owned) : handle_(owned, Free<T>()) {}
    /// The handle, for the C API. This object still owns it.
    T* handle() const noexcept { return handle_.get(); }

    /// An array inside `owner`.
    template <class Item>
    friend View<Item> view_of(const Shared& owner, const Item* first, std::size_t count) noexcept {
        return {owner.handle_, first, count};
    }

private:
    std::shared_ptr<T> handle_;
};

/// Receives a new handle. An observer's exception comes after the result is written, and must not leak it.
template <class T>
struct Slot {
    T* raw = nullptr;

    Slot() = default;
    Slot(const Slot&) = delete;
    Slot& operator=(const Slot&) = delete;
    ~Slot() { Free<T>()(raw); }
    T* take() noexcept { return std::exchange(raw, nullptr); }
};

// Each argument as C takes it.
inline nestrel_kind to_c(Kind value) { return static_cast<nestrel_kind>(value); }
inline nestrel_semantics to_c(Semantics value) { return static_cast<nestrel_semantics>(value); }
inline nestrel_acceptance to_c(Acceptance value) { return static_cast<nestrel_acceptance>(value); }
inline nestrel_simulation to_c(Simulation value) { return static_cast<nestrel_simulation>(value); }
inline nestrel_strategy to_c(Strategy value) { return static_cast<nestrel_strategy>(value); }
inline nestrel_limit to_c(Limit value) { return static_cast<nestrel_limit>(value); }
inline nestrel_write_callback to_c(nestrel_write_callback callback) { return callback; }
template <class T>
auto to_c(const T& object) -> decltype(object.handle()) { return object.handle(); }
template <class T, std::enable_if_t<std::is_scalar_v<T>, int> = 0>
T to_c(T value) { return value; }

template <class T>
void release(void* data) noexcept {
    delete static_cast<T*>(data);
}

}  // namespace detail
NESTREL_DETAIL_END
