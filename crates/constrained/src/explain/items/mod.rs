//! What a proof has found, as data about the problem as it was given.

mod ranking;
mod smtlib;

use std::sync::Arc;

use nestrel_proof::Proof;
use nestrel_proof::evidence::{Item, Kind, Parameter, Term};
use ranking::{Case, Condition};
use smtlib::{Writer, conjunction, operator, quantified};

use crate::Constrained;
use crate::kernel::counterexample::Peak;
use crate::kernel::induction::plan::{Point, Role};
use crate::kernel::induction::{Cases, Equation, Lemmas};
use crate::kernel::lockstep::Lockstep;
use crate::kernel::lockstep::positions::redex;
use crate::kernel::simplification::{Positions, Simplified};
use crate::kernel::termination::recurrence::{Recurrence, Replay};
use crate::kernel::termination::{self, ends};
use crate::kernel::{Evidence, Goal, Step};
use crate::system::{Rule, System, distinct_name};
use crate::terms::{Expr, Sort, Symbol, Value, tightest};

/// Where an item stands.
struct Place {
    at: String,
    parameters: Vec<Parameter>,
    /// For each variable of the proof's terms, the parameter that it is.
    variables: Vec<Arc<str>>,
}

impl Place {
    fn item(&self, goal: usize, kind: Kind, terms: Vec<Term>) -> Item {
        Item::new(goal, kind, self.at.clone(), self.parameters.clone(), terms)
    }

    /// The variables' names, and then all that a new variable must differ from.
    fn names(&self) -> Vec<Arc<str>> {
        self.variables
            .iter()
            .cloned()
            .chain(self.parameters.iter().map(|parameter| parameter.name.as_str().into()))
            .collect()
    }
}

struct Collector<'a> {
    given: &'a System,
    writer: Writer<'a>,
    items: &'a mut Vec<Item>,
}

pub(crate) fn items(proof: &Proof<Constrained>) -> Vec<Item> {
    let Goal::Input(problem) = proof.goal else { return Vec::new() };
    let (given, mut items) = (problem.system(), Vec::new());
    let unchanged: Positions = Simplified::unchanged(given.clone()).positions;
    let positions = match proof.evidence {
        Evidence::Simplified(positions) | Evidence::Recurrence(Replay { positions, .. }) => positions,
        _ => &unchanged,
    };
    let writer = Writer { given: &problem.signature, signature: &problem.signature, positions };
    let mut collector = Collector { given: &given, writer, items: &mut items };
    match (proof.step, proof.evidence) {
        (Step::Equations { .. }, _) => {
            for proof in &proof.subproofs {
                match (proof.goal, proof.step) {
                    (Goal::Equation(goal), Step::Lockstep(step)) => collector.lockstep(proof, goal, step),
                    _ => collector.induction(proof),
                }
            }
        }
        (Step::Pairs(_) | Step::Summaries(..), _) => {
            let places: Vec<_> = (0..given.rules.len()).map(|symbol| collector.symbol(symbol)).collect();
            for proof in &proof.subproofs {
                collector.invariants(proof, &places);
                collector.ranking_functions(proof, &|location| &places[location]);
            }
        }
        (Step::Difference(found), _) => collector.instance(
            format!("equation {}", found.equation + 1),
            &problem.equations[found.equation],
            &found.values,
        ),
        (Step::Peak(Peak { rules }), _) => {
            for (index, values) in rules {
                collector.instance(format!("rule {}", index + 1), &problem.rules[*index], values);
            }
        }
        (Step::Stuck(found), _) => collector.call(found.symbol, &found.values),
        (Step::Recurrence(found), Evidence::Recurrence(replay)) => collector.recurrence(found, replay),
        _ => {}
    }
    items
}

/// For an engine that runs its own inputs: each one's name, its theory sort and its value.
pub fn counterexample_item(at: String, values: &[(Arc<str>, Sort, Value)]) -> Item {
    let (signature, positions) = Default::default();
    let writer = Writer { given: &signature, signature: &signature, positions: &positions };
    let parameters = values.iter().map(|(name, sort, _)| writer.parameter(name, sort)).collect();
    let terms =
        values.iter().filter_map(|(_, sort, value)| writer.term(&value.to_term(sort, &signature), &[]));
    Item::new(1, Kind::Counterexample, at, parameters, terms.collect())
}

