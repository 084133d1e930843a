//! Constrained rules and equations, and systems of them.

use std::sync::Arc;

use nestrel_proof::math::graph;
use serde::{Deserialize, Serialize};

use super::terms::{Expr, Head, Op, Printer, Signature, Sort, Symbol, eliminate};

/// A rule or an equation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    pub lhs: Expr,
    pub rhs: Expr,
    pub guard: Expr,
    /// The name and the sort of each variable.
    pub names: Vec<Arc<str>>,
    pub sorts: Vec<Sort>,
    /// Its name in certificates, among the rules of its symbol. It lists the numbers of the problem's rules that were
    /// chained to make it, or for C the branches that it takes.
    #[serde(skip)]
    pub label: Arc<str>,
}

#[derive(Clone, Debug)]
pub struct System {
    pub signature: Arc<Signature>,
    /// For each symbol, the rules whose left sides start with it.
    pub rules: Vec<Vec<Rule>>,
}

impl Rule {
    pub fn parts(&self) -> [&Expr; 3] {
        [&self.lhs, &self.rhs, &self.guard]
    }

    pub fn size(&self) -> usize {
        self.parts().map(Expr::size).iter().sum()
    }

    pub fn is_within_limits(&self) -> bool {
        self.parts().into_iter().all(Expr::is_within_limits)
    }

    pub fn variables(&self) -> Vec<Expr> {
        Expr::variables_of(&self.sorts, 0)
    }

    /// For each variable, how often the left side has it.
    pub(crate) fn counts_on_left(&self) -> Vec<usize> {
        let mut counts = vec![0; self.sorts.len()];
        self.lhs.variables().for_each(|variable| counts[variable] += 1);
        counts
    }

    /// The variables that the left side lacks. They stand for any values that meet the guard.
    pub(crate) fn extra_variables(&self) -> impl Iterator<Item = usize> + use<> {
        self.counts_on_left()
            .into_iter()
            .enumerate()
            .filter(|&(_, count)| count == 0)
            .map(|(variable, _)| variable)
    }

    /// For each variable, whether it stands only for values.
    pub(crate) fn logical_variables(&self) -> Vec<bool> {
        let mut is_logical = vec![false; self.sorts.len()];
        self.guard.variables().chain(self.extra_variables()).for_each(|variable| is_logical[variable] = true);
        is_logical
    }

    pub(crate) fn has_operator_on_left(&self) -> bool {
        self.lhs.subterms().any(|part| part.op().is_some())
    }

    /// Whether the arguments on the left have only constructors, values and variables, and repeat only logical ones.
    pub fn is_plain(&self) -> bool {
        let is_pattern =
            |part: &Expr| matches!(part.head(), Head::Variable(_) | Head::Value(_) | Head::Constructor(_));
        let mut counts = self.counts_on_left().into_iter().zip(self.logical_variables());
        self.lhs.subterms().skip(1).all(is_pattern)
            && counts.all(|(count, is_logical)| count <= 1 || is_logical)
    }

    /// A rule of these parts, with the variables renumbered as they occur. `names` go by their old numbers.
    pub fn new(parts: [&Expr; 3], names: &[Arc<str>]) -> Self {
        let (mut images, mut kept_names, mut sorts) = (foldhash::HashMap::default(), Vec::new(), Vec::new());
        for part in Expr::distinct_subterms(parts) {
            if let Some(old) = part.as_variable() {
                images.insert(old, Expr::variable(sorts.len(), part.sort().clone()));
                kept_names.push(names.get(old).map_or("v", |name| name));
                sorts.push(part.sort().clone());
            }
        }
        let [lhs, rhs, guard] =
            parts.map(|part| part.replace(&mut |subterm| Some(images[&subterm.as_variable()?].clone())));
        Self { lhs, rhs, guard, names: distinct_names(kept_names), sorts, label: Arc::default() }
    }

