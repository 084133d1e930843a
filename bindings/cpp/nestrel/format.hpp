// Reading and writing AutomataScript, HOA, `.ba` and `.mata`, and writing DOT.
// A stream that refuses the text is an `Error`.
#pragma once

#include "automaton.hpp"
#include "run.hpp"

NESTREL_DETAIL_BEGIN

/// An automaton that a text defines.
struct Definition {
    std::string name;     ///< The identifier that it has there.
    Automaton automaton;  ///< What the identifier stands for.
};

namespace detail {

/// Calls a function whose first parameters are a text and its file, and whose last receives definitions.
template <class Function, class... Arguments>
Result<std::vector<Definition>> read(Function function, std::string_view source, std::string_view file,
                                     const Arguments&... arguments) {
    Calls calls;
    const auto list = calls.make<Unique<nestrel_definitions>>(function, source.data(), source.size(), file.data(),
                                                              file.size(), arguments...);
    const auto count = calls.get<std::size_t>(nestrel_definitions_count, list);
    std::vector<Definition> definitions;
    for (std::size_t index = 0; index < count; ++index) {
        definitions.push_back({std::string(calls.text_view(nestrel_definitions_name, list, index)),
                               calls.make<Automaton>(nestrel_definitions_automaton, list, index)});
    }
    return calls.result(std::move(definitions));
}

}  // namespace detail

/// The automata that `source` defines, in its order. `file` only appears in errors. All letters are added to
/// `alphabet`; without one, each automaton has just those that it declares.
[[nodiscard]] inline Result<std::vector<Definition>> read_ats(std::string_view source, std::string_view file,
                                                              const Context& context,
                                                              const std::optional<Alphabet>& alphabet = std::nullopt) {
    return detail::read(nestrel_definitions_read_ats, source, file, alphabet ? alphabet->handle() : nullptr, context);
}

[[nodiscard]] inline Result<std::vector<Definition>> read_hoa(std::string_view source, std::string_view file,
                                                              const Context& context) {
    return detail::read(nestrel_definitions_read_hoa, source, file, context);
}

[[nodiscard]] inline Result<std::vector<Definition>> read_mata(std::string_view source, std::string_view file,
                                                               const Context& context) {
    return detail::read(nestrel_definitions_read_mata, source, file, context);
}

[[nodiscard]] inline Result<Automaton> read_ba(std::string_view source, std::string_view file, const Context& context) {
    return detail::make<Automaton>(nestrel_automaton_read_ba, source.data(), source.size(), file.data(), file.size(),
                                   context);
}

[[nodiscard]] inline Result<std::vector<Definition>> read_automata(std::string_view source, std::string_view file,
                                                                   const Context& context) {
    return detail::read(nestrel_definitions_read, source, file, context);
}

[[nodiscard]] inline Result<std::pair<Automaton, Automaton>> unite_alphabets(const Automaton& first,
                                                                             const Automaton& second,
                                                                             const Context& context) {
    detail::Calls calls;
    detail::Slot<nestrel_automaton> left;
    auto right = calls.make<Automaton>(nestrel_automaton_unite_alphabets, first, second, context, &left.raw);
    return calls.result(std::pair(Automaton(left.take()), std::move(right)));
}

/// Writes the definition of `name`, which must be an identifier and no keyword.
inline Result<void> write_ats(std::ostream& out, const Automaton& automaton, std::string_view name,
                              const Context& context) {
    return detail::call(nestrel_automaton_write_ats, automaton, name.data(), name.size(), context,
                        detail::write_to_stream, &out);
}

/// Writes the word as a literal such as `[f< "x := 0" >f]`.
inline Result<void> write_ats(std::ostream& out, const Run& run, const Context& context) {
    return detail::call(nestrel_run_write_ats, run, context, detail::write_to_stream, &out);
}

/// Writes the word as a literal such as `[a, f< b]`.
inline Result<void> write_ats(std::ostream& out, const Lasso& lasso, const Context& context) {
    return detail::call(nestrel_lasso_write_ats, lasso, context, detail::write_to_stream, &out);
}

inline Result<void> write_hoa(std::ostream& out, const Automaton& automaton, std::string_view name,
                              const Context& context) {
    return detail::call(nestrel_automaton_write_hoa, automaton, name.data(), name.size(), context,
                        detail::write_to_stream, &out);
}

inline Result<void> write_ba(std::ostream& out, const Automaton& automaton, const Context& context) {
    return detail::call(nestrel_automaton_write_ba, automaton, context, detail::write_to_stream, &out);
}

inline Result<void> write_mata(std::ostream& out, const Automaton& automaton, const Context& context) {
    return detail::call(nestrel_automaton_write_mata, automaton, context, detail::write_to_stream, &out);
}

inline Result<void> write_dot(std::ostream& out, const Automaton& automaton, std::string_view name,
                              const Context& context) {
    return detail::call(nestrel_automaton_write_dot, automaton, name.data(), name.size(), context,
                        detail::write_to_stream, &out);
}

NESTREL_DETAIL_END
