//! Each pass alone, on small functions.

use super::interpret::run;
use crate::model::ir::{
    Arena, Data, Effect, Function, Node,
    Op::{self, *},
    Ref, Scalar, Storage, Variable, passes,
};

const FLOAT: Scalar = Scalar::FLOAT;

/// A function that is being built, with its variables.
struct Case {
    f: Function,
    variables: Arena<Variable>,
    /// Whether the arithmetic that is added is precise.
    is_precise: bool,
}

impl Case {
    fn new() -> Self {
        Self { f: Function::new(1), variables: Arena::default(), is_precise: false }
    }

    fn variable(&mut self, storage: Storage) -> Ref {
        self.f.variable(self.variables.add(Variable { storage, ..Variable::default() }))
    }

    /// The lanes of a constant buffer's vector, or of its matrix if there are rows.
    fn given<const N: usize>(&mut self, ty: Scalar, rows: u32) -> [Ref; N] {
        let place = self.variable(Storage::Block(0));
        let load = self.f.add(Node { effect: Effect::Fixed, rows, ..Node::scalar(Load, ty, &[place]).wide(N as u32) });
        std::array::from_fn(|lane| load.at(lane as u32))
    }

    fn floats<const N: usize>(&mut self) -> [Ref; N] {
        self.given(FLOAT, 0)
    }

    /// Its result has the type of its last operand.
    fn op(&mut self, op: Op, args: &[Ref]) -> Ref {
        let ty = self.f.ty(args[args.len() - 1]).with_sign(false);
        self.f.add(Node { is_precise: self.is_precise, ..Node::scalar(op, ty, args) })
    }

    fn signed(&mut self, op: Op, args: &[Ref], is_signed: bool) -> Ref {
        self.f.add(Node::scalar(op, Scalar::UINT, args).signed(is_signed))
    }

    fn sum_of_products(&mut self, a: &[Ref], b: &[Ref]) -> Ref {
        let products = Vec::from_iter(a.iter().zip(b).map(|(&a, &b)| self.op(Multiply, &[a, b])));
        products.into_iter().reduce(|sum, product| self.op(Add, &[sum, product])).unwrap()
    }

    fn store(&mut self, place: Ref, lane: u32, value: Ref) {
        self.f.add(Node::scalar(Store, FLOAT, &[place, value]).wide(2).with(Data::Lanes(vec![lane])));
    }

    fn load(&mut self, place: Ref) -> Ref {
        self.f.add(Node::scalar(Load, FLOAT, &[place]).wide(2))
    }

    fn element(&mut self, array: Ref, index: Ref) -> Ref {
        self.f.apply(Index, Scalar::Object, &[array, index])
    }

    /// Returns these lanes, runs a pass, and checks that the function does what it did.
    #[track_caller]
    fn after(mut self, pass: &str, returned: &[Ref]) -> Function {
        let ty = returned.first().map_or(Scalar::Void, |&first| self.f.ty(first));
        self.f.add(Node::new(Return, ty, returned.chunks(16).map(Vec::from).collect()));
        self.checked(pass)
    }

    #[track_caller]
    fn checked(self, pass: &str) -> Function {
        let mut f = self.f.clone();
        passes::ALL.iter().find(|known| known.0 == pass).unwrap().1(&mut f);
        for seed in 0..32 {
            let [before, after] = [&self.f, &f].map(|f| run(f, &self.variables, seed));
            assert!(before.has_ended && before.has_written());
            assert_eq!(before.difference(&after, 1e-4), None);
        }
        f
    }
}

/// What runs, in order, but for the return.
fn placed(f: &Function) -> impl Iterator<Item = &Node> {
    f.blocks.iter().flat_map(|block| &block.nodes).map(|&id| &f.nodes[id]).filter(|node| node.op != Return)
}

fn ops(f: &Function) -> Vec<Op> {
    placed(f).map(|node| node.op).collect()
}

fn widths(f: &Function) -> Vec<(Op, u32)> {
    placed(f).map(|node| (node.op, node.lanes)).collect()
}

#[test]
fn simplify_negates_only_what_is_taken_from_negative_zero() {
    for (zero, expected) in [(-0.0, Negate), (0.0, Subtract)] {
        let mut case = Case::new();
        let ([x], zero) = (case.floats(), case.f.real(FLOAT, zero));
        let result = case.op(Subtract, &[zero, x]);
        assert_eq!(ops(&case.after("simplify", &[result])), [expected]);
    }
}

