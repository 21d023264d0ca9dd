//! Prints statements.

use super::{
    expression::infix,
    literal::literal,
    tree::{Expression, Loop, Statement},
    writer::Writer,
};
use crate::{
    base::Result,
    model::ir::{Data, Dialect, Hint, Op},
};

fn attribute(hint: Hint) -> &'static str {
    match hint {
        Hint::None => "",
        Hint::Branch => "[branch] ",
        Hint::Flatten => "[flatten] ",
        Hint::Loop => "[loop] ",
    }
}

/// Whether it fits on the line after an `if`, without braces.
fn is_jump(statements: &[Statement]) -> bool {
    matches!(
        statements,
        [Statement::Break
            | Statement::Continue
            | Statement::Return(_)
            | Statement::Do(Expression { op: Op::Discard, .. })]
    )
}

impl Writer<'_> {
    pub fn block(&mut self, statements: &[Statement]) -> Result<()> {
        self.line("{");
        self.indented(statements)?;
        self.line("}");
        Ok(())
    }

    fn indented(&mut self, statements: &[Statement]) -> Result<()> {
        self.depth += 1;
        let mut was_long = false;
        for statement in statements {
            let start = self.out.text.len();
            if was_long {
                self.gap();
            }
            was_long = matches!(statement, Statement::Loop(_) | Statement::Switch(..));
            self.indent();
            self.statement(statement)?;
            self.budget.spend(if statement.lists().is_empty() {
                self.out.text.len() - start
            } else {
                4 * self.depth
            })?;
        }
        self.depth -= 1;
        Ok(())
    }

    pub fn name_local(&mut self, id: usize) -> String {
        let declared = &self.module.variables[id].declared;
        self.variable_names[id] = self.locals.claim(&declared.name, Some(&self.globals));
        self.add_symbol(&Data::Variable(id), self.local_home());
        self.declaration(declared, &self.variable_names[id])
    }

    fn statement(&mut self, statement: &Statement) -> Result<()> {
        self.begin_statement(statement);
        match statement {
            Statement::If(test, then, otherwise, hint) => {
                self.out.text.extend([attribute(*hint), "if ("]);
                self.expression(test);
                self.put(")\n");
                if is_jump(then) && otherwise.is_empty() { self.indented(then) } else { self.block(then) }?;
                match &otherwise[..] {
                    [] => {}
                    [next @ Statement::If(.., Hint::None)] => {
                        self.indent();
                        self.put("else ");
                        self.statement(next)?;
                    }
                    _ => {
                        self.line("else");
                        self.block(otherwise)?;
                    }
                }
            }
            Statement::Loop(made) => self.repeat(made)?,
            Statement::Switch(selector, cases) => {
                self.put("switch (");
                self.expression(selector);
                self.put(")\n");
                self.line("{");
                for (values, body) in cases {
                    for value in values {
                        self.line(&value.map_or("default:".into(), |bits| {
                            format!("case {}:", literal(selector.ty, selector.ty.wrap(bits), false))
                        }));
                    }
                    let declares =
                        body.iter().any(|inner| matches!(inner, Statement::Declare(_) | Statement::Define(..)));
                    if declares { self.block(body) } else { self.indented(body) }?;
                }
                self.line("}");
            }
            simple => {
                self.simple(simple);
                self.put(";\n");
            }
        }
        self.end_statement();
        Ok(())
    }

    fn repeat(&mut self, made: &Loop) -> Result<()> {
        self.put(attribute(made.hint));
        match &made.test {
            None => self.put("while (true)\n"),
            Some(test) if made.is_tested_first => {
                let is_for = !made.step.is_empty();
                self.put(if is_for { "for (" } else { "while (" });
                made.start.iter().for_each(|start| self.simple(start));
                self.put(if is_for { "; " } else { "" });
                self.expression(test);
                self.put(if is_for { "; " } else { "" });
                made.step.iter().for_each(|step| self.simple(step));
                self.put(")\n");
            }
            Some(_) => self.put("do\n"),
        }
        self.block(&made.body)?;
        if let Some(test) = made.test.as_ref().filter(|_| !made.is_tested_first) {
            self.out.text.pop();
            self.put(" while (");
            self.expression(test);
            self.put(");\n");
        }
        // In FXC a loop's counter lives on after it.
        if let ([Statement::Define(counter, _)], Dialect::Dxc) = (&made.start[..], self.dialect()) {
            counter.as_variable().into_iter().for_each(|id| self.locals.release(&self.variable_names[id]));
        }
        Ok(())
    }

    /// Without its semicolon.
    fn simple(&mut self, statement: &Statement) {
        let start = self.out.text.len();
        match statement {
            Statement::Declare(id) => {
                let declaration = self.name_local(*id);
                self.put(&declaration);
                self.declared(start, [Data::Variable(*id)]);
            }
            Statement::Define(target, value) => {
                let declaration = self.name_local(target.as_variable().unwrap_or(0));
                self.out.text.extend([&declaration, " = "]);
                self.declared(start, [target.data.clone()]);
                self.expression(value);
                self.mark(start, target.node);
            }
            Statement::Assign(target, value) if value.has_outputs() => self.with_outputs(value, Some(target)),
            Statement::Assign(target, value) => self.assignment(target, value),
            Statement::Do(value) => self.expression(value),
            Statement::Return(value) => {
                self.put(if value.is_some() { "return " } else { "return" });
                value.iter().for_each(|value| self.expression(value));
            }
            Statement::Break => self.put("break"),
            _ => self.put("continue"),
        }
    }

    fn assignment(&mut self, target: &Expression, value: &Expression) {
        let start = self.out.text.len();
        self.expression(target);
        self.assigned(start);
        let other = match &value.args[..] {
            [own, other] if own == target => Some(other),
            [other, own] if own == target && value.op.is_commutative() => Some(other),
            _ => None,
        };
        match infix(value).filter(|operator| matches!(operator.1, 4..=6 | 9..)).zip(other) {
            Some(((operator @ ("+" | "-"), _), other)) if other.integer() == Some(1) => {
                self.out.text.extend([operator, operator])
            }
            Some(((operator, _), other)) => {
                self.out.text.extend([" ", operator, "= "]);
                self.operand_of(value.op, other, 0);
            }
            None => {
                self.put(" = ");
                return self.expression(value);
            }
        }
        self.mark(start, value.node);
    }
}