    pub fn labelled(self, label: impl Into<Arc<str>>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// A rule with this label and other parts over the same variables.
    pub(crate) fn with_parts(&self, parts: [&Expr; 3]) -> Self {
        Self::new(parts, &self.names).labelled(self.label.clone())
    }

    /// For a [plain](Self::is_plain) rule and arguments that stand for values: the conditions under which it applies,
    /// and what each variable then stands for. `extra` chooses for those that the left side lacks.
    pub(crate) fn applied_to(
        &self,
        arguments: &[Expr],
        signature: &Signature,
        mut extra: impl FnMut(usize, &Sort) -> Expr,
    ) -> (Vec<Expr>, Vec<Expr>) {
        let (mut conditions, mut images) = (Vec::new(), vec![None; self.sorts.len()]);
        let mut waiting: Vec<_> = self.lhs.arguments().iter().zip(arguments.iter().cloned()).rev().collect();
        while let Some((pattern, argument)) = waiting.pop() {
            match *pattern.head() {
                Head::Variable(variable) => {
                    conditions.push(images[variable].get_or_insert(argument.clone()).equals(&argument))
                }
                Head::Constructor(constructor) => {
                    let fields = pattern.arguments().iter().enumerate();
                    waiting.extend(
                        fields.map(|(index, field)| (field, signature.field(constructor, index, &argument))),
                    );
                    conditions.push(Expr::apply(Op::Is(constructor), [argument]));
                }
                _ => conditions.push(argument.equals(pattern)),
            }
        }
        let images = images.into_iter().zip(&self.sorts).enumerate();
        let images: Vec<_> =
            images.map(|(index, (image, sort))| image.unwrap_or_else(|| extra(index, sort))).collect();
        conditions.push(self.guard.substitute(&images));
        (Expr::all(conditions).conjuncts(), images)
    }

    /// The rule with each extra variable that the guard defines replaced by its definition. On values it takes the same
    /// steps.
    pub fn solved(&self) -> Self {
        let mut is_extra = vec![false; self.sorts.len()];
        self.extra_variables().for_each(|variable| is_extra[variable] = true);
        let (guard, rhs) =
            eliminate(self.guard.conjuncts(), vec![self.rhs.clone()], &|variable| is_extra[variable]);
        self.with_parts([&self.lhs, &rhs[0], &Expr::all(guard)])
    }

    pub fn show(&self, signature: &Signature, relation: &str) -> String {
        let printer: Printer = signature.printer(&self.names);
        let guard =
            if self.guard.is(true) { String::new() } else { format!("  [{}]", printer.show(&self.guard)) };
        format!("{} {relation} {}{guard}", printer.show(&self.lhs), printer.show(&self.rhs))
    }
}

/// The label of steps that follow each other.
pub(crate) fn joined_labels<'a>(labels: impl IntoIterator<Item = &'a str>) -> String {
    labels.into_iter().filter(|label| !label.is_empty()).collect::<Vec<_>>().join(" ")
}

/// The name, with a number after it if it is taken.
pub fn distinct_name(name: &str, taken: &[Arc<str>]) -> Arc<str> {
    unused_name(name, taken.len(), |name| taken.iter().any(|other| **other == *name))
}

/// The names, each made to differ from those before it as by [`distinct_name`].
pub(crate) fn distinct_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Arc<str>> {
    let (mut all, mut taken) = (Vec::new(), foldhash::HashSet::<Arc<str>>::default());
    for name in names {
        let name = unused_name(name.as_ref(), all.len(), |name| taken.contains(name));
        taken.insert(name.clone());
        all.push(name);
    }
    all
}

/// Like [`distinct_name`], where `is_taken` holds of `count` names.
pub(crate) fn unused_name(name: &str, count: usize, is_taken: impl Fn(&str) -> bool) -> Arc<str> {
    // Counting up all the way would make naming many like variables cubic.
    let numbers = (2..10).chain(count + 1..);
    let mut names = [name.to_owned()].into_iter().chain(numbers.map(|number| format!("{name}_{number}")));
    names.find(|name| !is_taken(name)).expect("there is no end to numbers").into()
}

impl System {
    pub fn new<'a>(signature: Arc<Signature>, rules: impl IntoIterator<Item = &'a Rule>) -> Self {
        let mut by_root = vec![Vec::new(); signature.symbols.len()];
        rules
            .into_iter()
            .for_each(|rule| by_root[rule.lhs.as_call().expect("a left side is a call")].push(rule.clone()));
        Self { signature, rules: by_root }
    }

    pub fn all_rules(&self) -> impl Iterator<Item = &Rule> + Clone {
        self.rules.iter().flatten()
    }

    pub fn size(&self) -> usize {
        self.rules.len() + self.all_rules().map(Rule::size).sum::<usize>()
    }

    /// The symbols that a symbol's rules call, with repetitions.
    pub fn callees(&self, symbol: Symbol) -> impl Iterator<Item = Symbol> {
        self.rules[symbol].iter().flat_map(|rule| rule.rhs.calls()).map(|(callee, _)| callee)
    }

    /// For each symbol, whether it is one of these or is called from them, directly or not.
    pub(crate) fn reachable(&self, roots: impl IntoIterator<Item = Symbol>) -> Vec<bool> {
        graph::reachable(self.rules.len(), roots, |symbol| self.callees(symbol))
    }

    /// The system without the rules of the symbols that `roots` do not reach.
    pub(crate) fn restricted(&self, roots: impl IntoIterator<Item = Symbol>) -> Self {
        let kept = self.rules.iter().zip(self.reachable(roots));
        let rules = kept.map(|(rules, is_reached)| if is_reached { rules.clone() } else { Vec::new() });
        Self { signature: self.signature.clone(), rules: rules.collect() }
    }

    /// Names for a symbol's arguments, from its rules.
    pub fn parameters(&self, symbol: Symbol) -> Vec<Arc<str>> {
        distinct_names((0..self.signature.symbols[symbol].arguments.len()).map(|index| {
            let name = self.rules[symbol]
                .iter()
                .find_map(|rule| Some(&*rule.names[rule.lhs.arguments()[index].as_variable()?]));
            name.unwrap_or("r")
        }))
    }
}
