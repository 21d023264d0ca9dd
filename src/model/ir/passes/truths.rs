//! Makes bools again of the integers that the compiler keeps them in from one block to the next.

use crate::model::ir::{Arena, Effect, Function, Node, Op, Ref, Scalar};

pub fn run(f: &mut Function) {
    let count = f.nodes.len();
    let mut is_truth: Arena<bool> = f
        .nodes
        .iter()
        .map(|node| node.op == Op::Phi && node.lanes == 1 && node.ty.bits() == 32 && !node.ty.is_float())
        .collect();
    let widened = |f: &Function, value: Ref| {
        f.matching(value, Op::Resize).map(|[inner]| inner).filter(|&inner| f.ty(inner) == Scalar::Bool)
    };
    // A phi is none if anything that flows into it is none, or if anything but a test or such a phi takes it.
    let (mut users, mut pending) = (Arena::<Vec<usize>>::filled(count), Vec::new());
    for (id, node) in f.nodes.iter().enumerate() {
        node.operands()
            .filter(|&operand| is_truth[operand] && is_truth[id])
            .for_each(|operand| users[operand].push(id));
        let is_flag = |&arg: &Ref| {
            is_truth[arg.node]
                || matches!(f.integer(arg), Some(0 | 1))
                || f.is_undefined(arg)
                || widened(f, arg).is_some()
        };
        let is_test = matches!(node.op, Op::Equal | Op::NotEqual) && f.integer(node.arg(1)) == Some(0);
        pending.extend((is_truth[id] && !node.args.iter().flatten().all(is_flag)).then_some(id));
        pending.extend(node.operands().filter(|&operand| is_truth[operand] && !is_test && !is_truth[id]));
    }
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut is_truth[id], false) {
            pending.extend(&users[id]);
        }
    }
    for id in (0..count).filter(|&id| is_truth[id]) {
        let args = std::mem::take(&mut f.nodes[id].args).concat();
        let truth = |f: &mut Function, arg: Ref| {
            f.bits(arg).map(|bits| f.constant(Scalar::Bool, bits)).or_else(|| widened(f, arg)).unwrap_or(arg)
        };
        f.nodes[id].args = args.into_iter().map(|arg| vec![truth(f, arg)]).collect();
    }
    (0..count).filter(|&id| is_truth[id]).for_each(|id| f.nodes[id].ty = Scalar::Bool);
    // Whatever else took one takes it as an integer.
    for id in (0..count).filter(|&id| !is_truth[id]) {
        let mut args = std::mem::take(&mut f.nodes[id].args);
        for arg in args.iter_mut().flatten().filter(|arg| is_truth[arg.node]) {
            *arg = f.add(Node { effect: Effect::Fixed, ..Node::scalar(Op::Resize, Scalar::UINT, &[*arg]) });
        }
        f.nodes[id].args = args;
    }
}