#[test]
fn simplify_drops_only_the_mask_that_a_shift_applies_itself() {
    for (mask, expected) in [(31, &[ShiftLeft][..]), (3, &[BitAnd, ShiftLeft]), (15, &[BitAnd, ShiftLeft])] {
        let mut case = Case::new();
        let ([x, amount], mask) = (case.given(Scalar::INT, 0), case.f.constant(Scalar::UINT, mask));
        let masked = case.op(BitAnd, &[amount, mask]);
        let result = case.op(ShiftLeft, &[x, masked]);
        assert_eq!(ops(&case.after("simplify", &[result])), expected);
    }
}

#[test]
fn simplify_drops_a_conversion_there_and_back_only_if_it_loses_nothing() {
    for (through, left) in [(Scalar::Float(64), 0), (Scalar::Float(16), 2), (Scalar::Int(64), 2)] {
        let mut case = Case::new();
        let [x] = case.floats();
        let there = case.f.apply(Convert, through, &[x]);
        let back = case.f.apply(Convert, FLOAT, &[there]);
        assert_eq!(ops(&case.after("simplify", &[back])), vec![Convert; left], "{through:?}");
    }
}

#[test]
fn simplify_finds_the_bool_in_an_integer() {
    let mut case = Case::new();
    let ([test], [a, b], zero) = (case.given(Scalar::Bool, 0), case.floats(), case.f.constant(Scalar::UINT, 0));
    let number = case.f.apply(Resize, Scalar::UINT, &[test]);
    let is_false = case.f.apply(Equal, Scalar::Bool, &[number, zero]);
    let result = case.op(Select, &[is_false, a, b]);
    let f = case.after("simplify", &[result]);
    assert_eq!(Vec::from_iter(placed(&f).map(|node| node.args.concat())), [[test, b, a]]);
}

#[test]
fn simplify_drops_a_phi_only_if_it_has_one_value() {
    for (lane, phis) in [(0, 0), (1, 1)] {
        let mut case = Case { f: Function::new(3), ..Case::new() };
        let ([test], given) = (case.given(Scalar::Bool, 0), case.floats::<2>());
        case.f.apply(Branch, Scalar::Void, &[test]);
        (case.f.blocks[0].successors, case.f.blocks[1].successors, case.f.cursor) = (vec![1, 2], vec![2], 1);
        case.f.apply(Jump, Scalar::Void, &[]);
        case.f.cursor = 2;
        let phi = case.f.add(Node::scalar(Phi, FLOAT, &[given[0], given[lane]]).with(Data::Blocks(vec![0, 1])));
        assert_eq!(ops(&case.after("simplify", &[phi]))[2..], vec![Phi; phis]);
    }
}

/// Each lane of a product of a vector with these lanes of a 3 by 3 matrix.
fn matrix_product(cells: [[usize; 3]; 3], is_precise: bool) -> Function {
    let mut case = Case { is_precise, ..Case::new() };
    let (matrix, vector) = (case.given::<9>(FLOAT, 3), case.floats::<3>());
    let lanes = cells.map(|cells| case.sum_of_products(&cells.map(|cell| matrix[cell]), &vector));
    case.after("matrices", &lanes)
}

const ROWS: [[usize; 3]; 3] = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];

#[test]
fn matrices_puts_the_matrix_on_its_side_of_a_product() {
    for (cells, side) in [(ROWS, 0), ([[0, 3, 6], [1, 4, 7], [2, 5, 8]], 1)] {
        let f = matrix_product(cells, false);
        assert_eq!(widths(&f), [(Product, 3)]);
        assert_eq!(placed(&f).next().unwrap().arg(side).lane, Ref::WHOLE);
    }
}

#[test]
fn matrices_leaves_precise_sums_and_diagonals() {
    let sums = [Multiply, Multiply, Multiply, Add, Add].repeat(3);
    assert_eq!(ops(&matrix_product(ROWS, true)), sums);
    assert_eq!(ops(&matrix_product([[0, 4, 8], [1, 5, 6], [2, 3, 7]], false)), sums);
}

#[test]
fn matrices_takes_a_translation_for_a_one_and_keeps_the_other_terms() {
    let mut case = Case::new();
    let (matrix, vector, [other]) = (case.given::<12>(FLOAT, 3), case.floats::<3>(), case.floats());
    let turned = case.sum_of_products(&matrix[4..7], &vector);
    let less = case.op(Subtract, &[turned, other]);
    let moved = case.op(Add, &[less, matrix[7]]);
    let f = case.after("matrices", &[moved]);
    assert_eq!(ops(&f), [Product, Subtract]);
    assert_eq!(f.float(placed(&f).next().unwrap().args[1][3]), Some(1.0));
}

