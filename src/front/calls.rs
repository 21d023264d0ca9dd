//! Which of a library's functions each entry reaches. `RDAT` lists only what a function uses itself.

use std::collections::BTreeMap;

use crate::{
    base::{Result, limits::Budget},
    format::{
        bitcode::{Module, Operation, ValueKind},
        container::{Container, PartName},
    },
    model::Function,
};

/// What each function calls, by positions among the library's functions.
pub(super) struct Calls {
    callees: Vec<Vec<usize>>,
    budget: Budget,
}

impl Calls {
    /// `None` without the program, as in a reflection file.
    pub fn read(container: &Container<'_>, functions: &[Function]) -> Result<Option<Self>> {
        let Some(part) = container.find_part(PartName::DXIL).or(container.find_part(PartName::ILDB)) else {
            return Ok(None);
        };
        let (bitcode, offset) = part.bitcode()?;
        let mut module = Module::read(bitcode, offset)?;
        let bodies = module.read_bodies(bitcode)?;
        let by_symbol: BTreeMap<_, _> = functions.iter().map(|found| found.mangled_name.as_bytes()).zip(0..).collect();
        let positions: Vec<Option<usize>> =
            module.functions.iter().map(|found| by_symbol.get(module.bytes(found.name)).copied()).collect();
        let position = |function: usize| *positions.get(function)?;
        let mut callees = vec![Vec::new(); functions.len()];
        for (function, body) in bodies {
            let (body, Some(own)) = (body?, position(function).and_then(|at| callees.get_mut(at))) else { continue };
            let calls = body.instructions.iter().filter(|found| matches!(found.operation, Operation::Call(..)));
            own.extend(calls.filter_map(|call| match module.value(body.operands(call).next()?)?.kind {
                ValueKind::Function(callee) => position(callee as usize),
                _ => None,
            }));
            own.sort_unstable();
            own.dedup();
        }
        Ok(Some(Self { callees, budget: Budget::for_input(container.bytes.len()) }))
    }

    /// These functions, and all that they call at any depth.
    pub fn reached(&self, mut found: Vec<usize>, functions: &[Function]) -> Result<Vec<usize>> {
        let mut seen: std::collections::BTreeSet<usize> = found.iter().copied().collect();
        let mut next = 0;
        while let Some((callees, function)) =
            found.get(next).and_then(|&at| self.callees.get(at).zip(functions.get(at)))
        {
            self.budget.spend(8 * (1 + callees.len() + function.bindings.len()))?;
            found.extend(callees.iter().filter(|&&callee| seen.insert(callee)));
            next += 1;
        }
        Ok(found)
    }
}
