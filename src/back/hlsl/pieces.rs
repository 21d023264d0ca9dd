//! Drops empty pieces, joins those that always follow each other, and finds `&&` and `||` in chains of branches.

use std::mem::take;

use super::tree::{Exit, Piece};
use crate::model::ir::{Arena, Hint, Op, graph::reverse_postorder};

/// A test may grow to so many operations.
const LONGEST_TEST: usize = 32;

/// The pieces that can run, numbered in reverse postorder.
fn renumber(mut pieces: Arena<Piece>) -> Arena<Piece> {
    let order = reverse_postorder(pieces.len(), |piece| &pieces[piece].successors);
    let mut numbers: Arena<usize> = Arena::filled(pieces.len());
    order.iter().enumerate().for_each(|(number, &piece)| numbers[piece] = number);
    let mut pieces: Arena<Piece> = order.into_iter().map(|piece| take(&mut pieces[piece])).collect();
    pieces.iter_mut().flat_map(|piece| &mut piece.successors).for_each(|next| *next = numbers[*next]);
    pieces
}

pub fn simplify(pieces: Arena<Piece>) -> Arena<Piece> {
    let mut pieces = renumber(pieces);
    let mut is_header: Arena<bool> = Arena::filled(pieces.len());
    pieces.ids().for_each(|id| {
        pieces[id].successors.iter().filter(|&&next| next <= id).for_each(|&next| is_header[next] = true)
    });
    let mut targets: Arena<usize> = pieces.ids().collect();
    for id in pieces.ids().rev() {
        let piece = &mut pieces[id];
        piece.successors.iter_mut().filter(|next| **next > id).for_each(|next| *next = targets[*next]);
        if let (Exit::Branch(test), [a, b]) = (&piece.exit, &piece.successors[..])
            && a == b
            && test.is_solitary()
        {
            (piece.exit, piece.successors) = (Exit::Jump, vec![*a]);
        }
        if let (Exit::Jump, [], &[next], Hint::None) =
            (&piece.exit, &piece.statements[..], &piece.successors[..], piece.hint)
            && !is_header[id]
        {
            targets[id] = next;
        }
    }
    let mut pieces = renumber(pieces);
    let mut entrances: Arena<usize> = Arena::filled(pieces.len());
    entrances[0] = 1;
    pieces.iter().flat_map(|piece| &piece.successors).for_each(|&next| entrances[next] += 1);
    pieces.ids().for_each(|id| while join(&mut pieces, &entrances, id) {});
    pieces.ids().rev().for_each(|id| while short_circuit(&mut pieces, &mut entrances, id) {});
    renumber(pieces)
}

fn join(pieces: &mut Arena<Piece>, entrances: &Arena<usize>, id: usize) -> bool {
    let (Exit::Jump, &[next]) = (&pieces[id].exit, &pieces[id].successors[..]) else { return false };
    if entrances[next] != 1 || next == id {
        return false;
    }
    let next = take(&mut pieces[next]);
    let mut statements = take(&mut pieces[id].statements);
    statements.extend(next.statements);
    pieces[id] = Piece { statements, ..next };
    true
}

fn short_circuit(pieces: &mut Arena<Piece>, entrances: &mut Arena<usize>, id: usize) -> bool {
    let (Exit::Branch(first), &[yes, no]) = (&pieces[id].exit, &pieces[id].successors[..]) else { return false };
    for (next, shared, op) in [(yes, no, Op::And), (no, yes, Op::Or)] {
        let Piece { statements, exit: Exit::Branch(second), successors, hint } = &pieces[next] else { continue };
        let &[then, otherwise] = &successors[..] else { continue };
        let mut size = 0;
        [first, second].into_iter().for_each(|test| test.visit(&mut |_| size += 1));
        if entrances[next] != 1
            || next <= id
            || !statements.is_empty()
            || size > LONGEST_TEST
            || (then == shared) == (otherwise == shared)
        {
            continue;
        }
        let (other, hint) = (if then == shared { otherwise } else { then }, *hint);
        let second = if (then == shared) == (op == Op::Or) { second.clone() } else { second.clone().negated() };
        pieces[id].exit = Exit::Branch(first.clone().joined(op, second));
        pieces[id].successors = if op == Op::And { vec![other, shared] } else { vec![shared, other] };
        pieces[id].hint = if hint == Hint::None { pieces[id].hint } else { hint };
        entrances[shared] -= 1;
        pieces[next] = Piece::default();
        return true;
    }
    false
}
