// A trace-abstraction verifier for recursive Boolean programs. docs/tutorial.md walks through it.
#include <iostream>

#include "invariants.hpp"

namespace verifier {
namespace {

// An assertion can fail inside a call, but nothing returns from below `main`.
constexpr auto semantics = nestrel::Semantics::PendingCalls;

/// Accepts the paths to a failed assertion.
nestrel::Automaton error_paths(const Program& program, const nestrel::Context& context) {
    auto builder = control_flow(program);
    builder.set_final(program.error);
    return builder.build(context);
}

/// Adds an automaton of impossible paths that includes this one, unless an execution takes it.
bool refute(const Program& program, const nestrel::Run& path, std::vector<Proof>& proofs,
            const nestrel::Context& context) {
    const auto annotation = annotate(program, path);
    if (!annotation.back().empty()) return false;
    const auto interpolants = std::make_shared<Interpolants>(program, path.alphabet(), annotation);
    // Nothing makes an impossible path possible again.
    proofs.push_back({interpolants, nestrel::Provider(interpolants, context).assume_final_traps()});
    return true;
}

std::optional<nestrel::Run> find_error(const Program& program, std::vector<Proof>& proofs,
                                       const nestrel::Context& context) {
    nestrel::Provider left = error_paths(program, context);
    while (const auto path = left.accepting_run(nestrel::Strategy::Shortest, context, semantics)) {
        if (!refute(program, *path, proofs, context)) return path;
        const auto pruned = left.difference(proofs.back().provider, context).remove_dead_ends(context, semantics);
        left = pruned.automaton.reduce(nestrel::Acceptance::Finite, context, semantics).automaton;
    }
    return std::nullopt;
}

std::optional<nestrel::Run> find_error_incrementally(const Program& program, std::vector<Proof>& proofs,
                                                     const nestrel::Context& context) {
    nestrel::IncrementalInclusion inclusion(error_paths(program, context), context, semantics);
    while (const auto counterexample = inclusion.counterexample()) {
        const auto path = counterexample->run();
        if (!refute(program, path, proofs, context)) return path;
        inclusion.add(proofs.back().provider, context);
    }
    return std::nullopt;
}

}  // namespace
}  // namespace verifier

int main(int count, char** words) {
    const bool incremental = count == 3 && std::string_view(words[1]) == "--incremental";
    if (count != 2 + incremental) {
        std::cerr << "usage: verifier [--incremental] PROGRAM\n";
        return 2;
    }
    const std::string file = words[count - 1];
    try {
        const auto program = verifier::read(file, verifier::Domain::Booleans);
        nestrel::Context context;
        context.set_timeout(std::chrono::seconds(60));
        std::vector<verifier::Proof> proofs;
        const auto search = incremental ? verifier::find_error_incrementally : verifier::find_error;
        if (const auto error = search(program, proofs, context)) {
            std::cout << "UNSAFE\n";
            verifier::print_trace(program, error->letters());
        } else {
            const auto invariants = verifier::Product(program, proofs, context).invariants();
            std::cout << "SAFE\n";
            verifier::print_invariants(program, invariants);
        }
        return 0;
    } catch (const nestrel::ResourceError& stopped) {
        std::cout << "UNKNOWN: " << stopped.what() << '\n';
        return 3;
    } catch (const std::runtime_error& failure) {
        std::cerr << file << ": " << failure.what() << '\n';
        return 2;
    }
}
