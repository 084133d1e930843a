//! From the calls of a well-moded program to transitions over the integers.
//!
//! Each input of a predicate becomes its [value](super::arithmetic), and its size if the calls take terms apart. A call
//! becomes a transition, whose guard has the tests before it. What the atoms before it give is arbitrary. So a sequence
//! of calls gives a sequence of transitions.

use std::sync::Arc;

use nestrel_constrained::kernel::termination::Transitions;
use nestrel_constrained::system::Rule;
use nestrel_constrained::terms::{Declaration, Expr, Op, Signature, Sort};
use nestrel_proof::math::graph;
use nestrel_proof::term::Term;
use nestrel_proof::{Effort, Halt, require_room};

use super::arithmetic::Values;
use super::calls::{Arithmetic, Atom, Call, Calls, ModedProgram};
use super::modes::Flow;

struct Translation<'a> {
    program: &'a ModedProgram,
    arithmetic: &'a Arithmetic,
    signature: Signature,
    has_sizes: bool,
}

pub(crate) fn translate(goal: &Calls, effort: &Effort) -> Result<Transitions, Halt> {
    let program = &*goal.program;
    let arithmetic = program.arithmetic.as_ref().ok_or_else(|| Halt::invalid("the program has no tests"))?;
    let mut patterns = goal.calls.iter().flat_map(|&call| &program.parts(call).0.inputs);
    let has_sizes = patterns.any(|input| !input.arguments().is_empty());
    let location = |predicate: usize| Declaration {
        name: program.predicates[predicate].name(&program.signature).into(),
        arguments: vec![Sort::Int; program.count(predicate, Flow::Input) * (1 + usize::from(has_sizes))],
        result: Sort::Int,
        is_constructor: false,
    };
    let signature =
        Signature { sorts: Vec::new(), symbols: (0..program.predicates.len()).map(location).collect() };
    let translation = Translation { program, arithmetic, signature, has_sizes };
    let rules = |calls: &[Call]| -> Result<Vec<_>, Halt> {
        calls.iter().map(|&call| translation.rule(call, effort)).collect()
    };
    // The context has every call that can lie on the way from the query to the goal's calls.
    let (mut context, mut callers) =
        (Vec::from_iter(program.calls()), vec![Vec::new(); program.predicates.len()]);
    effort.spend(context.len() + callers.len())?;
    for (head, _, callee) in context.iter().map(|&call| program.parts(call)) {
        callers[callee.predicate].push(head.predicate);
    }
    let heads = goal.calls.iter().map(|&call| program.parts(call).0.predicate);
    let leads_there = graph::reachable(callers.len(), heads, |callee| callers[callee].iter().copied());
    context.retain(|&call| leads_there[program.parts(call).2.predicate]);
    let (rules, context) = (rules(&goal.calls)?, Some((program.entry, rules(&context)?.into())));
    Ok(Transitions { signature: Arc::new(translation.signature), rules, context })
}

impl Translation<'_> {
    /// The clause's variables stand for their values. Their sizes come next, and then the parameters of the head.
    fn rule(&self, call: Call, effort: &Effort) -> Result<Rule, Halt> {
        let (clause, (head, _, callee)) = (&self.program.clauses[call.clause], self.program.parts(call));
        let (count, sorts) = (clause.variables, &self.signature.symbols[head.predicate].arguments);
        let tests = clause.tests_before(call.index);
        let terms = head.inputs.iter().chain(&callee.inputs).chain(tests.clone());
        effort.spend(count + 30 * terms.map(Term::size).sum::<usize>())?;
        let parameters = Expr::variables_of(sorts, 2 * count);
        let mut values = Values::new(&self.arithmetic.signature, 2 * count + parameters.len());
        let mut measures = |atom: &Atom| {
            let sizes = atom.inputs.iter().filter(|_| self.has_sizes).map(|input| size(input, count));
            Vec::from_iter(atom.inputs.iter().map(|input| values.of(input)).chain(sizes))
        };
        let (before, after) = (measures(head), measures(callee));
        let mut guard =
            Vec::from_iter(parameters.iter().zip(&before).map(|(name, value)| name.equals(value)));
        guard.extend(tests.map(|test| values.formula(self.arithmetic.tests, test)));
        let sized =
            head.inputs.iter().chain(&callee.inputs).filter(|_| self.has_sizes).flat_map(Term::variables);
        guard.extend(
            sized.map(|part| Expr::integer(0).at_most(&Expr::variable(count + part.index(), Sort::Int))),
        );
        let numbered =
            |stem: &'static str, count| (1..=count).map(move |number| format!("{stem}{number}").into());
        let names = numbered("v", count).chain(numbered("s", count));
        let names = names
            .chain(numbered("value", head.inputs.len()))
            .chain(numbered("size", sorts.len() - head.inputs.len()));
        let sides = [(head, parameters), (callee, after)]
            .map(|(atom, all)| self.signature.apply(atom.predicate, all));
        let guard = Expr::all(guard);
        require_room!(sides.iter().chain([&guard]).all(Expr::is_within_limits), "a transition is too large");
        let rule = Rule::new([&sides[0], &sides[1], &guard], &Vec::from_iter(names)).solved();
        require_room!(rule.is_within_limits(), "a transition is too large");
        Ok(rule)
    }
}

/// The number of symbols that are not constants. The size of a variable is the variable `offset` further on.
fn size(term: &Term, offset: usize) -> Expr {
    let own = Expr::integer(term.subterms().filter(|part| !part.arguments().is_empty()).count());
    let parts = term.variables().map(|variable| Expr::variable(offset + variable.index(), Sort::Int));
    parts.fold(own, |sum, part| sum.with(Op::Add, &part))
}
