//! SAST from AST, where innermost rewriting reaches finitely many terms from each.
//!
//! If the rules are left-linear, a normal form whose root stands below the root of no left side is *inert*: no rule can
//! tell it from another. Terms that differ only in inert parts count as one. A chain of calls is *confined* if from
//! some point on it has only tail calls, and it has finitely many different calls.
//!
//! If all infinite chains are confined, no term is *wide*, which means that it reaches infinitely many. Otherwise some
//! redex with normal arguments is wide. Link each such redex to the wide redexes that those of its calls become whose
//! arguments are not wide. These are finitely many. If the links reach infinitely many redexes, König's lemma gives a
//! chain that repeats none. If not, take a component that no link leaves. If all its links were tail calls, no proper
//! subterm of its results would be wide, and so its redexes would not be. So a cycle has a call that is no tail call.
//!
//! A start term then spans a finite Markov decision process. If that ends almost surely under every scheduler, it ends
//! within as many steps as it has states with a probability above some bound, which bounds the expected steps.

use nestrel_proof::term::Term;
use nestrel_proof::{Effort, Halt, require};
use num_rational::BigRational;
use num_traits::One;

use super::{AnnotatedPair, CallProblem, entry, measure};
use crate::ptrs::kernel::interpretation::{Descent, Interpretation};
use crate::ptrs::kernel::{Claim, Evidence, System};

/// The claim that all chains are confined, with an annotated pair for each call.
pub(crate) fn problem(system: &System, effort: &Effort) -> Result<CallProblem, Halt> {
    require!(system.claim == Claim::Bounded, "the claim is no bound");
    // A call must fire with normal arguments, or its variables could bring in further redexes.
    require!(system.is_innermost(), "confinement needs innermost rewriting");
    let (marking, blank) = entry::blank(&System { claim: Claim::Confined, ..system.clone() }, effort)?;
    let mut adps = Vec::new();
    for (index, rule) in system.rules.iter().enumerate() {
        let lhs = marking.mark(&rule.lhs).expect("its root is defined");
        for (place, subterm) in rule.results().flat_map(|rhs| rhs.subterms().enumerate()) {
            adps.extend(marking.mark(subterm).map(|call| AnnotatedPair {
                rule: index,
                lhs: lhs.clone(),
                branches: vec![(BigRational::one(), vec![call])],
                counts: true,
                is_tail: place == 0,
            }));
        }
    }
    Ok(CallProblem { is_nested: false, ..blank.with_adps(adps) })
}

/// For each symbol, whether the normal forms with that root are inert.
pub(crate) fn inert_symbols(system: &System) -> Vec<bool> {
    // A repeated variable compares whole terms.
    let mut is_inert = vec![system.normal_forms.iter().all(Term::is_linear); system.signature.len()];
    let patterns = system.normal_forms.iter().flat_map(Term::arguments);
    patterns.flat_map(Term::symbols).for_each(|symbol| is_inert[symbol.index()] = false);
    is_inert
}

/// A value that never rises along a chain, and that bounds the depth of a call outside its inert parts, leaves finitely
/// many calls. A symbol that is not listed is worth the sum of its arguments plus 1.
pub(super) fn by_sizes(
    problem: &CallProblem,
    sizes: &Interpretation,
    effort: &Effort,
) -> Result<Evidence, Halt> {
    let (signature, rules) = (&problem.system.signature, measure::usable_descents(problem, sizes, effort)?);
    // A chain may take any branch, however unlikely.
    require!(rules.iter().flatten().all(Descent::never_rises), "a branch of a rule may rise");
    let mut is_marked = vec![false; signature.len()];
    for adp in &problem.adps {
        // Any other call may leave a context behind each time.
        require!(adp.is_tail, "a call is no tail call");
        require!(measure::descent(adp, sizes, effort)?.never_rises(), "a call may rise");
        for root in adp.calls().chain([&adp.lhs]).filter_map(Term::symbol) {
            is_marked[root.index()] = true;
        }
    }
    let is_inert = inert_symbols(&problem.system);
    for &symbol in sizes.symbols.keys().filter(|&&symbol| signature.arity(symbol) > 0) {
        let is_summed = sizes.sums_arguments(signature, symbol);
        let bounds_depth = match is_marked[symbol.index()] {
            true => is_summed,
            false => is_inert[symbol.index()] || (is_summed && sizes.has_monomial(symbol, &[])),
        };
        require!(bounds_depth, "the value does not bound the depth below {}", signature.name(symbol));
    }
    Ok(Evidence::UsableRules(rules.iter().map(Option::is_some).collect()))
}
