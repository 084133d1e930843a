// A benchmark: small calls, and a provider that the user defines, through the C API and through the C++ wrapper.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <nestrel.hpp>

namespace {

constexpr nestrel::State chain_length = 20000;

// Each state leads to the next on any letter, and none is final.
struct Chain : nestrel::UserAutomaton {
    using UserAutomaton::UserAutomaton;

    void initial_states(nestrel::Output& out) override { out.add(0); }
    bool is_final(nestrel::State) override { return false; }
    void successors(nestrel::State state, nestrel::Via, nestrel::Letter, nestrel::Output& out) override {
        if (state + 1 < chain_length) out.add(state + 1);
    }
};

nestrel_provider_callbacks chain_in_c() {
    nestrel_provider_callbacks table{};
    table.size = sizeof table;
    table.initial_states = [](void*, nestrel_output* out) {
        const nestrel_state first = 0;
        return nestrel_output_add(out, &first, 1);
    };
    table.is_final = [](void*, nestrel_state, bool* is_final) -> nestrel_status {
        *is_final = false;
        return NESTREL_STATUS_OK;
    };
    table.successors = [](void*, nestrel_state state, nestrel_kind, nestrel_state, nestrel_letter, nestrel_output* out) {
        const nestrel_state next = state + 1;
        return nestrel_output_add(out, &next, next < chain_length ? 1 : 0);
    };
    return table;
}

// `work` tells whether it has got the right answer.
template <class Work>
void report(const char* what, int rounds, double items, Work work) {
    const auto start = std::chrono::steady_clock::now();
    for (int round = 0; round < rounds; ++round) {
        if (!work()) std::exit(1);
    }
    const std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    std::printf("%-32s %8.3f us\n", what, time.count() / rounds / items);
}

bool is_empty_in_c(const nestrel_provider* provider, const nestrel::Context& context) {
    bool is_empty = false;
    const auto status = nestrel_provider_is_empty(provider, NESTREL_SEMANTICS_OPEN, context.handle(), &is_empty);
    return status == NESTREL_STATUS_OK && is_empty;
}

}  // namespace

int main() {
    nestrel::Context context;
    nestrel::Alphabet alphabet;
    nestrel::Builder builder(alphabet);
    const auto only = builder.add_state();
    builder.set_initial(only);
    builder.add_internal(only, alphabet.intern("a", nestrel::Kind::Internal), only);
    const nestrel::Provider one = builder.build(context);

    report("C: is_final", 1000000, 1, [&] {
        bool is_final = true;
        return nestrel_provider_is_final(one.handle(), only, &is_final) == NESTREL_STATUS_OK && !is_final;
    });
    report("C++: is_final", 1000000, 1, [&] { return !one.is_final(only); });
    report("C: is_empty", 100000, 1, [&] { return is_empty_in_c(one.handle(), context); });
    report("C++: is_empty", 100000, 1, [&] { return one.is_empty(context); });
    report("C: a user's state", 20, chain_length, [&] {
        const auto table = chain_in_c();
        nestrel_provider* chain = nullptr;
        const auto status = nestrel_provider_new(alphabet.handle(), &table, nullptr, context.handle(), &chain);
        const bool is_empty = status == NESTREL_STATUS_OK && is_empty_in_c(chain, context);
        nestrel_provider_free(chain);
        return is_empty;
    });
    report("C++: a user's state", 20, chain_length,
           [&] { return nestrel::Provider(std::make_shared<Chain>(alphabet), context).is_empty(context); });
}