#[test]
fn idioms_finds_lerp_unless_it_is_precise_or_starts_elsewhere() {
    let plain = &[Subtract, Multiply, Add][..];
    for (start, is_precise, expected) in [(0, false, &[Lerp][..]), (0, true, plain), (1, false, plain)] {
        let mut case = Case { is_precise, ..Case::new() };
        let given @ [a, b, t] = case.floats();
        let difference = case.op(Subtract, &[b, a]);
        let part = case.op(Multiply, &[t, difference]);
        let result = case.op(Add, &[part, given[start]]);
        assert_eq!(ops(&case.after("idioms", &[result])), expected);
    }
}

#[test]
fn idioms_finds_clamp_only_where_the_signs_agree() {
    for (signs, expected) in [([true; 2], &[Clamp][..]), ([false; 2], &[Clamp]), ([true, false], &[Max, Min])] {
        let mut case = Case::new();
        let [x, low, high] = case.given(Scalar::INT, 0);
        let raised = case.signed(Max, &[x, low], signs[0]);
        let result = case.signed(Min, &[raised, high], signs[1]);
        assert_eq!(ops(&case.after("idioms", &[result])), expected);
    }
}

#[test]
fn idioms_finds_normalize_only_for_the_vector_that_was_measured() {
    for is_same in [true, false] {
        let mut case = Case::new();
        let (vector, other) = (case.floats::<3>(), case.floats::<3>());
        let squared = case.sum_of_products(&vector, &vector);
        let scale = case.op(Rsqrt, &[squared]);
        let lanes = if is_same { vector } else { other }.map(|lane| case.op(Multiply, &[lane, scale]));
        let expected = if is_same { &[Normalize][..] } else { &[Dot, Rsqrt, Multiply, Multiply, Multiply] };
        assert_eq!(ops(&case.after("idioms", &lanes)), expected);
    }
}

#[test]
fn idioms_finds_exp_only_with_its_own_factor() {
    for (factor, expected) in [(std::f64::consts::LOG2_E, &[NaturalExp][..]), (1.44, &[Multiply, Exp])] {
        let mut case = Case::new();
        let ([x], factor) = (case.floats(), case.f.real(FLOAT, factor));
        let scaled = case.op(Multiply, &[x, factor]);
        let result = case.op(Exp, &[scaled]);
        assert_eq!(ops(&case.after("idioms", &[result])), expected);
    }
}

/// How many stores are left of those to the two lanes of `buffer[1]`, with something between them.
/// That is given the buffer, and gives the value for the second lane.
fn stores_around(between: impl Fn(&mut Case, Ref, Ref) -> Ref) -> usize {
    let mut case = Case::new();
    let (buffer, one, [x, y]) = (case.variable(Storage::Resource(0)), case.f.constant(Scalar::UINT, 1), case.floats());
    let place = case.element(buffer, one);
    case.store(place, 0, x);
    let value = between(&mut case, buffer, y);
    case.store(place, 1, value);
    placed(&case.after("stores", &[])).filter(|node| node.op == Store && node.arg(0) == place).count()
}

#[test]
fn stores_are_joined_past_what_cannot_be_their_place() {
    assert_eq!(stores_around(|case, _, y| case.op(Sin, &[y])), 1);
    let past_a_neighbour = stores_around(|case, buffer, y| {
        let two = case.f.constant(Scalar::UINT, 2);
        let neighbour = case.element(buffer, two);
        case.store(neighbour, 1, y);
        case.load(neighbour)
    });
    assert_eq!(past_a_neighbour, 1);
}

#[test]
fn stores_are_not_joined_past_what_may_be_their_place() {
    let any_element = |case: &mut Case, buffer| {
        let [index] = case.given(Scalar::UINT, 0);
        case.element(buffer, index)
    };
    let another_view = |case: &mut Case, _| {
        let (view, two) = (case.variable(Storage::Resource(1)), case.f.constant(Scalar::UINT, 2));
        case.element(view, two)
    };
    for place in [&any_element as &dyn Fn(&mut Case, Ref) -> Ref, &another_view] {
        let past_a_read = stores_around(|case, buffer, _| {
            let place = place(case, buffer);
            case.load(place)
        });
        let past_a_store = stores_around(|case, buffer, y| {
            let place = place(case, buffer);
            case.store(place, 0, y);
            y
        });
        assert_eq!([past_a_read, past_a_store], [2, 2]);
    }
}

#[test]
fn stores_are_not_joined_past_their_own_read_or_a_barrier() {
    let past_a_read = stores_around(|case, buffer, _| {
        let one = case.f.constant(Scalar::UINT, 1);
        let place = case.element(buffer, one);
        case.load(place)
    });
    let past_a_barrier = stores_around(|case, _, y| {
        case.f.apply(Fence, Scalar::Void, &[]);
        y
    });
    assert_eq!([past_a_read, past_a_barrier], [2, 2]);
}

