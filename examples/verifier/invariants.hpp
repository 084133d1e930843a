// Turns the proofs of a safe program into an invariant at each of its locations.
#pragma once

#include <map>

#include "control_flow.hpp"
#include "interpolants.hpp"

namespace verifier {

/// Some variables and the values that they have. The upper half speaks of the entry to the procedure.
struct Cube {
    std::uint32_t known, values;
    bool operator<(const Cube& other) const { return std::pair(known, values) < std::pair(other.known, other.values); }
};

/// A disjunction.
using Invariant = std::set<Cube>;

/// The control flow, run in step with all proofs. Each of its states is a location with a conjunction of predicates.
class Product {
public:
    Product(const Program& program, const std::vector<Proof>& proofs, const nestrel::Context& context)
        : program_(program) {
        constexpr auto semantics = nestrel::Semantics::PendingCalls;
        nestrel::IncrementalInclusion inclusion(control_flow(program).build(context), context, semantics);
        // Every state is a dead end by now, and a compaction would drop them all.
        inclusion.set_automatic_compaction(false);
        for (const auto& proof : proofs) inclusion.add(proof.provider, context);
        const auto product = inclusion.remainder();
        for (const auto [caller, state] : product.reachable_pairs(context, semantics).pairs()) {
            auto& [location, conjuncts] = states_[state];
            location = *product.origin(state).left;
            reached_[caller][location].push_back(state);
            if (!conjuncts.empty()) continue;
            for (const auto added : product.origin_in_added(state, context)) {
                conjuncts.push_back(&proofs[added.automaton].interpolants->predicate(added.state));
            }
        }
    }

    /// A location is described apart for each way of entering its procedure. There it lies within what each caller that
    /// can enter so reaches. That is why a return may join any description of the exit with any of the call.
    std::vector<Invariant> invariants() const {
        // By the entry of a procedure, and then by the values there.
        std::map<unsigned, std::map<Values, std::vector<nestrel::State>>> callers;
        for (const auto& [caller, locations] : reached_) {
            if (caller == nestrel::bottom) callers[program_.start][0].push_back(caller);
            else add_entries(caller, callers);
        }
        std::vector<Invariant> found(program_.locations);
        for (const auto& [procedure, entries] : callers) {
            Values varying = 0;
            for (const auto& entry : entries) varying |= entry.first ^ entries.begin()->first;
            for (const auto& [entered, through] : entries) {
                for (const auto& [location, states] : reached_.at(through.front())) {
                    for (const Values now : valuations(location)) {
                        const auto holds = [&, at = location, old = entered](nestrel::State caller) {
                            return holds_under(caller, at, {old, now});
                        };
                        if (!std::all_of(through.begin(), through.end(), holds)) continue;
                        const auto known = varying << max_variables | (valuation_count(location) - 1);
                        found[location].insert({known, (entered << max_variables | now) & known});
                    }
                }
            }
        }
        return found;
    }

private:
    struct Conjunction {
        unsigned location;
        std::vector<const Predicate*> conjuncts;
    };

    Values valuation_count(unsigned location) const { return 1u << program_.scopes[location].size(); }

    std::vector<Values> valuations(unsigned location) const {
        std::vector<Values> all;
        while (all.size() < valuation_count(location)) all.push_back(Values(all.size()));
        return all;
    }

    bool holds_in(nestrel::State state, std::pair<Values, Values> values) const {
        const auto& conjuncts = states_.at(state).conjuncts;
        return std::all_of(conjuncts.begin(), conjuncts.end(), [&](const Predicate* it) { return it->count(values); });
    }

    bool holds_under(nestrel::State caller, unsigned location, std::pair<Values, Values> values) const {
        const auto found = reached_.at(caller).find(location);
        if (found == reached_.at(caller).end()) return false;
        const auto holds = [&](nestrel::State state) { return holds_in(state, values); };
        return std::any_of(found->second.begin(), found->second.end(), holds);
    }

    /// Notes each way in which a state of the product can enter the procedure that it calls.
    template <class Callers>
    void add_entries(nestrel::State caller, Callers& callers) const {
        const auto& [location, conjuncts] = states_.at(caller);
        std::set<Values> possible;
        if (conjuncts.empty()) {
            for (const Values now : valuations(location)) possible.insert(now);
        } else {
            for (const auto& values : *conjuncts.front()) {
                if (holds_in(caller, values)) possible.insert(values.second);
            }
        }
        for (const auto& edge : program_.edges) {
            if (edge.source != location || edge.statement.type != Statement::Type::Call) continue;
            for (const Values now : possible) {
                for (const Values entered : entries(edge.statement, program_.globals, now)) {
                    auto& through = callers[edge.target][entered];
                    if (through.empty() || through.back() != caller) through.push_back(caller);
                }
            }
        }
    }

    const Program& program_;
    std::map<nestrel::State, Conjunction> states_;
    /// By caller, and then by location.
    std::map<nestrel::State, std::map<unsigned, std::vector<nestrel::State>>> reached_;
};

/// Joins the cubes that differ in the value of one variable.
inline Invariant shortened(Invariant cubes) {
    for (std::uint32_t bit = 1; bit; bit <<= 1) {
        Invariant joined;
        for (const auto& [known, values] : cubes) {
            const bool has_twin = known & bit && cubes.count({known, values ^ bit});
            joined.insert(has_twin ? Cube{known & ~bit, values & ~bit} : Cube{known, values});
        }
        cubes = std::move(joined);
    }
    return cubes;
}

/// `old(x)` is the value with which the procedure was entered.
inline std::string formula(const Invariant& cubes, const std::vector<std::string>& scope) {
    std::string disjunction;
    for (const auto& [known, values] : shortened(cubes)) {
        std::string conjunction;
        for (unsigned bit = 0; bit < 2 * max_variables; ++bit) {
            if (!(known >> bit & 1)) continue;
            const auto& name = scope[bit % max_variables];
            conjunction += std::string(conjunction.empty() ? "" : " && ") + (values >> bit & 1 ? "" : "!") +
                           (bit < max_variables ? name : "old(" + name + ")");
        }
        disjunction += (disjunction.empty() ? "" : " || ") + (conjunction.empty() ? "true" : conjunction);
    }
    return disjunction.empty() ? "false" : disjunction;
}

/// Prints a line for each location but the error, with the line of the program that comes next.
inline void print_invariants(const Program& program, const std::vector<Invariant>& invariants) {
    std::vector<std::string> places(program.locations, "exit");
    for (const auto& [source, target, statement, caller] : program.edges) {
        if (statement.type == Statement::Type::Return) continue;
        places[source] = statement.label.substr(0, statement.label.find(':'));
    }
    for (unsigned location = 0; location < program.locations; ++location) {
        if (location == program.error) continue;
        std::cout << "location " << location << ", " << places[location] << ": "
                  << formula(invariants[location], program.scopes[location]) << '\n';
    }
}

}  // namespace verifier
