//! Checks the types and names of a script while it translates it. This file has the statements.

mod expressions;
mod scopes;

use std::sync::Arc;

use nestrel_base::text::Source;
use nestrel_base::{Context, Result};
use scopes::Scopes;

use super::imports::Ambiguous;
use super::program::{Instruction, Program, Site};
use super::value::Value;
use crate::format::ats::syntax::{Body, Expression, Loop, Name, Statement, Type};
use crate::nwa::Alphabet;

/// Checks the types of a script, and turns it into instructions. Of two `automata` with one name, the later counts.
pub(super) fn compile(
    mut automata: Vec<(String, Body)>,
    statements: &[Statement],
    ambiguous: &Ambiguous,
    source: Source,
    context: &Context,
) -> Result<Program> {
    let mut compiler = Compiler {
        source,
        context,
        ambiguous,
        scopes: Scopes::default(),
        word_letters: Alphabet::new(),
        code: Vec::new(),
        offsets: Vec::new(),
        loops: Vec::new(),
    };
    let mut variables = Vec::new();
    for (name, Body { automaton, epsilon }) in &mut automata {
        let (declared, value) = match epsilon.take() {
            None => (Type::Automaton, Value::Automaton(automaton.clone())),
            Some(written) => {
                (Type::EpsilonAutomaton, Value::EpsilonAutomaton(automaton.clone(), Arc::new(written)))
            }
        };
        compiler.scopes.declare(name, declared);
        variables.push(value);
    }
    compiler.statements(statements)?;
    compiler.code.push(Instruction::Stop);
    variables.resize(compiler.scopes.variable_count(), Value::Null);

    let mut sites: Vec<Site> = (0..compiler.offsets.len()).collect();
    sites.sort_by_key(|&site| compiler.offsets[site]);
    let mut locator = source.locator();
    let mut places = vec![locator.place(0); sites.len()];
    for site in sites {
        places[site] = locator.place(compiler.offsets[site]);
    }
    Ok(Program { code: compiler.code, variables, places })
}

struct Compiler<'a> {
    source: Source<'a>,
    context: &'a Context,
    ambiguous: &'a Ambiguous,
    scopes: Scopes<'a>,
    /// The letters of all word literals.
    word_letters: Alphabet,
    code: Vec<Instruction>,
    /// Indexed by [`Site`].
    offsets: Vec<usize>,
    loops: Vec<Exits>,
}

/// The jumps out of a loop's body, which wait for their targets.
#[derive(Default)]
struct Exits {
    breaks: Vec<usize>,
    continues: Vec<usize>,
}

impl<'a> Compiler<'a> {
    fn site(&mut self, offset: usize) -> Site {
        self.offsets.push(offset);
        self.offsets.len() - 1
    }

    /// Adds a jump, always or on one truth value, whose target `land` sets later.
    fn jump(&mut self, on: Option<bool>) -> usize {
        self.code.push(on.map_or(Instruction::Jump(0), |truth| Instruction::JumpIf(truth, 0)));
        self.code.len() - 1
    }

    fn land(&mut self, jumps: impl IntoIterator<Item = usize>) {
        let here = self.code.len();
        for jump in jumps {
            if let Instruction::Jump(target) | Instruction::JumpIf(_, target) = &mut self.code[jump] {
                *target = here;
            }
        }
    }

    fn block(&mut self, statements: &'a [Statement]) -> Result<()> {
        self.scopes.open();
        self.statements(statements)?;
        self.scopes.close();
        Ok(())
    }

    fn statements(&mut self, statements: &'a [Statement]) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    fn statement(&mut self, statement: &'a Statement) -> Result<()> {
        self.context.check()?;
        match *statement {
            Statement::Declare(declared, name, ref value) => self.declaration(declared, name, value)?,
            Statement::Evaluate(ref expression) => self.effect(expression)?,
            Statement::If(ref branches, ref otherwise) => {
                let mut ends = Vec::new();
                for (condition, body) in branches {
                    let skip = self.unless(condition)?;
                    self.block(body)?;
                    ends.push(self.jump(None));
                    self.land([skip]);
                }
                self.block(otherwise)?;
                self.land(ends);
            }
            Statement::Loop(ref repetition) => self.repetition(repetition)?,
            Statement::Break(at) => self.exit("break", at, |exits| &mut exits.breaks)?,
            Statement::Continue(at) => self.exit("continue", at, |exits| &mut exits.continues)?,
            Statement::Return => self.code.push(Instruction::Stop),
        }
        Ok(())
    }

    fn declaration(&mut self, declared: Type, name: Name<'a>, value: &'a Expression) -> Result<()> {
        // Ultimate would overwrite the outer variable, where a reader of the script expects a new one.
        if self.scopes.find_outside(name.text).is_some() {
            let advice = "choose another name, or leave out the type to assign to it";
            let message = format!("`{}` is already declared outside this block; {advice}", name.text);
            return Err(self.source.error(name.at, message));
        }
        self.expression_of(declared, value)?;
        let variable = self.scopes.declare(name.text, declared);
        self.code.push(Instruction::Store(variable));
        Ok(())
    }

    /// A jump that is taken if `condition` is false.
    fn unless(&mut self, condition: &'a Expression) -> Result<usize> {
        self.expression_of(Type::Boolean, condition)?;
        Ok(self.jump(Some(false)))
    }

    fn repetition(&mut self, repetition: &'a Loop) -> Result<()> {
        self.scopes.open();
        self.statements(&repetition.start)?;
        let (head, site) = (self.code.len(), self.site(repetition.at));
        self.code.push(Instruction::Check(site));
        let end = repetition.condition.as_ref().map(|condition| self.unless(condition)).transpose()?;
        self.loops.push(Exits::default());
        self.block(&repetition.body)?;
        let Exits { breaks, continues } = self.loops.pop().unwrap_or_default();
        self.land(continues);
        self.statements(&repetition.step)?;
        self.code.push(Instruction::Jump(head));
        self.land(breaks.into_iter().chain(end));
        self.scopes.close();
        Ok(())
    }

    fn exit(&mut self, keyword: &str, at: usize, list: fn(&mut Exits) -> &mut Vec<usize>) -> Result<()> {
        let jump = self.jump(None);
        let outside = || self.source.error(at, format!("`{keyword}` must be inside a loop"));
        list(self.loops.last_mut().ok_or_else(outside)?).push(jump);
        Ok(())
    }
}
