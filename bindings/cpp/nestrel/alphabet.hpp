// Alphabets.
#pragma once

#include <string_view>

#include "calls.hpp"

NESTREL_DETAIL_BEGIN

/// Numbers letters, each a name with a kind, densely from 0. Copies share the letters, and so may threads.
class Alphabet : public detail::Shared<nestrel_alphabet> {
public:
    using Shared::Shared;
    Alphabet() : Shared(detail::construct<Handle>(nestrel_alphabet_new)) {}

    /// The letter with this name and kind, which is added if it is new.
    Result<Letter> intern(std::string_view called, Kind of_kind) const {
        return detail::get<Letter>(nestrel_alphabet_intern, *this, called.data(), called.size(), of_kind);
    }

    /// The letter with this name and kind, if there is one.
    [[nodiscard]] Result<std::optional<Letter>> find(std::string_view called, Kind of_kind) const {
        detail::Calls calls;
        const auto letter = calls.get<Letter>(nestrel_alphabet_find, *this, called.data(), called.size(), of_kind);
        return calls.result(letter == NESTREL_NO_LETTER ? std::nullopt : std::optional(letter));
    }

    [[nodiscard]] Result<std::size_t> size() const { return detail::get<std::size_t>(nestrel_alphabet_size, *this); }

    /// It lives as long as anything that uses this alphabet.
    [[nodiscard]] Result<std::string_view> name(Letter letter) const {
        return detail::text_view(nestrel_alphabet_name, *this, letter);
    }

    [[nodiscard]] Result<Kind> kind(Letter letter) const {
        return detail::get<Kind, nestrel_kind>(nestrel_alphabet_kind, *this, letter);
    }

    /// The letters of one kind that there are now, in rising order.
    [[nodiscard]] Result<std::vector<Letter>> letters_of(Kind of_kind) const {
        detail::Calls calls;
        std::vector<Letter> found(calls.get<std::size_t>(nestrel_alphabet_size, *this));
        found.resize(
            calls.get<std::size_t>(nestrel_alphabet_copy_letters, *this, of_kind, 0u, found.size(), found.data()));
        return calls.result(std::move(found));
    }
};

NESTREL_DETAIL_END