impl Collector<'_> {
    fn parameters(&self, names: &[Arc<str>], sorts: &[Sort]) -> Vec<Parameter> {
        names.iter().zip(sorts).map(|(name, sort)| self.writer.parameter(name, sort)).collect()
    }

    fn symbol(&self, symbol: Symbol) -> Place {
        let (names, declaration) = (self.given.parameters(symbol), &self.given.signature.symbols[symbol]);
        Place {
            at: declaration.name.to_string(),
            parameters: self.parameters(&names, &declaration.arguments),
            variables: self.writer.positions[symbol]
                .iter()
                .map(|&position| names[position].clone())
                .collect(),
        }
    }

    fn counterexample(&mut self, place: &Place, values: Option<Vec<Expr>>) {
        let terms = values.and_then(|values| self.writer.terms(&values, &[]));
        self.items.extend(terms.map(|terms| place.item(1, Kind::Counterexample, terms)));
    }

    fn instance(&mut self, at: String, rule: &Rule, values: &[Expr]) {
        let place =
            Place { at, parameters: self.parameters(&rule.names, &rule.sorts), variables: Vec::new() };
        self.counterexample(&place, Some(values.to_vec()));
    }

    fn call(&mut self, symbol: Symbol, values: &[Expr]) {
        self.counterexample(&self.symbol(symbol), self.writer.all_arguments(symbol, values));
    }

    /// The conjuncts of the formula that can be stated in SMT-LIB.
    fn conjuncts(&self, formula: &Expr, place: &Place) -> Vec<Term> {
        let names = place.names();
        formula.conjuncts().iter().filter_map(|conjunct| self.writer.term(conjunct, &names)).collect()
    }

    fn recurrence(&mut self, found: &Recurrence, replay: &Replay) {
        self.call(found.start, &found.values);
        let place = self.symbol(replay.location);
        self.items.push(place.item(1, Kind::RecurrentSet, self.conjuncts(&found.set, &place)));
    }

    fn invariants(&mut self, proof: &Proof<Constrained>, places: &[Place]) {
        let (goal, step, _) = ranking::parts(proof);
        if let (termination::Step::Invariants(invariants), Some((_, rules))) = (step, &goal.context) {
            // At a location that no transition leaves, the step has shown nothing about the rules that lead there.
            for (&location, formula) in
                invariants.iter().filter(|(at, _)| rules.iter().any(|rule| ends(rule)[0] == **at))
            {
                let item = places[location].item(
                    proof.number,
                    Kind::Invariant,
                    self.conjuncts(formula, &places[location]),
                );
                let is_new = self
                    .items
                    .iter()
                    .all(|old| (old.kind, &old.at, &old.terms) != (item.kind, &item.at, &item.terms));
                self.items.extend((is_new && !item.terms.is_empty()).then_some(item));
            }
        }
        proof.subproofs.iter().for_each(|proof| self.invariants(proof, places));
    }

    /// Adds a ranking function for each strongly connected component.
    fn ranking_functions<'p>(&mut self, proof: &Proof<Constrained>, place_of: &dyn Fn(Symbol) -> &'p Place) {
        if let (_, termination::Step::Graph, _) = ranking::parts(proof) {
            return proof.subproofs.iter().for_each(|proof| self.ranking_functions(proof, place_of));
        }
        let (function, order) = (ranking::function(proof), ranking::order(proof));
        let length = function.values().flatten().map(|case| case.components.len()).fold(1, usize::max);
        let cases = function
            .into_iter()
            .flat_map(|(location, cases)| cases.into_iter().map(move |case| (location, case)));
        let items = cases.map(|(location, Case { when, mut components })| {
            let place = place_of(location);
            components.resize(length, Expr::integer(0));
            let mut item = place.item(
                proof.number,
                Kind::RankingFunction,
                self.writer.terms(&components, &place.names())?,
            );
            item.order = Some(order);
            if !when.is_empty() {
                item.when = Some(self.condition(&when, place)?);
            }
            Some(item)
        });
        let items: Option<Vec<_>> = items.collect();
        self.items.extend(items.into_iter().flatten());
    }

    /// All the conditions as one formula. Only the last transition counts, since unrolling adds to a guard.
    fn condition(&self, conditions: &[Condition], place: &Place) -> Option<Term> {
        let (mut formulas, mut enabled) = (Vec::new(), None);
        for condition in conditions {
            match condition {
                Condition::Formula(formula) => formulas.extend(formula.conjuncts()),
                Condition::Enabled(rule) => enabled = Some(rule),
            }
        }
        let (mut names, mut open) = (place.names(), Vec::new());
        if let Some(rule) = enabled {
            for (variable, sort) in rule.sorts.iter().enumerate().skip(place.variables.len()) {
                let name = distinct_name(&rule.names[variable], &names);
                open.extend(rule.guard.mentions(variable).then(|| self.writer.parameter(&name, sort)));
                names.insert(variable, name);
            }
            formulas.extend(rule.guard.conjuncts());
        }
        Some(quantified("exists", open, conjunction(self.writer.terms(&tightest(formulas), &names)?)))
    }

    /// The parameters are the symbol's, and then the point's other variables: the result, the arguments of the call that
    /// a loop is in, and the equation's variables.
    fn point(&self, point: &Point, goal: &Equation) -> Place {
        let (inputs, entry) =
            (goal.equation.sorts.len(), goal.system.signature.symbols[point.frame].arguments.len());
        let (symbol, first) = match point.role {
            Role::Loop(head) => (head, inputs + entry),
            Role::Entry | Role::Result => (point.frame, inputs),
        };
        let (mut place, mut variables) = (self.symbol(symbol), point.names.clone());
        let last = first + place.variables.len();
        variables[first..last].clone_from_slice(&place.variables);
        for variable in (last..variables.len()).chain(inputs..first).chain(0..inputs) {
            variables[variable] = distinct_name(&point.names[variable], &place.names());
            place.parameters.push(self.writer.parameter(&variables[variable], &point.sorts[variable]));
        }
        Place { variables, ..place }
    }

    fn induction(&mut self, proof: &Proof<Constrained>) {
        let (Goal::Equation(goal), Step::Induction(lemmas), Evidence::Induction(Cases { system, plan, .. })) =
            (proof.goal, proof.step, proof.evidence)
        else {
            unreachable!("the kernel has accepted the step")
        };
        let writer = Writer { signature: &system.signature, ..self.writer };
        let mut collector = Collector { given: self.given, writer, items: self.items };
        collector.definitions(proof.number, lemmas);
        let places: Vec<_> = plan.points.iter().map(|point| collector.point(point, goal)).collect();
        for (place, formula) in places.iter().zip(&lemmas.formulas) {
            let terms = collector.conjuncts(formula, place);
            collector.items.extend((!terms.is_empty()).then(|| place.item(proof.number, Kind::Lemma, terms)));
        }
        for proof in &proof.subproofs {
            collector.ranking_functions(proof, &|location| &places[location - system.rules.len()]);
        }
    }

    /// A relation stands at the two symbols that are rewritten next, or at the two calls whose results it is about.
    fn lockstep(&mut self, proof: &Proof<Constrained>, goal: &Equation, step: &Lockstep) {
        let place = |number: usize| {
            let pair = number.checked_sub(step.pairs.len()).map_or(number, |call| step.calls[call].entry);
            let heads = step.pairs[pair]
                .positions
                .each_ref()
                .map(|position| redex(position).map_or("", |(head, _)| self.given.signature.name(head)));
            let variables = step.variables(goal, number);
            let parameters = self.parameters(&variables.names, &variables.sorts);
            Place { at: heads.join(" ~ "), parameters, variables: variables.names }
        };
        let places: Vec<_> = (0..step.count()).map(place).collect();
        for (place, relation) in places.iter().zip(step.relations()) {
            let terms = self.conjuncts(&relation, place);
            self.items.extend((!terms.is_empty()).then(|| place.item(proof.number, Kind::Relation, terms)));
        }
        for proof in &proof.subproofs {
            self.ranking_functions(proof, &|location| &places[location - goal.system.rules.len()]);
        }
    }

    /// A lemma for each rule of a function that the proof has defined.
    fn definitions(&mut self, goal: usize, lemmas: &Lemmas) {
        for (declaration, rules) in &lemmas.auxiliary {
            for rule in rules {
                let Some([lhs, rhs, guard]) = self
                    .writer
                    .terms(&rule.parts().map(Expr::clone), &rule.names)
                    .and_then(|parts| <[Term; 3]>::try_from(parts).ok())
                else {
                    continue;
                };
                let parameters = self.parameters(&rule.names, &rule.sorts);
                let formula = operator("=>", vec![guard, operator("=", vec![lhs, rhs])]);
                self.items.push(Item::new(goal, Kind::Lemma, &*declaration.name, parameters, vec![formula]));
            }
        }
    }
}
