//! Control flow, expressions and types that are built to exhaust the decompiler.

use dxlens::ShaderFile;

use super::{Case, bitcode::I32, code::Code, linear, opened, parts::program};
use crate::exercise_decompiler;

const ARRAY: u64 = 11;
const ADD: u64 = 0;
const MULTIPLY: u64 = 2;
const XOR: u64 = 12;

// Shader Model 4's instructions. Those with a test take `vCoverage.x`.
const IF: [u32; 2] = [0x0204_001f, 0x0002_300a];
const DISCARD: [u32; 2] = [0x0204_000d, 0x0002_300a];
const BREAK: [u32; 2] = [0x0204_0003, 0x0002_300a];
const END_IF: u32 = 0x0100_0015;
const LOOP: u32 = 0x0100_0030;
const END_LOOP: u32 = 0x0100_0016;
const RETURN: u32 = 0x0100_003e;

/// A discard inside so many constructs.
fn nested_tokens(count: u32, start: &[u32], end: u32) -> Vec<u8> {
    program(&[], &[start.repeat(count as usize), DISCARD.into(), vec![end; count as usize], vec![RETURN]].concat())
}

/// Subroutines that each call another so many times. The one after the last does nothing.
fn subroutines(count: u32, calls: usize, callee: fn(u32) -> u32) -> Vec<u8> {
    let [call, label] = [0x0300_0004, 0x0300_002c].map(|opcode| move |number| [opcode, 0x0010_a000, number]);
    let body = |at| [&label(at)[..], &DISCARD, &call(callee(at)).repeat(calls), &[RETURN]].concat();
    let all = Vec::from_iter((0..count).flat_map(body));
    program(&[], &[&call(0)[..], &[RETURN], &all, &label(count), &[RETURN]].concat())
}

/// A hostile program, and what the decompiler must say of it.
pub struct Graph {
    pub name: &'static str,
    /// Words of its error. Without them it must give whole text.
    pub refusal: Option<&'static str>,
    /// The count of its items, if it is there to show that work is linear in them.
    pub usual: Option<u32>,
    build: fn(u32) -> Vec<u8>,
}

impl Graph {
    /// The file, with `scale` times the usual count of items.
    pub fn file(&self, scale: u32) -> Vec<u8> {
        (self.build)(self.usual.unwrap_or(0) * scale)
    }

    /// What the decompiler said, if that is not the answer that is due.
    pub fn wrong_answer(&self) -> Option<String> {
        let file = ShaderFile::read(&self.file(1), Default::default());
        let answer = file.map_or_else(|error| format!("unread: {error}"), |file| exercise_decompiler(&file));
        let is_due = self.refusal.map_or(answer.is_empty(), |words| answer.contains(words));
        (!is_due).then(|| format!("{} gave \"{answer:.300}\"", self.name))
    }
}

const fn written(Case { name, usual, build, .. }: Case) -> Graph {
    Graph { name, refusal: None, usual, build }
}

const fn refused(refusal: &'static str, case: Case) -> Graph {
    Graph { refusal: Some(refusal), ..written(case) }
}

/// These go through every view. Each is small enough to be drawn whole, and has more paths than can be tried.
pub const CASES: &[Case] =
    &[opened("a ladder of 99 blocks", |_| ladder(99)), opened("30 loops with two entrances", |_| two_entrances(30))];