#[test]
fn stores_returns_a_value_only_if_all_of_it_was_just_stored() {
    for (lanes, left) in [(&[1, 0][..], 0), (&[1], 1)] {
        let mut case = Case::new();
        let (result, given) = (case.variable(Storage::Local), case.floats::<2>());
        lanes.iter().for_each(|&lane| case.store(result, lane, given[lane as usize]));
        case.f.add(Node::scalar(Return, FLOAT, &[result]).wide(2));
        assert_eq!(ops(&case.checked("stores")), vec![Store; left]);
    }
}

#[test]
fn vectorize_joins_lanes_whichever_way_round_their_operands_are() {
    let mut case = Case::new();
    let (a, b) = (case.floats::<3>(), case.floats::<3>());
    let products = [[a[0], b[0]], [b[1], a[1]], [a[2], b[2]]].map(|pair| case.op(Multiply, &pair));
    let lanes = products.map(|product| case.op(Sin, &[product]));
    let f = case.after("vectorize", &lanes);
    assert_eq!(widths(&f), [(Multiply, 3), (Sin, 3)]);
    assert_eq!(placed(&f).next().unwrap().args, [a, b]);
}

#[test]
fn vectorize_does_not_join_a_lane_with_one_that_needs_it() {
    for is_direct in [true, false] {
        let mut case = Case::new();
        let [x] = case.floats();
        let first = case.op(Sin, &[x]);
        let link = if is_direct { first } else { case.op(Cos, &[first]) };
        let second = case.op(Sin, &[link]);
        assert!(placed(&case.after("vectorize", &[first, second])).all(|node| node.lanes == 1));
    }
}

#[test]
fn vectorize_does_not_join_lanes_that_differ_in_sign_or_precision() {
    let mut case = Case::new();
    let (a, b) = (case.given::<2>(Scalar::INT, 0), case.given::<2>(Scalar::INT, 0));
    let lanes = [0, 1].map(|at| case.signed(Max, &[a[at], b[at]], at == 0));
    assert_eq!(widths(&case.after("vectorize", &lanes)), [(Max, 1); 2]);

    let mut case = Case::new();
    let (a, b) = (case.floats::<2>(), case.floats::<2>());
    let lanes = [0, 1].map(|at| {
        case.is_precise = at == 0;
        case.op(Add, &[a[at], b[at]])
    });
    assert_eq!(widths(&case.after("vectorize", &lanes)), [(Add, 1); 2]);
}

#[test]
fn vectorize_does_not_move_a_derivative_past_a_discard() {
    let apart = [(DerivFineX, 1), (Discard, 1), (DerivFineX, 1)];
    for (discards, expected) in [(false, &[(DerivFineX, 2)][..]), (true, &apart)] {
        let mut case = Case::new();
        let ([x, y], [test]) = (case.floats(), case.given(Scalar::Bool, 0));
        let first = case.op(DerivFineX, &[x]);
        if discards {
            case.f.apply(Discard, Scalar::Void, &[test]);
        }
        let second = case.op(DerivFineX, &[y]);
        assert_eq!(widths(&case.after("vectorize", &[first, second])), expected);
    }
}

#[test]
fn vectorize_finds_cross_unless_it_is_precise() {
    for is_precise in [false, true] {
        let mut case = Case { is_precise, ..Case::new() };
        let (a, b) = (case.floats::<3>(), case.floats::<3>());
        let lanes = [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            let products = [case.op(Multiply, &[a[i], b[j]]), case.op(Multiply, &[a[j], b[i]])];
            case.op(Subtract, &products)
        });
        let expected = if is_precise { &[Multiply, Multiply, Subtract][..] } else { &[Cross] };
        assert_eq!(ops(&case.after("vectorize", &lanes)), expected);
    }
}

#[test]
fn signs_gives_a_value_the_sign_of_its_operands() {
    for ty in [Scalar::INT, Scalar::UINT] {
        let mut case = Case::new();
        let [a, b] = case.given(ty, 0);
        let sum = case.op(Add, &[a, b]);
        let result = case.op(BitXor, &[sum, a]);
        assert_eq!(Vec::from_iter(placed(&case.after("signs", &[result])).map(|node| node.ty)), [ty; 2]);
    }
}

#[test]
fn signs_leaves_an_operation_that_needs_its_own() {
    let mut case = Case::new();
    let [a, b] = case.given(Scalar::INT, 0);
    let quotient = case.signed(Divide, &[a, b], false);
    let result = case.signed(ShiftRight, &[quotient, b], true);
    let f = case.after("signs", &[result]);
    assert_eq!(Vec::from_iter(placed(&f).map(|node| node.ty)), [Scalar::UINT, Scalar::INT]);
}
