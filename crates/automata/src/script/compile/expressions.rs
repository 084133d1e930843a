//! Checks and translates expressions.

use std::sync::Arc;

use nestrel_base::{Error, Result};

use super::Compiler;
use crate::format::ats::syntax::{Expression, Form, Link, Operator, Symbol, Type, is_slip, nearest};
use crate::script::operations;
use crate::script::program::Instruction;
use crate::script::value::{Value, Word};

/// The calls that stand only as statements.
const COMMANDS: [&str; 3] = ["assert", "print", "parseAutomata"];

impl<'a> Compiler<'a> {
    /// An expression that stands as a statement.
    pub(super) fn effect(&mut self, expression: &'a Expression) -> Result<()> {
        match &expression.form {
            Form::Call("assert", arguments) => {
                self.arguments("assert", &[Type::Boolean], arguments, expression.at)?;
                let site = self.site(expression.at);
                self.code.push(Instruction::Assert(site));
            }
            Form::Call("print", arguments) => {
                for argument in arguments {
                    if self.expression(argument)? == Type::Inclusion {
                        let message = "an IncrementalInclusion cannot be printed; print its `getRemainder`";
                        return Err(self.source.error(argument.at, message));
                    }
                    let name = if let Form::Variable(name) = argument.form { name } else { "nwa" };
                    let site = self.site(argument.at);
                    self.code.push(Instruction::Print(name.into(), site));
                }
            }
            &Form::Assign(name, operator, ref value) => {
                self.assignment(name, operator, value, expression.at)?
            }
            _ => {
                self.expression(expression)?;
                self.code.push(Instruction::Pop);
            }
        }
        Ok(())
    }

    pub(super) fn expression_of(&mut self, expected: Type, expression: &'a Expression) -> Result<()> {
        let found = self.expression(expression)?;
        self.require(expected, found, expression.at)
    }

    fn require(&self, expected: Type, found: Type, at: usize) -> Result<()> {
        if found == expected || (found, expected) == (Type::EpsilonAutomaton, Type::Automaton) {
            return Ok(());
        }
        Err(self.source.error(at, format!("expected a value of type {expected}, found {found}")))
    }

    fn expression(&mut self, expression: &'a Expression) -> Result<Type> {
        let at = expression.at;
        match expression.form {
            Form::Call(name, ref arguments) => self.call(name, arguments, at),
            Form::Not(ref operand) => {
                self.expression_of(Type::Boolean, operand)?;
                self.code.push(Instruction::Not);
                Ok(Type::Boolean)
            }
            Form::Chain(ref first, ref links) => {
                let first = self.expression(first)?;
                links.iter().try_fold(first, |left, link| self.link(left, link))
            }
            // Its value is the old one in Ultimate, and the new one in Java and C.
            Form::Assign(..) => Err(self
                .source
                .error(at, "an assignment must be a statement of its own; to compare, write `==`")),
            _ => self.leaf(expression),
        }
    }

    #[inline(never)]
    fn leaf(&mut self, expression: &Expression) -> Result<Type> {
        let (found, value) = match expression.form {
            Form::Int(number) => (Type::Int, Value::Int(number)),
            Form::Boolean(truth) => (Type::Boolean, Value::Boolean(truth)),
            Form::String(ref text) => (Type::String, Value::String(text.as_str().into())),
            Form::Word(ref symbols) => (Type::Word, Value::Word(Arc::new(self.word(symbols)?))),
            Form::Lasso(ref stem, ref cycle) => {
                (Type::Lasso, Value::Lasso(Arc::new([self.word(stem)?, self.word(cycle)?])))
            }
            Form::Variable(name) => {
                let (variable, found) = self.variable(name, expression.at)?;
                self.code.push(Instruction::Load(variable));
                return Ok(found);
            }
            Form::Prefix(name, operator) | Form::Postfix(name, operator) => {
                let ((variable, found), site) =
                    (self.variable(name, expression.at)?, self.site(expression.at));
                self.require(Type::Int, found, expression.at)?;
                use Instruction::*;
                let (one, step) = (Push(Value::Int(1)), Apply(operator, site));
                self.code.extend(match expression.form {
                    Form::Prefix(..) => [Load(variable), one, step, Duplicate, Store(variable)],
                    _ => [Load(variable), Duplicate, one, step, Store(variable)],
                });
                return Ok(found);
            }
            _ => unreachable!("the other forms have operands"),
        };
        self.code.push(Instruction::Push(value));
        Ok(found)
    }

    fn word(&self, symbols: &[Symbol]) -> Result<Word> {
        let mut letters = Vec::with_capacity(symbols.len());
        for chunk in symbols.chunks(1 << 12) {
            self.context.check()?;
            for symbol in chunk {
                letters.push(self.word_letters.intern(&symbol.name, symbol.kind)?);
            }
        }
        Ok(Word { alphabet: self.word_letters.clone(), letters })
    }