pub const GRAPHS: &[Graph] = &[
    refused("several entrances", linear("loops with two entrances", 300, two_entrances)),
    written(opened("branches 100 deep", |_| nested_branches(100))),
    refused("BRANCH_NESTING", linear("branches, one inside the other", 2000, nested_branches)),
    written(opened("loops 50 deep", |_| nested_loops(50, false))),
    refused("BRANCH_NESTING", opened("loops 2,000 deep", |_| nested_loops(2000, false))),
    written(opened("loops 50 deep, each with a way out of all", |_| nested_loops(50, true))),
    written(opened("Shader Model 4 branches 100 deep", |_| nested_tokens(100, &IF, END_IF))),
    written(opened("Shader Model 4 loops 50 deep", |_| nested_tokens(50, &[LOOP, BREAK[0], BREAK[1]], END_LOOP))),
    refused("BRANCH_NESTING", opened("Shader Model 4 branches 2,000 deep", |_| nested_tokens(2000, &IF, END_IF))),
    written(opened("subroutines 100 deep", |_| subroutines(100, 1, |at| at + 1))),
    refused("BRANCH_NESTING", opened("a subroutine that calls itself", |_| subroutines(1, 1, |at| at))),
    refused("EXPANSION", opened("subroutines that double 60 times", |_| subroutines(60, 2, |at| at + 1))),
    written(linear("a chain of blocks", 2000, |count| {
        let mut code = Code::new(1);
        for block in 0..u64::from(count) {
            code.store(code.cell, code.int(0)).jump(block + 1);
        }
        code.finish()
    })),
    written(linear("branches, one after the other", 500, |count| {
        let mut code = Code::new(1);
        for step in 0..u64::from(count) {
            code.fork(2 * step + 1, 2 * step + 2);
            code.store(code.cell, code.int(0)).jump(2 * step + 2);
        }
        code.finish()
    })),
    written(linear("tests that each skip to the end", 500, |count| {
        let (mut code, end) = (Code::new(1), u64::from(count) + 1);
        (0..u64::from(count)).for_each(|block| _ = code.fork(block + 1, end));
        code.store(code.cell, code.int(0)).jump(end);
        code.finish()
    })),
    written(linear("a ladder of blocks", 1000, ladder)),
    written(linear("loops, one after the other", 300, |count| {
        let mut code = Code::new(2);
        let mut before = code.jump(1).int(0);
        for block in 1..=u64::from(count) {
            let counter = code.phi(vec![(before, block - 1), (code.next_value() + 1, block)]);
            before = code.binary(ADD, counter, code.int(1));
            code.fork(block, block + 1);
        }
        code.store(code.cell, before);
        code.finish()
    })),
    written(linear("values that live through as many branches", 300, |count| {
        let mut code = Code::new(1);
        let loaded = Vec::from_iter((0..count).map(|_| code.load(code.cell)));
        let mut last = code.int(0);
        for (step, &value) in (0..).zip(&loaded) {
            code.fork(2 * step + 1, 2 * step + 2);
            code.store(code.cell, last).jump(2 * step + 2);
            last = code.phi(vec![(last, 2 * step), (value, 2 * step + 1)]);
        }
        loaded.into_iter().chain([last]).for_each(|value| _ = code.store(code.cell, value));
        code.finish()
    })),
    written(linear("local arrays", 500, |count| {
        let mut code = Code::new(1);
        let mut last = code.load(code.cell);
        for _ in 0..count {
            let array = code.allocate(code.row);
            let element = code.element(code.row, array, &[code.int(0), last]);
            last = code.store(element, last).load(element);
        }
        code.store(code.cell, last);
        code.finish()
    })),
    written(linear("cases of a switch", 1000, |count| switch(count, 1, false))),
    written(opened("100 cases that fall through", |_| switch(100, 1, true))),
    refused("BRANCH_NESTING", opened("1,000 cases that fall through", |_| switch(1000, 1, true))),
    written(linear("edges into 50 phis", 100, |count| switch(count, 50, false))),
    written(linear("phis that pass values round a loop", 1000, rotation)),
    written(linear("operations that each need the last", 5000, |count| {
        expression(count, |code, last, step| code.binary([MULTIPLY, XOR][step % 2], last, code.int(3)))
    })),
    written(linear("loads that wait for one sum", 1000, |count| {
        let mut code = Code::new(1);
        let loaded = Vec::from_iter((0..count).map(|_| {
            let value = code.load(code.cell);
            code.store(code.cell, code.int(0));
            value
        }));
        let sum = loaded.into_iter().rev().fold(code.int(0), |sum, value| code.binary(ADD, value, sum));
        code.store(code.cell, sum);
        code.finish()
    })),
    written(opened("an expression that doubles 200 times", |_| {
        expression(200, |code, last, _| code.binary(MULTIPLY, last, last))
    })),
    written(opened("a choice that triples 200 times", |_| {
        expression(200, |code, last, _| {
            let (test, other) = (code.is_zero(last), code.binary(XOR, last, code.int(3)));
            code.select(test, other, last)
        })
    })),
    written(linear("lookups that each need the last", 2000, |count| {
        expression(count, |code, last, _| {
            let element = code.element(code.row, code.table, &[code.int(0), last]);
            code.load(element)
        })
    })),
    refused(
        "cannot express getelementptr",
        linear("element pointers that each need the last", 1000, |count| {
            let mut code = Code::new(1);
            let step = code.load(code.cell);
            let first = code.element(code.row, code.table, &[code.int(0), step]);
            let last = (0..count).fold(first, |pointer, _| code.element(I32, pointer, &[step]));
            code.store(last, step);
            code.finish()
        }),
    ),
    written(opened("a local array of 2^28 elements", |_| {
        local(1, |code, inner| code.module.ty(ARRAY, &[1 << 28, inner]))
    })),
    written(opened("local arrays 30 deep", |_| local(30, |code, inner| code.module.ty(ARRAY, &[1, inner])))),
    written(opened("local arrays of 2^20 elements, 4 deep", |_| {
        local(4, |code, inner| code.module.ty(ARRAY, &[1 << 20, inner]))
    })),
    refused(
        "cannot express",
        opened("local structs 2,000 deep", |_| local(2000, |code, inner| structure(code, &[inner]))),
    ),
    written(opened("a local struct that doubles 60 times", |_| {
        local(60, |code, inner| structure(code, &[inner, inner]))
    })),
];

