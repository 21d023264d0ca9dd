//! Functions and their blocks.

use super::{Annotate, NO_SLOT, Printer, words};
use crate::{
    base::{Result, listing::SpanKind::*},
    format::bitcode::{AttributeGroup, Body, Function, Type, TypeId, ValueId, ValueKind},
};

/// Where the comment after a label starts.
const COMMENT_COLUMN: usize = 50;

impl<'m> Printer<'m> {
    /// Numbers a function's unnamed arguments, blocks and results, so that they can be written.
    pub(crate) fn enter(&mut self, body: &'m Body) {
        self.body = body;
        (self.value_slots, self.block_slots) =
            (vec![NO_SLOT; body.values.len()], Vec::with_capacity(body.blocks.len()));
        let mut numbers = 0..;
        let mut number = |is_unnamed: bool| if is_unnamed { numbers.next().unwrap_or(NO_SLOT) } else { NO_SLOT };
        let is_unnamed = |position: usize| body.names.get(position).is_some_and(|name| name.is_empty());
        for (position, (slot, value)) in self.value_slots.iter_mut().zip(&body.values).enumerate() {
            *slot = number(matches!(value.kind, ValueKind::Argument(_)) && is_unnamed(position));
        }
        for block in &body.blocks {
            self.block_slots.push(number(block.name.is_empty()));
            for id in body
                .instructions
                .get(block.instructions.clone())
                .unwrap_or_default()
                .iter()
                .filter_map(|found| found.result)
            {
                let position = id.index() - self.module.values.len();
                self.value_slots.get_mut(position).into_iter().for_each(|slot| *slot = number(is_unnamed(position)));
            }
        }
    }

    /// The attributes of a result or a parameter, with a space before them or after.
    pub(super) fn slot_attributes(&mut self, list: u32, slot: u32) -> Result<()> {
        let attributes = if list == 0 { &[] } else { self.module.attributes(list, slot) };
        if !attributes.is_empty() {
            let text = words::attributes(self.module, attributes, false);
            self.budget.spend(text.len() + attributes.len())?;
            self.out.put(Keyword, &if slot == 0 { text + " " } else { format!(" {text}") });
        }
        Ok(())
    }

    pub(super) fn function(
        &mut self,
        position: usize,
        body: Option<&'m Result<Body>>,
        annotate: Annotate<'_>,
    ) -> Result<()> {
        let Some(function) = self.module.functions.get(position) else { return Ok(()) };
        self.out.end_line();
        let attributes = self.module.attributes(function.attributes, AttributeGroup::FUNCTION);
        let text = words::attributes(self.module, attributes, false);
        self.budget.spend(text.len() + attributes.len())?;
        if !text.is_empty() {
            self.out.comment(format_args!("; Function Attrs: {text}"));
        }
        let decoded = body.and_then(|body| body.as_ref().ok());
        decoded.into_iter().for_each(|body| self.enter(body));
        self.heading(position, function, decoded.is_some())?;
        let Some(body) = body else { return self.end_line() };
        self.out.put(Plain, " {");
        match body {
            Ok(body) => self.blocks(body, annotate)?,
            Err(error) => {
                self.end_line()?;
                self.out.comment(format_args!("; This function cannot be decoded: {error}"));
            }
        }
        self.out.put(Plain, "}");
        self.end_line()
    }

    fn heading(&mut self, position: usize, function: &Function, has_names: bool) -> Result<()> {
        let (result, variadic) = match self.module.ty(function.ty) {
            Some(Type::Function { result, variadic, .. }) => (result, variadic),
            _ => (function.ty, false),
        };
        self.out.put(Keyword, if function.is_declaration { "declare " } else { "define " });
        self.out.show(
            Keyword,
            format_args!("{}{}", words::linkage(function.linkage), words::convention(function.calling_convention)),
        );
        self.slot_attributes(function.attributes, 0)?;
        self.ty(result)?;
        self.out.put(Plain, " ");
        self.out.put(Global, self.function_names.get(position).map_or("", String::as_str));
        self.out.put(Plain, "(");
        let parameters = super::instruction::parameters(self.module, function.ty);
        for (number, &ty) in (0..).zip(parameters) {
            self.out.put(Plain, if number == 0 { "" } else { ", " });
            self.ty(TypeId::new(ty))?;
            self.slot_attributes(function.attributes, number + 1)?;
            let has_name = has_names && self.body.names.get(number as usize).is_some_and(|name| !name.is_empty());
            if has_name {
                self.out.put(Plain, " ");
                self.value(ValueId(self.module.values.len() as u32 + number), 0)?;
            }
        }
        self.out.put(
            Plain,
            if !variadic {
                ")"
            } else if parameters.is_empty() {
                "...)"
            } else {
                ", ...)"
            },
        );
        self.out.put(Keyword, if function.unnamed_address { " unnamed_addr" } else { "" });
        self.attribute_slot(function.attributes).into_iter().for_each(|slot| self.out.put_numbered(Plain, " #", slot));
        self.comdat(" comdat", function.comdat, function.name);
        if function.alignment != 0 {
            self.out.put_numbered(Plain, " align ", function.alignment);
        }
        Ok(())
    }

    /// Each block's predecessors: the last to name it comes first, unless the file gives another order.
    fn predecessors(&self, body: &Body) -> Vec<Vec<u32>> {
        let mut all = vec![Vec::new(); body.blocks.len()];
        for (number, block) in body.blocks.iter().enumerate().rev() {
            body.successors(block)
                .iter()
                .for_each(|&target| all.get_mut(target as usize).into_iter().for_each(|list| list.push(number as u32)));
        }
        for (list, block) in all.iter_mut().zip(&body.blocks) {
            let order = self.module.numbers(block.use_order);
            if order.len() == list.len() {
                let mut pairs: Vec<_> = order.iter().zip(list.iter().copied()).collect();
                pairs.sort_unstable();
                *list = pairs.into_iter().map(|pair| pair.1).collect();
            }
        }
        all
    }

    fn blocks(&mut self, body: &'m Body, annotate: Annotate<'_>) -> Result<()> {
        let mut attachments = body.attachments.as_slice();
        for ((number, block), predecessors) in (0..).zip(&body.blocks).zip(self.predecessors(body)) {
            if !block.name.is_empty() {
                self.end_line()?;
                self.block("", number)?;
                self.out.put(Plain, ":");
            } else if !predecessors.is_empty() {
                self.end_line()?;
                self.out.put(Comment, "; <label>:");
                self.block("", number)?;
            }
            if number > 0 {
                let padding = COMMENT_COLUMN.saturating_sub(self.out.column()).max(1);
                self.out.show(
                    Comment,
                    format_args!(
                        "{:padding$}; {}",
                        "",
                        if predecessors.is_empty() { "No predecessors!" } else { "preds = " }
                    ),
                );
                for (count, &predecessor) in predecessors.iter().enumerate() {
                    self.out.put(Comment, if count == 0 { "" } else { ", " });
                    self.block("%", predecessor)?;
                }
            }
            self.end_line()?;
            for (position, instruction) in
                block.instructions.clone().zip(body.instructions.get(block.instructions.clone()).unwrap_or_default())
            {
                self.out.mark_instruction();
                self.instruction(instruction)?;
                let own;
                (own, attachments) =
                    attachments.split_at(attachments.iter().take_while(|found| found.0 as usize <= position).count());
                self.attachments(instruction, own);
                self.debug_comment(instruction);
                annotate(&mut self.out, self.module, body, instruction);
                self.end_line()?;
            }
        }
        Ok(())
    }
}
