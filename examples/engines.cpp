// Puts one question to each engine, and replays the certificates. It fails if an answer is not the one expected.
#include <chrono>
#include <iostream>
#include <nestrel.hpp>

namespace {

using nestrel::Format;
using nestrel::Problem;
using nestrel::Verdict;

bool has_a_call_that_returns(const nestrel::Context& context) {
    nestrel::Alphabet alphabet;
    nestrel::Builder builder(alphabet);
    const auto start = builder.add_state(), body = builder.add_state(), done = builder.add_state();
    builder.set_initial(start);
    builder.set_final(done);
    builder.add_call(start, alphabet.intern("f", nestrel::Kind::Call), body);
    builder.add_return(body, start, alphabet.intern("f", nestrel::Kind::Return), done);
    const nestrel::Provider automaton = builder.build(context);
    return automaton.accepting_run(nestrel::Strategy::Shortest, context).has_value();
}

bool is_certified(const Problem& problem, Verdict expected, const nestrel::Context& context) {
    const auto outcome = problem.prove(context);
    return outcome.verdict() == expected &&
           nestrel::check_certificate(outcome.certificate(), "proof.json", context).problem.is_same(problem);
}

}  // namespace

int main() try {
    nestrel::Context context;
    context.set_timeout(std::chrono::minutes(2));
    const auto parse = [&](const char* text, Format format) { return Problem::parse(text, "example", format, context); };

    const auto doubling = parse("(VAR x) (RULES double(s(x)) -> s(s(double(x))))", Format::Trs);
    const auto walk = parse("(VAR x) (RULES walk(s(x)) -> 1/2 : walk(x) || 1/2 : walk(s(s(x))))", Format::Ptrs);
    const auto length = Problem::parse_prolog("len([], 0). len([_|T], s(N)) :- len(T, N).", "len.pl", "len(o,o)", context);
    const auto counting = parse(
        "SIGNATURE count ; RULES count(n) -> 0 [n <= 0] ; count(n) -> 2 + count(n - 1) [n > 0] ;"
        "QUERY equivalence count(n) -><- 2 * n [n >= 0]",
        Format::Ctrs);
    const auto twice = nestrel::Question("twice").compare(
        nestrel::Source("int twice(int x) { return 2 * x; }", "reference.c"),
        nestrel::Source("int twice(int x) { return x + x; }", "other.c"), context);

    bool all_hold = true;
    const auto tell = [&](const char* claim, bool holds) {
        std::cout << (holds ? "ok: " : "FAILED: ") << claim << '\n';
        all_hold &= holds;
    };
    tell("the automaton accepts a word", has_a_call_that_returns(context));
    tell("doubling terminates", is_certified(doubling, Verdict::Yes, context));
    tell("the fair walk ends almost surely", is_certified(walk, Verdict::Yes, context));
    tell("the query len(L, N) runs for ever", is_certified(length, Verdict::No, context));
    tell("counting in twos is doubling", is_certified(counting, Verdict::Yes, context));
    tell("the two C functions are equivalent", is_certified(twice, Verdict::Yes, context));
    return all_hold ? 0 : 1;
} catch (const nestrel::Error& error) {
    std::cerr << "error: " << error.what() << '\n';
    return 2;
}