fn two_entrances(count: u32) -> Vec<u8> {
    let mut code = Code::new(1);
    for first in (0..u64::from(count)).map(|step| 3 * step) {
        code.fork(first + 1, first + 2).fork(first + 2, first + 3).fork(first + 1, first + 3);
    }
    code.finish()
}

/// Each level has work before and after the next, so none can be flattened.
fn nested_branches(count: u32) -> Vec<u8> {
    let (mut code, count) = (Code::new(2), u64::from(count));
    for level in 0..count {
        code.store(code.cell, code.int(0)).fork(level + 1, 2 * count - level);
    }
    for block in count..2 * count {
        code.store(code.cell, code.int(1)).jump(block + 1);
    }
    code.finish()
}

fn nested_loops(count: u32, can_leave_all: bool) -> Vec<u8> {
    let (mut code, count) = (Code::new(2), u64::from(count));
    code.jump(1);
    for header in 1..=count {
        code.store(code.cell, code.int(0));
        if can_leave_all {
            code.fork(header + 1, 2 * count + 1)
        } else {
            code.jump(header + 1)
        };
    }
    for latch in count + 1..=2 * count {
        code.store(code.cell, code.int(1)).fork(2 * count + 1 - latch, latch + 1);
    }
    // Too much work to copy to each way out.
    (0..20).for_each(|_| _ = code.store(code.cell, code.int(0)));
    code.finish()
}

/// No nesting of `if` gives this graph, and copying blocks would double them at each step.
fn ladder(count: u32) -> Vec<u8> {
    let (mut code, count) = (Code::new(1), u64::from(count));
    for block in 0..count {
        code.store(code.cell, code.int(0)).fork(block + 1, count.min(block + 2));
    }
    code.finish()
}

fn switch(cases: u32, phis: u64, falls_through: bool) -> Vec<u8> {
    let (mut code, end) = (Code::new(cases + 1), u64::from(cases) + 1);
    let selector = code.load(code.cell);
    code.switch(selector, end, Vec::from_iter((1..end).map(|block| (code.int(block), block))));
    for block in 1..end {
        code.store(code.cell, code.int(block)).jump(if falls_through { block + 1 } else { end });
    }
    let sources = Vec::from_iter((0..end).filter(|&block| !falls_through || block == 0 || block == end - 1));
    let merged = Vec::from_iter(
        (0..phis)
            .map(|phi| code.phi(Vec::from_iter(sources.iter().map(|&block| (code.int((block + phi) % end), block))))),
    );
    merged.into_iter().for_each(|value| _ = code.store(code.cell, value));
    code.finish()
}

fn rotation(count: u32) -> Vec<u8> {
    let (mut code, count) = (Code::new(count), u64::from(count));
    let first = code.jump(1).next_value();
    for phi in 0..count {
        code.phi(vec![(code.int(phi), 0), (first + (phi + 1) % count, 1)]);
    }
    code.fork(1, 2);
    code.store(code.cell, first);
    code.finish()
}

/// Loads a value, takes it through `step` so many times, and stores it.
fn expression(count: u32, step: fn(&mut Code, u64, usize) -> u64) -> Vec<u8> {
    let mut code = Code::new(4);
    let first = code.load(code.cell);
    let last = (0..count as usize).fold(first, |last, number| step(&mut code, last, number));
    code.store(code.cell, last);
    code.finish()
}

fn structure(code: &mut Code, fields: &[u64]) -> u64 {
    code.module.structure(&format!("struct.S{}", code.module.next_type()), fields)
}

/// Writes and reads the first number of a local variable, whose type is `depth` levels of `wrap`.
fn local(depth: usize, wrap: fn(&mut Code, u64) -> u64) -> Vec<u8> {
    let mut code = Code::new(2);
    let ty = (0..depth).fold(I32, |inner, _| wrap(&mut code, inner));
    let variable = code.allocate(ty);
    let first = code.element(ty, variable, &vec![code.int(0); depth + 1]);
    let value = code.store(first, code.int(1)).load(first);
    code.store(code.cell, value);
    code.finish()
}
