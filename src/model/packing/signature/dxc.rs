//! DXC gives each element the first spot that takes it, register by register. With `-pack-optimized` it sorts them first.

use std::cmp::Reverse;

use super::{
    board::{Board, Clash, Item, Placed, REGISTERS, Refusal, Spot, across, no_room},
    points::Interpretation::{Distance, Generated, Ordinary, System, TessFactor},
};

fn clash(new: &Placed, old: &Placed) -> Option<Clash> {
    let rank = |own: &Placed| u8::from(own.item.class != Ordinary) + u8::from(own.item.class == Generated);
    let (left, right) = if new.spot.column < old.spot.column { (new, old) } else { (old, new) };
    let sticks_out = |array: &Placed, fixed: &Placed| {
        matches!(fixed.item.class, System | Generated | TessFactor)
            && (array.spot.register < fixed.spot.register || array.end() > fixed.end())
    };
    Some(match () {
        () if new.item.mode != old.item.mode => Clash::Interpolation,
        () if new.item.is_narrow != old.item.is_narrow => Clash::Width,
        () if sticks_out(new, old) || sticks_out(old, new) => Clash::Indexing,
        () if rank(left) > rank(right) => Clash::Order,
        () => return None,
    })
}

/// In the order of declaration, a later distance may need the rest of a register.
fn stable_clash(new: &Placed, old: &Placed) -> Option<Clash> {
    if (new.item.class == Distance) == (old.item.class == Distance) { clash(new, old) } else { Some(Clash::Distance) }
}

/// An array of tessellation factors takes the last column, which leaves the others to ordinary values.
fn spots(item: Item) -> impl Iterator<Item = Spot> + Clone {
    across(0..REGISTERS, if item.class == TessFactor && item.rows > 1 { 3 } else { 0 })
}

fn put_first(board: &mut Board, item: Item, spots: impl Iterator<Item = Spot> + Clone) -> Result<(), Refusal> {
    let spot = board.find(item, spots.clone()).ok_or_else(|| no_room(item))?;
    board.put(item, spot, spots);
    Ok(())
}

pub fn in_order(items: &[Item]) -> Result<Board, Refusal> {
    let mut board = Board::new(stable_clash);
    for &item in items {
        put_first(&mut board, item, spots(item))?;
        let distances = board.all().filter(|own| own.item.class == Distance);
        let registers = distances.fold(0u64, |mask, own| mask | ((1 << own.item.rows) - 1) << own.spot.register);
        if registers.count_ones() > 2 {
            return Err(no_room(item));
        }
    }
    Ok(board)
}

pub fn optimized(items: &[Item]) -> Result<Board, Refusal> {
    let turn = |item: &Item| match item.class {
        Ordinary | System if item.columns == 4 => 0,
        TessFactor if item.rows > 1 => 1,
        Ordinary => 2,
        Distance => 4,
        Generated => 5,
        _ => 3,
    };
    let mut items = items.to_vec();
    items.sort_by_key(|item| (turn(item), item.mode, Reverse((item.rows, item.columns))));
    let mut board = Board::new(clash);
    for group in items.chunk_by(|a, b| a.class == Distance && b.class == Distance) {
        match *group {
            [item] if item.class != Distance => put_first(&mut board, item, spots(item))?,
            _ => put_distances(&mut board, group)?,
        }
    }
    Ok(board)
}

/// Fills gaps with the distances, but of no more than two registers.
fn put_distances(board: &mut Board, items: &[Item]) -> Result<(), Refusal> {
    let in_pair = |mut board: Board, first: u32| {
        for &item in items {
            let within = across(first..(first + 3).saturating_sub(item.rows), 0);
            let spot = board.find(item, within).ok_or_else(|| no_room(item))?;
            board.put(item, spot, std::iter::empty());
        }
        Ok::<_, Refusal>(board)
    };
    let alone = in_pair(Board::new(clash), 0)?;
    if let Some(&array) = items.iter().find(|item| item.rows > 1) {
        let mut tried = (0..REGISTERS - 1).filter_map(|first| in_pair(board.clone(), first).ok());
        let chosen = tried.next().ok_or_else(|| no_room(array))?;
        for own in chosen.all().skip(board.placed.len()) {
            board.put(own.item, own.spot, spots(own.item));
        }
        return Ok(());
    }
    for register in 0..2 {
        let row = Vec::from_iter(alone.all().filter(|own| own.spot.register == register));
        let Some(first) = row.first() else { break };
        let whole = Item { columns: row.iter().map(|own| own.item.columns).sum(), ..first.item };
        let start = board.find(whole, spots(whole)).ok_or_else(|| no_room(whole))?;
        for own in row {
            board.put(own.item, Spot { column: start.column + own.spot.column, ..start }, spots(whole));
        }
    }
    Ok(())
}
