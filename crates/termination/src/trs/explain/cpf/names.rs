//! How CeTA knows the symbols and the rules of a goal.
//!
//! It tells rules apart by the names of their variables, and the kernel renames these. So each rule of a goal has its
//! *spellings*: the rules that CeTA holds for it, with the variables of the file. There are several if the file repeats
//! the rule under other names.

use foldhash::{HashMap, HashSet};
use nestrel_proof::term::{Rule, Signature, Term, Variable};
use quick_xml::escape::partial_escape;

#[derive(Clone, Default)]
pub(super) struct Names {
    /// The XML of each symbol.
    pub(super) symbols: Vec<String>,
    /// By the sides of the normalized rule. One that is not here is spelled as it is.
    spellings: HashMap<[Term; 2], Vec<Rule>>,
}

pub(super) fn sides(rule: &Rule) -> [Term; 2] {
    rule.sides().map(Term::clone)
}

/// A normalized rule that was made from a spelled one, with the variables of that.
pub(super) fn spell_as(rule: &Rule, model: &Rule) -> Rule {
    let mut seen = HashSet::default();
    let variables: Vec<_> =
        model.sides().into_iter().flat_map(Term::variables).filter(|&x| seen.insert(x)).collect();
    rule.map_sides(|side| side.map_variables(&mut |x| variables.get(x.index()).copied().map(Term::variable)))
}

/// The first variable that none of the rules has.
pub(super) fn fresh_variable(rules: &[Rule]) -> Variable {
    Variable(rules.iter().map(Rule::variable_bound).max().unwrap_or(0))
}

impl Names {
    pub(super) fn new(symbols: Vec<String>, spelled: impl IntoIterator<Item = Rule>) -> Self {
        let mut names = Self { symbols, spellings: HashMap::default() };
        names.add(spelled);
        names
    }

    pub(super) fn add(&mut self, spelled: impl IntoIterator<Item = Rule>) {
        for rule in spelled {
            let known = self.spellings.entry(sides(&rule.normalized())).or_default();
            if known.iter().all(|other| other.sides() != rule.sides()) {
                known.push(rule);
            }
        }
    }

    /// Gives each symbol that has no XML yet its name in the signature.
    pub(super) fn extend_to(&mut self, signature: &Signature) {
        let new = signature.symbols().skip(self.symbols.len());
        self.symbols
            .extend(new.map(|symbol| format!("<name>{}</name>", partial_escape(signature.name(symbol)))));
    }

    pub(super) fn spellings<'a>(&'a self, rule: &'a Rule) -> &'a [Rule] {
        self.spellings.get(&sides(rule)).map_or(std::slice::from_ref(rule), Vec::as_slice)
    }

    pub(super) fn all_spellings(&self, rules: &[Rule]) -> Vec<Rule> {
        rules.iter().flat_map(|rule| self.spellings(rule)).cloned().collect()
    }

    /// The spellings of a rule that was made from `old`, and has its variables in the same order.
    pub(super) fn inherited(&self, new: &Rule, old: &Rule) -> Vec<Rule> {
        self.spellings(old).iter().map(|model| spell_as(new, model)).collect()
    }
}
