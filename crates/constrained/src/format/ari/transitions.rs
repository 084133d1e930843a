//! Integer transition systems in SMT-LIB, `.smt2`, as the Termination Competition had them before ARI.
//!
//! Each location becomes a symbol over the old state, and each `cfg_trans2` a rule to the new one. A new symbol is the
//! entry point, and leads to the first location under the initial condition.

use nestrel_base::text::Source;
use nestrel_base::text::tokens::{Kind, Token, excerpt};
use nestrel_base::{Context, Result};

use super::File;
use super::definitions::Binding;
use crate::input::{Draft, Role, SortName};
use crate::system::unused_name;
use crate::{Builder, TermId};

/// The format fixes what these mean. A number stands for a parameter.
const HELPERS: [(&str, &str); 2] =
    [("cfg_init", "( and ( = 0 1 ) 2 )"), ("cfg_trans2", "( and ( = 0 1 ) ( = 2 3 ) 4 )")];

struct System<'a, 'b> {
    file: File<'a, 'b>,
    locations: Vec<(&'a str, Token<'a>)>,
    /// Those that an assertion says to differ.
    distinct: Vec<&'a str>,
    /// The sorts of the variables of a state.
    sorts: Option<Vec<SortName>>,
    entry: Option<(String, Token<'a>)>,
    has_transitions: bool,
}

/// The parameters of a definition that stand for one state.
struct State<'a> {
    counter: Token<'a>,
    variables: Vec<TermId>,
}

pub(in crate::format) fn read(source: Source, builder: &mut Builder, context: &Context) -> Result<()> {
    let (locations, distinct, sorts, entry, has_transitions) = Default::default();
    let mut system = System {
        file: File::new(source, builder, context),
        locations,
        distinct,
        sorts,
        entry,
        has_transitions,
    };
    system.file.is_in_definition = true;
    system.file.builder.declare_sort("Loc");
    while !system.file.reader.eat(Kind::End)? {
        system.file.reader.expect(Kind::Open, "`(` to start a command")?;
        system.command()?;
        system.close()?;
    }
    let System { mut file, locations, mut distinct, sorts, entry, has_transitions } = system;
    let (Some(mut sorts), Some((entry, at)), true) = (sorts, entry, has_transitions) else {
        return Err(source.error(0, "a transition system defines both `init_main` and `next_main`"));
    };
    sorts.push(SortName::parse("Int"));
    distinct.sort_unstable();
    for &(name, token) in &locations {
        if locations.len() > 1 && distinct.binary_search(&name).is_err() {
            return Err(file
                .reader
                .error(token, format!("`{name}` is not asserted to differ from the other locations")));
        }
        file.build(token, |builder| builder.declare_at(name, Some(sorts.clone()), token.offset))?;
    }
    file.builder.enter_at(&entry, at.offset);
    file.build(at, |builder| builder.declare_at(&entry, Some(sorts), at.offset))
}

