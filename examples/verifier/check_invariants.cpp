// Checks the verifier's invariants, which it reads from stdin, by trying every value at every statement.
// It shares only the parser with the verifier, and does not use Nestrel.
#include <iostream>
#include <set>
#include <sstream>

#include "program.hpp"

using namespace verifier;

namespace {

/// The values at the entry of the procedure and the values now, with a bit for each variable.
using Configuration = std::pair<unsigned, unsigned>;

std::set<bool> evaluate(const Expression& expression, unsigned now) {
    using Op = Expression::Op;
    if (expression.op == Op::Any) return {false, true};
    if (expression.op == Op::Variable) return {(now >> expression.variable & 1) != 0};
    if (expression.operands.empty()) return {expression.op == Op::True};
    std::set<bool> results;
    for (const bool left : evaluate(expression.operands.front(), now)) {
        for (const bool right : evaluate(expression.operands.back(), now)) {
            if (expression.op == Op::Not) results.insert(!left);
            else if (expression.op == Op::Equal) results.insert(left == right);
            else results.insert(expression.op == Op::And ? left && right : left || right);
        }
    }
    return results;
}

bool satisfies(const std::string& formula, const std::vector<std::string>& scope, Configuration values) {
    std::istringstream words(formula);
    bool conjunction = true;
    for (std::string word; words >> word && !(word == "||" && conjunction);) {
        if (word == "||") conjunction = true;
        if (word == "false") conjunction = false;
        for (std::size_t bit = 0; bit < scope.size(); ++bit) {
            // A literal fails if it is the opposite of what holds.
            const auto opposite = [&](unsigned of) { return of >> bit & 1 ? "!" : ""; };
            if (word == opposite(values.second) + scope[bit]) conjunction = false;
            if (word == opposite(values.first) + ("old(" + scope[bit] + ")")) conjunction = false;
        }
    }
    return conjunction;
}

/// For each location, what its line of the input allows. A location without a line allows nothing.
std::vector<std::set<Configuration>> read_invariants(const Program& program) {
    std::vector<std::set<Configuration>> allowed(program.locations);
    for (std::string line; std::getline(std::cin, line);) {
        if (line == "SAFE") continue;
        const auto location = std::stoul(line.substr(line.find(' ')));
        const auto& scope = program.scopes.at(location);
        for (unsigned old = 0; old < 1u << scope.size(); ++old) {
            for (unsigned now = 0; now < 1u << scope.size(); ++now) {
                if (satisfies(line.substr(line.find(':') + 1), scope, {old, now})) allowed[location].insert({old, now});
            }
        }
    }
    return allowed;
}

/// Whether a call from `now` can give its callee these values. The callee's locals start as false.
bool enters(const Program& program, const Statement& call, unsigned now, unsigned entered) {
    bool fits = (now ^ entered) % (1u << program.globals) == 0;
    unsigned bit = program.globals;
    for (const auto& argument : call.operands) fits = evaluate(argument, now).count(entered >> bit++ & 1) && fits;
    return fits && entered >> bit == 0;
}

std::set<Configuration> after(const Program& program, const Edge& edge,
                              const std::vector<std::set<Configuration>>& allowed) {
    const auto& statement = edge.statement;
    std::set<Configuration> reached;
    for (const auto& [old, now] : allowed[edge.source]) {
        if (statement.type == Statement::Type::Assume) {
            if (evaluate(statement.operands[0], now).count(true)) reached.insert({old, now});
        } else if (statement.type == Statement::Type::Assign) {
            const unsigned bit = 1u << statement.variable;
            for (const bool value : evaluate(statement.operands[0], now)) {
                reached.insert({old, value ? now | bit : now & ~bit});
            }
        } else if (statement.type == Statement::Type::Call) {
            for (unsigned entered = 0; entered < 1u << program.scopes[edge.target].size(); ++entered) {
                if (enters(program, statement, now, entered)) reached.insert({entered, entered});
            }
        } else {
            for (const auto& [outer, before] : allowed[edge.caller]) {
                const unsigned locals = before >> program.globals << program.globals;
                if (!enters(program, statement, before, old)) continue;
                reached.insert({outer, locals | now % (1u << program.globals)});
            }
        }
    }
    return reached;
}

/// The first reason why the invariants are no proof, or nothing.
std::string fault(const Program& program, const std::vector<std::set<Configuration>>& allowed) {
    if (!allowed[program.start].count({0, 0})) return "the start is not allowed";
    if (!allowed[program.error].empty()) return "the error is allowed";
    for (const auto& edge : program.edges) {
        for (const auto& reached : after(program, edge, allowed)) {
            if (!allowed[edge.target].count(reached)) return "not preserved by " + edge.statement.label;
        }
    }
    return "";
}

}  // namespace

int main(int count, char** words) {
    if (count != 2) {
        std::cerr << "usage: verifier PROGRAM | check_invariants PROGRAM\n";
        return 2;
    }
    try {
        const auto program = read(words[1], Domain::Booleans);
        const auto reason = fault(program, read_invariants(program));
        std::cout << (reason.empty() ? "CONFIRMED" : "REFUTED: " + reason) << '\n';
        return !reason.empty();
    } catch (const std::exception& failure) {
        std::cerr << "cannot read the program or its invariants: " << failure.what() << '\n';
        return 2;
    }
}