    fn variable(&self, name: &str, at: usize) -> Result<(usize, Type)> {
        self.scopes.find(name).ok_or_else(|| {
            let message = match (self.ambiguous.get(name), nearest(name, self.scopes.names())) {
                (Some([first, second]), _) => {
                    format!("`{name}` is defined both at {first} and at {second}; rename one of them")
                }
                (None, Some(hint)) => format!("unknown name `{name}`; the nearest is `{hint}`"),
                (None, None) => format!("unknown name `{name}`"),
            };
            self.source.error(at, message)
        })
    }

    fn assignment(
        &mut self,
        name: &str,
        operator: Option<Operator>,
        value: &'a Expression,
        at: usize,
    ) -> Result<()> {
        let (variable, declared) = self.variable(name, at)?;
        self.code.extend(operator.map(|_| Instruction::Load(variable)));
        let start = self.code.len();
        let mut found = self.expression(value)?;
        if let Some(operator) = operator {
            // Ultimate reads the variable after the right side, and Java before it.
            if self.code[start..].iter().any(|step| matches!(*step, Instruction::Store(to) if to == variable))
            {
                let message = format!("the right side of `{operator}=` must not change `{name}`");
                return Err(self.source.error(value.at, message));
            }
            found = self.apply(declared, operator, found, at)?;
        }
        self.require(declared, found, value.at)?;
        self.code.push(Instruction::Store(variable));
        Ok(())
    }

    fn link(&mut self, left: Type, link: &'a Link) -> Result<Type> {
        if !matches!(link.operator, Operator::And | Operator::Or) {
            let right = self.expression(&link.operand)?;
            return self.apply(left, link.operator, right, link.at);
        }
        self.require(Type::Boolean, left, link.at)?;
        self.code.push(Instruction::Duplicate);
        let decided = self.jump(Some(link.operator == Operator::Or));
        self.code.push(Instruction::Pop);
        self.expression_of(Type::Boolean, &link.operand)?;
        self.land([decided]);
        Ok(Type::Boolean)
    }

    #[inline(never)]
    fn apply(&mut self, left: Type, operator: Operator, right: Type, at: usize) -> Result<Type> {
        use Operator::*;
        use Type::{Boolean, Int, String};
        let result = match (left, operator, right) {
            (Int, Add | Subtract | Multiply | Divide, Int) => Int,
            (Int, _, Int) => Boolean,
            (Boolean | String, Equal | Unequal, _) if left == right => Boolean,
            (String, Add, Int | Boolean | String) | (Int | Boolean, Add, String) => String,
            _ => {
                return Err(self.source.error(at, format!("`{operator}` cannot combine {left} and {right}")));
            }
        };
        let site = self.site(at);
        self.code.push(Instruction::Apply(operator, site));
        Ok(result)
    }

    fn call(&mut self, name: &str, arguments: &'a [Expression], at: usize) -> Result<Type> {
        let named = operations::named(name);
        let Some(&operation) = named.iter().find(|operation| operation.parameters.len() == arguments.len())
        else {
            let forms: Vec<_> = named.iter().map(|operation| operation.parameters).collect();
            return Err(match forms[..] {
                [] => self.no_operation(name, at),
                _ => self.source.error(at, wrong_count(name, &forms, arguments.len())),
            });
        };
        self.arguments(name, operation.parameters, arguments, at)?;
        if let Some(Instruction::Call(inner, _)) = self.code.last_mut()
            && let Some(both) = operation.fused_with(inner)
        {
            *inner = both;
        } else {
            let site = self.site(at);
            self.code.push(Instruction::Call(operation, site));
        }
        Ok(operation.result)
    }

    #[cold]
    fn no_operation(&self, name: &str, at: usize) -> Error {
        if COMMANDS.contains(&name) {
            return self
                .source
                .error(at, format!("`{name}` has no value, and must be a statement of its own"));
        }
        let known = operations::all().map(|operation| operation.name).chain(COMMANDS);
        // An operation on finite words loses infinite ones, however like the name is.
        let is_infinite = operations::is_about_infinite_words(name);
        let known = known.filter(|known| !is_infinite || operations::is_about_infinite_words(known));
        // A name that is merely similar asks another question.
        let message = match nearest(name, known).filter(|hint| is_slip(name, hint)) {
            Some(hint) => format!("unknown operation `{name}`; the nearest is `{hint}`"),
            None => format!("unknown operation `{name}`; the manual of scripts lists those that Nestrel has"),
        };
        self.source.error(at, message)
    }

    fn arguments(
        &mut self,
        name: &str,
        parameters: &[Type],
        arguments: &'a [Expression],
        at: usize,
    ) -> Result<()> {
        if arguments.len() != parameters.len() {
            return Err(self.source.error(at, wrong_count(name, &[parameters], arguments.len())));
        }
        parameters
            .iter()
            .zip(arguments)
            .try_for_each(|(&expected, argument)| self.expression_of(expected, argument))
    }
}

#[cold]
fn wrong_count(name: &str, forms: &[&[Type]], given: usize) -> String {
    let form = |parameters: &&[Type]| {
        let types: Vec<_> = parameters.iter().map(Type::to_string).collect();
        let plural = if types.len() == 1 { "" } else { "s" };
        format!("{} argument{plural} ({})", types.len(), types.join(", "))
    };
    format!("`{name}` takes {}, not {given}", forms.iter().map(form).collect::<Vec<_>>().join(" or "))
}