impl<'a> System<'a, '_> {
    fn close(&mut self) -> Result<()> {
        self.file.reader.expect(Kind::Close, "`)`").map(drop)
    }

    /// A parenthesis and one of these names.
    fn open(&mut self, names: &[&'static str]) -> Result<&'static str> {
        self.file.reader.expect(Kind::Open, &format!("`({}`", names[0]))?;
        self.file.one_of(names, "a part of a transition system")
    }

    fn command(&mut self) -> Result<()> {
        let command = self.file.reader.expect(Kind::Name, "a command")?;
        match command.text {
            b"set-logic" | b"set-info" | b"check-sat" | b"exit" => self.file.skip_rest(),
            b"declare-sort" => self
                .file
                .one_of(&["Loc"], "the sort")
                .and_then(|_| self.file.one_of(&["0"], "its arity"))
                .map(drop),
            b"declare-const" | b"declare-fun" if self.entry.is_none() => {
                self.locations.push(self.file.new_name("a location")?);
                if command.text == b"declare-fun" {
                    self.file.reader.expect(Kind::Open, "`()`").and_then(|_| self.close())?;
                }
                self.file.one_of(&["Loc"], "the sort").map(drop)
            }
            b"assert" if self.distinct.is_empty() => {
                self.open(&["distinct"])?;
                while !self.file.reader.eat(Kind::Close)? {
                    self.distinct.push(self.file.name("a location")?.0);
                }
                Ok(())
            }
            b"define-fun" => self.definition(),
            _ => Err(self
                .file
                .reader
                .error(command, format!("a transition system has no `{}` here", excerpt(command.text)))),
        }
    }

    fn definition(&mut self) -> Result<()> {
        let ((name, token), parameters) = (self.file.name("a name")?, self.file.sorted_variables()?);
        self.file.one_of(&["Bool"], "the sort")?;
        match (name, HELPERS.iter().find(|(helper, _)| *helper == name)) {
            (_, Some((_, body))) => self.helper(token, &parameters, body),
            // It is for calls of procedures, and its use is an error.
            ("cfg_trans3", _) => self.file.skip_rest(),
            ("init_main", _) if self.entry.is_none() => self.initial(token, &parameters),
            ("next_main", _) if !self.has_transitions => self.transitions(token, &parameters),
            _ => Err(self
                .file
                .reader
                .error(token, "only one procedure is supported, with one `init_main` and one `next_main`")),
        }
    }

    fn helper(&mut self, name: Token, parameters: &[(Token, SortName)], body: &str) -> Result<()> {
        for wanted in body.split(' ') {
            let parameter = wanted.parse().ok().and_then(|index: usize| parameters.get(index));
            if self.file.reader.next()?.text != parameter.map_or(wanted.as_bytes(), |(token, _)| token.text) {
                return Err(self.file.reader.error(name, "this definition is not the usual one"));
            }
        }
        Ok(())
    }

    /// Brings the variables into reach. The draft gains them.
    fn state(
        &mut self,
        name: Token,
        parameters: &[(Token<'a>, SortName)],
        draft: &mut Draft,
    ) -> Result<State<'a>> {
        let (counters, others): (Vec<_>, Vec<_>) =
            parameters.iter().partition(|(_, sort)| matches!(sort, SortName::User(_)));
        let sorts = Vec::from_iter(others.iter().map(|(_, sort)| sort.clone()));
        let ([(counter, _)], true) = (&counters[..], *self.sorts.get_or_insert(sorts.clone()) == sorts)
        else {
            return Err(self
                .file
                .reader
                .error(name, "each state must have one location, and variables of the same sorts"));
        };
        let counter_name = self.file.reader.name(*counter)?;
        if self.locations.iter().any(|(location, _)| *location == counter_name) {
            return Err(self.file.reader.error(*counter, "this parameter hides a location"));
        }
        let mut variables = Vec::new();
        for (token, sort) in others {
            let name = self.file.reader.name(*token)?;
            variables.push(self.file.node(name, Vec::new(), Role::Bare, *token)?);
            if self
                .file
                .bindings
                .insert(name, vec![Binding::Term(variables[variables.len() - 1], 0)])
                .is_some()
            {
                return Err(self.file.reader.error(*token, format!("there are two parameters `{name}`")));
            }
            draft.variables.push((name.into(), sort.clone(), token.offset));
        }
        Ok(State { counter: *counter, variables })
    }

    /// The state's counter and a location, as the call of that location.
    fn call(&mut self, state: &State) -> Result<TermId> {
        let counter = self.file.reader.next()?;
        if counter.text != state.counter.text {
            return Err(self.file.reader.unexpected(counter, &format!("`{}`", excerpt(state.counter.text))));
        }
        let (name, token) = self.file.name("a location")?;
        if !self.locations.iter().any(|(location, _)| *location == name) {
            return Err(self.file.reader.error(token, format!("`{name}` is no location")));
        }
        self.file.node(name, state.variables.clone(), Role::Applied, token)
    }

    /// A rule with these sides, whose guard comes next.
    fn rule(&mut self, sides: [TermId; 2], blank: &Draft, at: Token) -> Result<()> {
        let draft = Draft { sides, guard: Some(self.file.term(0)?), ..blank.clone() };
        self.file.build(at, |builder| builder.add(draft, false))?;
        self.close()
    }

    fn initial(&mut self, name: Token<'a>, parameters: &[(Token<'a>, SortName)]) -> Result<()> {
        let mut blank = self.blank();
        let state = self.state(name, parameters, &mut blank)?;
        let is_taken = |wanted: &str| self.locations.iter().any(|(location, _)| *location == wanted);
        let entry = unused_name("init_main", self.locations.len(), is_taken);
        self.open(&["cfg_init"])?;
        let sides =
            [self.file.node(&entry, state.variables.clone(), Role::Applied, name)?, self.call(&state)?];
        self.entry = Some((entry.to_string(), name));
        self.rule(sides, &blank, name)
    }

    fn transitions(&mut self, name: Token<'a>, parameters: &[(Token<'a>, SortName)]) -> Result<()> {
        let (mut blank, (old, new)) = (self.blank(), parameters.split_at(parameters.len() / 2));
        let (old, new) = (self.state(name, old, &mut blank)?, self.state(name, new, &mut blank)?);
        self.has_transitions = true;
        let is_list = self.open(&["or", "cfg_trans2"])? == "or";
        while !(is_list && self.file.reader.eat(Kind::Close)?) {
            is_list.then(|| self.open(&["cfg_trans2"])).transpose()?;
            let (at, sides) = (self.file.reader.peek()?, [self.call(&old)?, self.call(&new)?]);
            self.rule(sides, &blank, at)?;
            if !is_list {
                break;
            }
        }
        Ok(())
    }

    /// Starts a definition, with no variable in reach.
    fn blank(&mut self) -> Draft {
        self.file.bindings.clear();
        Draft { sides: [TermId(0); 2], guard: None, variables: Vec::new() }
    }
}
