//! The sections of WST text, with those that other tools have added.

use nestrel_base::Result;
use nestrel_base::text::tokens::{Kind, Token};

use super::{File, Format};
use crate::format::rewriting::reader::give_up_on;
use crate::trs::Theory;

impl<'a> File<'a> {
    pub(super) fn section(&mut self) -> Result<()> {
        let open = self.reader.expect(Kind::Open, "`(` to start a section")?;
        let name = self.reader.expect(Kind::Name, "the name of a section")?;
        let is_understood = match name.text {
            b"VAR" => self.variables().map(|()| true),
            b"RULES" => self.rules(open).map(|()| true),
            b"STRATEGY" => self.strategy(),
            b"THEORY" => self.theory(),
            b"SIG" => self.signature(),
            b"STARTTERM" => self.question.start_terms(&mut self.reader),
            b"CONDITIONTYPE" => self.condition_type(),
            b"GOAL" | b"PROBLEM" => self.question.goal(&mut self.reader),
            _ => self.other_section(open, name),
        }?;
        if !is_understood {
            self.skip_group(open)?;
            give_up_on(&mut self.reader, open.offset);
        }
        Ok(())
    }

    fn variables(&mut self) -> Result<()> {
        self.has_variables = true;
        while !self.reader.eat(Kind::Close)? {
            let token = self.reader.expect(Kind::Name, "a variable or `)`")?;
            let name = self.reader.name(token)?;
            if self.is_strings() {
                return Err(self
                    .reader
                    .error(token, "strings have no variables; terms belong in a .trs file"));
            }
            if self.reader.builder.find_symbol(name).is_some() {
                let message = format!("`{name}` is a function symbol above; put VAR before the rules");
                return Err(self.reader.error(token, message));
            }
            self.reader.build(token, |builder| builder.variable(name))?;
            self.reader.eat_mark(",")?;
        }
        Ok(())
    }

    /// The rest of the section, if that is one name.
    fn only_word(&mut self) -> Result<Option<Token<'a>>> {
        let word = self.reader.next()?;
        Ok((word.kind == Kind::Name && self.reader.eat(Kind::Close)?).then_some(word))
    }

    fn strategy(&mut self) -> Result<bool> {
        if self.reader.next_if(|token| token.is_word("CONTEXTSENSITIVE"))?.is_some() {
            return self.replacement_maps().map(|()| true);
        }
        self.question.strategy(&mut self.reader, self.format == Format::Srs)
    }

    fn replacement_maps(&mut self) -> Result<()> {
        while !self.reader.eat(Kind::Close)? {
            self.reader.expect(Kind::Open, "`(` and a symbol, or `)`")?;
            let (symbol, mut active) = (self.reader.expect(Kind::Name, "a symbol")?, Vec::new());
            while !self.reader.eat(Kind::Close)? {
                active.push(self.reader.number("the position of an argument, or `)`")?);
                self.reader.eat_mark(",")?;
            }
            self.replacement_maps.push((symbol, active));
        }
        Ok(())
    }

    fn theory(&mut self) -> Result<bool> {
        while self.reader.eat(Kind::Open)? {
            let name = self.reader.expect(Kind::Name, "the name of a theory")?;
            if name.is_word("EQUATIONS") && !self.is_strings() {
                self.equations()?;
                continue;
            }
            let Some(theory) = Theory::named(name.text) else { return Ok(false) };
            while !self.reader.eat(Kind::Close)? {
                self.theories.push((self.reader.expect(Kind::Name, "a symbol or `)`")?, theory));
            }
        }
        self.reader.eat(Kind::Close)
    }

    fn equations(&mut self) -> Result<()> {
        while !self.reader.eat(Kind::Close)? {
            let (first, relation) = (self.term()?, self.reader.next()?);
            if relation.text != b"==" {
                return Err(self.reader.unexpected(relation, "`==`"));
            }
            let second = self.term()?;
            self.reader.build(relation, |builder| builder.add_equation(first, second))?;
        }
        Ok(())
    }

    /// Reads a signature, and tells whether it is understood. A symbol has its arity, or sorts as in `(s Nat -> Nat)`.
    fn signature(&mut self) -> Result<bool> {
        while self.reader.eat(Kind::Open)? {
            let name = self.reader.expect(Kind::Name, "a symbol")?;
            let mut words = Vec::new();
            while let Some(word) =
                self.reader.next_if(|token| token.kind == Kind::Name && token.text != b"->")?
            {
                words.push(word);
            }
            let is_sorted = self.reader.next_if(|token| token.text == b"->")?.is_some();
            let arity = match &words[..] {
                _ if is_sorted => self.only_word()?.map(|result| (words.len(), Some(result))),
                [only] if self.reader.eat(Kind::Close)? => only.number().map(|arity| (arity, None)),
                _ => None,
            };
            let Some((arity, result)) = arity else { return Ok(false) };
            let symbol = self.symbol(name, arity)?;
            self.declared.insert(symbol);
            if let Some(result) = result {
                let sorts = words.iter().chain([&result]).map(|sort| sort.text).collect();
                self.has_plain_sorts &= self.sorts.insert(symbol.0, sorts).is_none();
            }
        }
        self.reader.eat(Kind::Close)
    }

    fn condition_type(&mut self) -> Result<bool> {
        let Some(word) = self.only_word()? else { return Ok(false) };
        Ok(self.condition_type.get_or_insert(word).text.eq_ignore_ascii_case(word.text))
    }
}
