//! FXC gives each element the spot that is furthest left in the registers that are in use, or else new registers.

use super::{
    board::{Board, Clash, Item, Placed, REGISTERS, Refusal, Spot, no_room},
    points::{
        Interpretation::{Distance, Generated, Ordinary, System, TessFactor},
        Point,
    },
};

fn clash(new: &Placed, old: &Placed) -> Option<Clash> {
    Some(match (new.item.class, old.item.class) {
        (Distance, other) | (other, Distance) if other != Distance => Clash::Distance,
        _ if new.item.mode != old.item.mode => Clash::Interpolation,
        (Ordinary, System | Generated) => Clash::Order,
        (Generated, other) if other != Generated => Clash::Generated,
        (TessFactor, TessFactor) => Clash::Factor,
        _ => return None,
    })
}

/// The spots that lie wholly in the registers that are in use, column by column.
fn spots(board: &Board, item: Item) -> impl Iterator<Item = Spot> + use<> {
    let registers = (board.height() + 1).saturating_sub(item.rows);
    (0..4).flat_map(move |column| (0..registers).map(move |register| Spot { register, column }))
}

pub fn new_board() -> Board {
    Board::new(clash)
}

/// Where an item would go next.
pub fn next_spot(board: &Board, item: Item) -> Spot {
    let gap = board.find(item, spots(board, item)).filter(|_| item.opens.is_none());
    gap.unwrap_or(Spot { register: board.height(), column: 0 })
}

pub fn put(board: &mut Board, item: Item, spot: Spot) {
    board.put(item, spot, spots(board, item));
}

pub fn in_order(items: &[Item], point: Point) -> Result<Board, Refusal> {
    let (mut board, mut distances) = (new_board(), 0);
    for &item in items {
        let spot = next_spot(&board, item);
        distances += if item.class == Distance && spot.register == board.height() { item.rows } else { 0 };
        if spot.register + item.rows > REGISTERS || distances > 2 {
            return Err(no_room(item));
        }
        let is_late = |old: &Placed| old.item.class == Generated && old.spot.register <= spot.register;
        if point == Point::PixelIn && item.class != Generated && board.all().any(is_late) {
            return Err((item.at, "FXC takes no input in a register after SV_IsFrontFace or SV_SampleIndex".into()));
        }
        put(&mut board, item, spot);
    }
    Ok(board)
}
