//! WST text, the format of the early termination competitions: `.trs` for terms and `.srs` for strings.
//! `.ptrs` adds probabilities.

mod branches;
mod comments;
mod rules;
mod scanner;
mod sections;
mod sorts;
mod strings;
mod warnings;
mod write;

use foldhash::HashSet;
use nestrel_base::text::Source;
use nestrel_base::text::tokens::{Kind, Scanner, Token, excerpt};
use nestrel_base::{Context, Error, ErrorKind, Result};
use warnings::Mention;
pub(super) use write::{write_probabilistic, write_strings, write_terms};

use super::Format;
use super::question::Question;
use super::reader::Reader;
use crate::trs::{Condition, Problem, ProblemData, Property, RuleId, SymbolId, TermId, Theory};

/// A file being read. Sections come in any order, so some of what they say waits for the end.
struct File<'a> {
    reader: Reader<'a>,
    format: Format,
    has_rules: bool,
    has_variables: bool,
    /// For each symbol, where it is first named.
    mentions: Vec<Mention<'a>>,
    /// The symbols that SIG lists.
    declared: HashSet<SymbolId>,
    sorts: sorts::Sorts<'a>,
    /// Whether no symbol has two lists of sorts.
    has_plain_sorts: bool,
    question: Question,
    conditions: Vec<PendingCondition<'a>>,
    condition_type: Option<Token<'a>>,
    theories: Vec<(Token<'a>, Theory)>,
    replacement_maps: Vec<(Token<'a>, Vec<usize>)>,
}

struct PendingCondition<'a> {
    rule: RuleId,
    relation: Token<'a>,
    sides: [TermId; 2],
}

/// Reads a problem in WST text. If the grammar refuses it, arrows with no space around them are tried. If that
/// fails too, the error that stands later in the text counts.
pub(super) fn read(source: Source, format: Format, context: &Context) -> Result<Problem> {
    let read = |scan: Scanner| File::new(Reader::new(source, scan, context), format).read();
    let [strict, lenient]: [Scanner; 2] = match format {
        Format::Ptrs => [scanner::scan::<true>, scanner::scan_tight_arrows::<true>],
        _ => [scanner::scan::<false>, scanner::scan_tight_arrows::<false>],
    };
    let progress = |error: &Error| error.place().map_or((u32::MAX, 0), |place| (place.line, place.column));
    match read(strict) {
        Err(first) if first.kind() == ErrorKind::Parse => {
            read(lenient).map_err(|second| if progress(&second) > progress(&first) { second } else { first })
        }
        result => result,
    }
}

impl<'a> File<'a> {
    fn new(reader: Reader<'a>, format: Format) -> Self {
        Self {
            reader,
            format,
            has_rules: false,
            has_variables: false,
            mentions: Vec::new(),
            declared: HashSet::default(),
            sorts: sorts::Sorts::default(),
            has_plain_sorts: true,
            question: Question::default(),
            conditions: Vec::new(),
            condition_type: None,
            theories: Vec::new(),
            replacement_maps: Vec::new(),
        }
    }

    fn read(mut self) -> Result<Problem> {
        while !self.reader.eat(Kind::End)? {
            self.section()?;
        }
        if !self.has_rules {
            let (lack, data) = ("the file has no RULES section", &mut self.reader.builder.data);
            if data.unknown.is_empty() {
                return Err(self.reader.source.error(0, lack));
            }
            // A caller's goal or strategy may replace the other parts, and must not leave an empty system.
            data.add_unknown(lack.as_bytes());
        }
        self.check_sorts();
        self.warn_about_symbols();
        if self.is_strings() {
            self.warn_about_letters();
        }
        self.add_conditions()?;
        self.add_symbol_properties()?;
        let usual = if self.format == Format::Ptrs { Property::Ast } else { Property::Termination };
        Ok(self.question.finish(self.reader, usual))
    }

    /// Sorts that may change the answer are a part that is not understood.
    fn check_sorts(&mut self) {
        let data = &mut self.reader.builder.data;
        let is_plain = self.has_plain_sorts
            && self.format == Format::Trs
            && (self.conditions.is_empty() && self.theories.is_empty() && self.replacement_maps.is_empty())
            && data.equations.is_empty();
        if !(self.sorts.is_empty() || (is_plain && sorts::can_be_dropped(&self.sorts, &data.rules))) {
            data.add_unknown(ProblemData::SORTS);
        } else {
            data.has_dropped_sorts = !self.sorts.is_empty();
        }
    }

    fn is_strings(&self) -> bool {
        self.format == Format::Srs
    }

    fn add_conditions(&mut self) -> Result<()> {
        let is_type = |word| self.condition_type.map(|name| name.is_word(word));
        let (is_oriented, is_join) = (is_type("ORIENTED"), is_type("JOIN"));
        for &PendingCondition { rule, relation, sides } in &self.conditions {
            let sort = match (relation.text, is_oriented, is_join) {
                (b"->", None, _) | (b"->" | b"==", Some(true), _) => Condition::Oriented,
                (b"-><-", None, _) | (b"-><-" | b"==", _, Some(true)) => Condition::Join,
                _ => {
                    let part = b"conditions that CONDITIONTYPE does not make ORIENTED or JOIN";
                    self.reader.builder.data.add_unknown(part);
                    Condition::Join
                }
            };
            self.reader.build(relation, |builder| builder.add_condition(rule, sides, sort))?;
        }
        Ok(())
    }

    /// The symbol to which a section gives a `property`. If the file has none of that name, it may be misspelt.
    fn find_listed(&mut self, token: Token<'a>, property: &str) -> Result<Option<SymbolId>> {
        let (name, shown) = (self.reader.name(token)?, excerpt(token.text));
        if !self.is_strings() && self.reader.builder.has_variable(name) {
            return Err(self
                .reader
                .error(token, format!("`{shown}` is a variable, so it has no {property}")));
        }
        let symbol = self.reader.builder.find_symbol(name);
        if symbol.is_none() {
            self.reader.warn(token, format!("`{shown}` has a {property}, but occurs in no rule"));
        }
        Ok(symbol)
    }

    fn add_symbol_properties(&mut self) -> Result<()> {
        for (token, theory) in std::mem::take(&mut self.theories) {
            self.reader.tick()?;
            self.find_listed(token, "theory")?;
            let symbol = self.symbol(token, 2)?;
            self.reader.build(token, |builder| builder.add_theory(symbol, theory))?;
        }
        let mut listed = HashSet::default();
        for (token, active) in &std::mem::take(&mut self.replacement_maps) {
            let name = self.reader.name(*token)?;
            if !listed.insert(name) {
                return Err(self.reader.error(*token, "this symbol has a replacement map already"));
            }
            // A symbol that occurs nowhere else has no arity, and is not in the signature.
            if let Some(symbol) = self.find_listed(*token, "replacement map")? {
                self.reader.context.check()?;
                self.reader.build(*token, |builder| builder.set_replacement_map(symbol, active))?;
            }
        }
        Ok(())
    }
}
