// The lazy automaton that generalises the refutation of one path.
#pragma once

#include <algorithm>
#include <nestrel.hpp>

#include "predicates.hpp"

namespace verifier {

/// What holds before each letter of a path, and last after them all. Variables start as false.
inline std::vector<Predicate> annotate(const Program& program, const nestrel::Run& path) {
    const auto letters = path.letters();
    const auto matching = path.matching();
    std::vector<Predicate> holds{Predicate{{0, 0}}};
    for (std::size_t at = 0; at < letters.size(); ++at) {
        const auto& statement = program.edges[letters[at]].statement;
        const auto call = statement.type == Statement::Type::Return ? std::size_t(matching[at]) : at;
        holds.push_back(post(holds[at], holds[call], statement, program.globals));
    }
    return holds;
}

/// Its states are predicates and its transitions are valid Hoare triples. It accepts on reaching `false`, so no
/// execution can take a path that it accepts.
class Interpolants : public nestrel::UserAutomaton {
public:
    Interpolants(const Program& program, nestrel::Alphabet over, const std::vector<Predicate>& annotation)
        : UserAutomaton(std::move(over)), program_(program), predicates_{Predicate{}} {
        for (const auto& predicate : annotation) {
            if (!std::count(predicates_.begin(), predicates_.end(), predicate)) predicates_.push_back(predicate);
        }
    }

    const Predicate& predicate(nestrel::State state) const { return predicates_[state]; }

    void initial_states(nestrel::Output& out) override { out.add(precondition); }

    bool is_final(nestrel::State state) override { return state == contradiction; }

    void successors(nestrel::State state, nestrel::Via via, nestrel::Letter letter, nestrel::Output& out) override {
        const auto& caller = predicates_[via.top == nestrel::bottom ? contradiction : via.top];
        const auto after = post(predicates_[state], caller, program_.edges[letter].statement, program_.globals);
        if (after.empty()) return out.add(contradiction);
        for (nestrel::State next = 0; next < predicates_.size(); ++next) {
            const auto& weaker = predicates_[next];
            if (std::includes(weaker.begin(), weaker.end(), after.begin(), after.end())) out.add(next);
        }
    }

private:
    static constexpr nestrel::State contradiction = 0, precondition = 1;

    const Program& program_;
    std::vector<Predicate> predicates_;
};

/// The refutation of some paths. The provider has the states of the interpolants, and caches their answers.
struct Proof {
    std::shared_ptr<Interpolants> interpolants;
    nestrel::Provider provider;
};

}  // namespace verifier
