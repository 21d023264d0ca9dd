//! Makes statements of each block, with the casts that HLSL's rules call for.

use super::{
    inline::Plan,
    moves::Move,
    tree::{Exit, Expression, Piece, Statement},
};
use crate::{
    base::{Result, limits::Budget},
    model::ir::{Arena, Data, Effect, Function, Member, Module, Node, Numeric, Op, Ref, Scalar, Type, Variable},
};

struct Lowering<'a> {
    module: &'a mut Module,
    f: &'a Function,
    plan: &'a Plan,
    /// The variable of each node that has one, and that through which a phi is assigned.
    variables: Arena<[Option<usize>; 2]>,
}

/// The first pieces are the function's blocks.
pub fn run(module: &mut Module, f: &Function, moves: &[Move], plan: &Plan, budget: &Budget) -> Result<Arena<Piece>> {
    let mut lowering = Lowering { module, f, plan, variables: Arena::filled(f.nodes.len()) };
    let mut pieces: Arena<Piece> = Arena::filled(f.blocks.len());
    let mut by_block: Arena<Vec<&Move>> = Arena::filled(f.blocks.len());
    moves.iter().for_each(|made| by_block[made.block].push(made));
    for block in f.blocks.ids() {
        let mut piece = lowering.block(block, &by_block[block]);
        by_block[block].sort_by_key(|made| made.edge);
        for on_edge in by_block[block].chunk_by(|a, b| a.edge == b.edge) {
            let Some(target) = on_edge.first().and_then(|made| made.edge) else { continue };
            budget.spend(piece.successors.len())?;
            let between =
                pieces.add(Piece { statements: lowering.moves(on_edge), successors: vec![target], ..Piece::default() });
            piece.successors.iter_mut().filter(|next| **next == target).for_each(|next| *next = between);
        }
        let mut size = 0;
        piece.statements.iter().flat_map(Statement::expressions).for_each(|found| found.visit(&mut |_| size += 8));
        budget.spend(size)?;
        pieces[block] = piece;
    }
    Ok(pieces)
}

/// A literal has no type of its own, and alone it would be computed in 64 bits.
fn typed(value: Expression) -> Expression {
    if value.op == Op::Constant && value.ty != Scalar::Bool {
        Expression::new(Op::Construct, value.ty, vec![value])
    } else {
        value
    }
}

fn assign(target: Expression, mut value: Expression) -> Statement {
    if value.op == Op::Select && value.lanes == 1 {
        let literals = value.args.iter_mut().filter(|arg| arg.op == Op::Construct && arg.lanes == 1);
        literals.for_each(|arg| *arg = arg.args.pop().unwrap_or_default());
    }
    if let (Op::Constant | Op::Construct | Op::Resize | Op::Bitcast, Some(sign)) = (value.op, target.ty.sign()) {
        value = value.with_sign(sign);
    }
    Statement::Assign(target, value)
}

fn is_literal(value: &Expression) -> bool {
    value.op == Op::Constant || value.op == Op::Construct && value.args.iter().all(|part| part.op == Op::Constant)
}

fn is_splat(lanes: &[Ref]) -> bool {
    lanes.windows(2).all(|pair| pair.first() == pair.last())
}

impl Lowering<'_> {
    /// A phi is assigned through its second variable.
    fn variable(&mut self, id: usize, is_second: bool) -> Expression {
        let node = &self.f.nodes[id];
        let numeric = Numeric { rows: node.rows, ..Numeric::vector(node.ty, node.lanes / node.rows.max(1)) };
        let ty = node.object.clone().unwrap_or(Type::Numeric(numeric));
        let [first, second] = &mut self.variables[id];
        let variable = *(if is_second { second } else { first }).get_or_insert_with(|| {
            let modifiers = if self.plan.is_precise[id] { "precise " } else { "" }.into();
            let declared = Member { modifiers, ..Member::new(node.name.clone().unwrap_or_default(), ty.clone(), 0) };
            self.module.variables.add(Variable { declared, ..Variable::default() })
        });
        Expression::variable(variable, &ty)
    }

    /// The same, where it is assigned.
    fn target(&mut self, id: usize, is_second: bool) -> Expression {
        Expression { node: Some(id), ..self.variable(id, is_second) }
    }

    fn block(&mut self, block: usize, moves: &[&Move]) -> Piece {
        let f = self.f;
        let mut piece =
            Piece { successors: f.blocks[block].successors.clone(), hint: f.blocks[block].hint, ..Piece::default() };
        let mut statements = Vec::new();
        for &id in f.blocks[block].nodes.iter().filter(|&&id| !self.plan.is_inlined[id]) {
            let node = &f.nodes[id];
            let mut first =
                || node.args.first().map(|lanes| Expression { node: Some(id), ..self.operand(lanes, node.ty, false) });
            match node.op {
                Op::Jump => {}
                Op::Unreachable => piece.exit = Exit::Unreachable,
                Op::Branch => piece.exit = Exit::Branch(self.test(id)),
                Op::Switch => {
                    piece.exit = Exit::Switch(
                        self.test(id),
                        if let Data::Cases(cases) = &node.data { cases.clone() } else { Vec::new() },
                    )
                }
                Op::Return => piece.exit = Exit::Return(first()),
                _ => statements.push(self.statement(id)),
            }
        }
        statements.extend(self.moves(&Vec::from_iter(moves.iter().copied().filter(|made| made.edge.is_none()))));
        if f.blocks[block].successors.iter().any(|&next| next <= block) {
            self.sink_steps(block, &mut statements);
        }
        Piece { statements, ..piece }
    }

    fn test(&mut self, id: usize) -> Expression {
        let value = self.f.nodes[id].arg(0);
        let test = self.operand(&[value], self.f.ty(value), false);
        Expression { node: test.node.or(Some(id)), ..test }
    }

    /// Moves `i + 1` in a loop's last block past all that does not need it, so that `i` can take the new value.
    fn sink_steps(&self, block: usize, statements: &mut Vec<Statement>) {
        let is_step = |id: &&usize| {
            let node = &self.f.nodes[**id];
            let is_counted =
                |lane: &Ref| self.f.nodes[lane.node].op == Op::Phi || self.f.nodes[lane.node].effect == Effect::Fixed;
            node.op.is_lanewise()
                && node.effect == Effect::Pure
                && node.op != Op::Phi
                && node.args.iter().flatten().all(is_counted)
        };
        for &id in self.f.blocks[block].nodes.iter().filter(is_step).take(16) {
            let Some(variable) = self.variables[id][0] else { continue };
            let Some(from) =
                statements.iter().position(|found| found.assignment().is_some_and(|pair| pair.0 == variable))
            else {
                continue;
            };
            let step = statements.remove(from);
            let is_copy =
                |found: &Statement| found.assignment().is_some_and(|pair| pair.1.as_variable() == Some(variable));
            let copies = Vec::from_iter(statements.extract_if(from.., |found| is_copy(found)));
            let to = statements
                .iter()
                .skip(from)
                .position(|found| found.mentions(variable))
                .map_or(statements.len(), |at| from + at);
            statements.insert(to, step);
            statements.extend(copies);
        }
    }

    /// Each move comes after those that read its phi, where it can.
    fn moves(&mut self, moves: &[&Move]) -> Vec<Statement> {
        let mut all = Vec::new();
        for made in moves {
            let value = self.operand(&made.value, self.f.nodes[made.phi].ty, true);
            all.push((
                self.variable(made.phi, false).as_variable().unwrap_or(0),
                assign(self.target(made.phi, true), value),
            ));
        }
        let mut ordered = Vec::new();
        while !all.is_empty() && all.len() < 32 {
            let is_free = |at: usize, phi: usize| {
                all.iter().enumerate().all(|(other, pair)| other == at || !pair.1.mentions(phi))
            };
            ordered.push(all.remove(all.iter().enumerate().position(|(at, pair)| is_free(at, pair.0)).unwrap_or(0)));
        }
        ordered.into_iter().chain(all).map(|pair| pair.1).collect()
    }

    fn statement(&mut self, id: usize) -> Statement {
        let node = &self.f.nodes[id];
        match (node.op, &node.args[..], &node.data) {
            (Op::Phi, ..) => Statement::Assign(self.target(id, false), self.variable(id, true)),
            (Op::Store, [_, value], Data::Lanes(lanes)) => {
                let place = Expression { ty: node.ty, lanes: node.lanes, ..self.whole(node.arg(0).node) };
                let value = self.operand(value, node.ty, true);
                if node.lanes > 4 && lanes.len() > 1 && lanes.len() < node.lanes as usize {
                    return Statement::Do(Expression {
                        data: Data::Text("store".into()),
                        ..Expression::new(Op::Unexpressed, Scalar::Void, vec![place, value])
                    });
                }
                assign(Expression { node: Some(id), ..swizzle(place, lanes) }, value)
            }
            (Op::Discard, ..) => {
                let discard = Expression {
                    node: Some(id),
                    effect: Effect::Write,
                    ..Expression::new(Op::Discard, Scalar::Void, Vec::new())
                };
                Statement::when(self.test(id), vec![Statement::Do(discard)])
            }
            _ => {
                let mut value = self.computed(id);
                let name = spelled(&value.data);
                if self.plan.is_used[id] || name.starts_with("InterlockedExchange") {
                    return assign(self.target(id, false), value);
                }
                if name.starts_with("InterlockedCompare") {
                    value.data = Data::Text(name.replace("Exchange", "Store"));
                }
                Statement::Do(value)
            }
        }
    }

    fn whole(&mut self, id: usize) -> Expression {
        if self.f.nodes[id].effect == Effect::Fixed || self.plan.is_inlined[id] {
            self.computed(id)
        } else {
            self.variable(id, false)
        }
    }

    /// `ty` is for lanes that are undefined. With `may_spread`, one scalar can stand for all lanes.
    fn operand(&mut self, lanes: &[Ref], ty: Scalar, may_spread: bool) -> Expression {
        let lanes = if may_spread && is_splat(lanes) { lanes.get(..1).unwrap_or_default() } else { lanes };
        let known = lanes.iter().map(|&lane| self.f.ty(lane)).find(|&ty| ty != Scalar::Void);
        let ty = known.or(Some(ty).filter(|&ty| ty != Scalar::Void)).unwrap_or(Scalar::UINT);
        let mut parts = Vec::new();
        for run in lanes.chunk_by(|a, b| a.node == b.node) {
            let Some(&Ref { node, lane }) = run.first() else { continue };
            let taken = Vec::from_iter(run.iter().map(|lane| lane.lane));
            match self.f.nodes[node].op {
                Op::Undefined => parts.extend(run.iter().map(|_| Expression::constant(ty, 0))),
                Op::Constant => parts.extend(run.iter().map(|_| self.computed(node))),
                _ if lane == Ref::WHOLE => parts.push(self.whole(node)),
                _ => {
                    let whole = self.whole(node);
                    let is_all = whole.rows == 0 && taken.iter().copied().eq(0..whole.lanes);
                    let most = if is_all {
                        taken.len()
                    } else if whole.lanes > 4 && whole.rows == 0 {
                        1
                    } else {
                        4
                    };
                    parts.extend(taken.chunks(most).map(|taken| swizzle(whole.clone(), taken)));
                }
            }
        }
        if let [_] = parts[..] {
            return parts.pop().unwrap_or_default();
        }
        let ty = parts.iter().find(|part| part.op != Op::Constant).map_or(ty, |part| part.ty);
        parts
            .iter_mut()
            .filter(|part| part.op == Op::Constant)
            .for_each(|part| part.ty = part.ty.with_sign(ty.sign() == Some(true)));
        Expression { lanes: lanes.len() as u32, ..Expression::new(Op::Construct, ty, parts) }
    }

    fn computed(&mut self, id: usize) -> Expression {
        let node @ &Node { op, ty, lanes, rows, effect, signed, .. } = &self.f.nodes[id];
        let codes = || node.op.operand_codes();
        let is_shared = |code| code == "T" || code == "A";
        let has_vector = node.args.iter().zip(codes()).any(|(arg, code)| is_shared(code) && !is_splat(arg));
        let shared = node
            .args
            .iter()
            .zip(codes())
            .filter(|arg| arg.1 == "T")
            .flat_map(|arg| arg.0)
            .map(|&lane| self.f.ty(lane))
            .find(|&ty| ty != Scalar::Void);
        let mut args = Vec::new();
        for (arg, code) in node.args.iter().zip(codes()) {
            let fallback = match code {
                "T" => shared.unwrap_or(ty),
                "x" => ty,
                _ => Scalar::Void,
            };
            let value = self.operand(arg, fallback, is_shared(code) && has_vector || op == Op::Put && code == "x");
            let is_small = |value: &Expression| value.integer().is_some_and(|value| (-0x10000..0).contains(&value));
            args.push(match (code, signed) {
                ("T", Some(sign)) => value.with_sign(sign),
                ("x", _)
                    if matches!(op, Op::Interlocked | Op::RawInterlocked)
                        && (signed.is_some() || value.op != Op::Constant) =>
                {
                    typed(value.with_sign(ty.sign() == Some(true)))
                }
                // Texel offsets and the like are signed.
                ("a" | "i", _) if is_small(&value) || value.op == Op::Construct && value.args.iter().any(is_small) => {
                    value.with_sign(true)
                }
                ("a", _) if op == Op::Sampling && is_literal(&value) => value.with_sign(true),
                _ => value,
            });
        }
        let mut made = Expression { op, data: node.data.clone(), args, ty, lanes, rows, effect, node: Some(id) };
        match (op, made.args.first()) {
            (Op::Load, Some(place)) => return Expression { ty, lanes, rows, effect, node: Some(id), ..place.clone() },
            (Op::Copy, Some(inner)) => return typed(inner.clone().with_sign(ty.sign() == Some(true))),
            (Op::Undefined, _) => return Expression::constant(Scalar::UINT, 0),
            (Op::Swizzle, Some(place)) => made.args = vec![Expression { lanes, rows, ..place.clone() }],
            _ => {}
        }
        name_status(&mut made);
        settle_types(&mut made, signed);
        rephrase(&mut made);
        made
    }
}

fn spelled(data: &Data) -> String {
    match data {
        Data::Name(name) => (*name).into(),
        Data::Text(name) => name.clone(),
        _ => String::new(),
    }
}

fn swizzle(whole: Expression, lanes: &[u32]) -> Expression {
    if whole.rows == 0 && lanes.iter().copied().eq(0..whole.lanes) {
        return whole;
    }
    Expression {
        data: Data::Lanes(lanes.into()),
        lanes: lanes.len() as u32,
        ..Expression::new(Op::Swizzle, whole.ty, vec![whole])
    }
}

/// Spells a constant that a ray query's status is compared with.
fn name_status(made: &mut Expression) {
    let (Op::Equal | Op::NotEqual, [status, constant]) = (made.op, &mut made.args[..]) else { return };
    let names: &[_] = match status.op {
        Op::RayQuery_CommittedStatus => {
            &["COMMITTED_NOTHING", "COMMITTED_TRIANGLE_HIT", "COMMITTED_PROCEDURAL_PRIMITIVE_HIT"]
        }
        Op::RayQuery_CandidateType => &["CANDIDATE_NON_OPAQUE_TRIANGLE", "CANDIDATE_PROCEDURAL_PRIMITIVE"],
        _ => return,
    };
    if let Some(name) = constant.bits().and_then(|bits| names.get(bits as usize)) {
        *constant = Expression { data: Data::Name(name), ..Expression::new(Op::Named, Scalar::UINT, Vec::new()) };
    }
}

/// Gives literals the sign of the operands beside them, and the result the type that HLSL will.
fn settle_types(made: &mut Expression, signed: Option<bool>) {
    let mut shared =
        Vec::from_iter(made.args.iter_mut().zip(made.op.operand_codes()).filter(|arg| arg.1 == "T").map(|arg| arg.0));
    let signs = shared.iter().filter(|arg| !is_literal(arg)).filter_map(|arg| arg.ty.sign());
    let sign = signed.or(signs.min()).or(made.ty.sign()).unwrap_or(false);
    let is_untyped = shared.iter().all(|arg| arg.op == Op::Constant);
    // A function may not be overloaded for mixed signs.
    let is_call = made.op.row().spelling.ends_with("($*)") || made.op == Op::Select && made.lanes > 1;
    for arg in shared.iter_mut().filter(|arg| is_call || is_literal(arg)) {
        let value = std::mem::take(*arg).with_sign(sign);
        **arg = if is_untyped { typed(value) } else { value };
    }
    if made.op.row().result == "T" {
        made.ty = made.ty.with_sign(sign);
    }
}

/// The same operation as a person would write it, with the same result to the bit.
fn rephrase(made: &mut Expression) {
    let is_negative = |part: &Expression| {
        part.bits()
            .is_some_and(|bits| part.ty.signed(bits) < 0 && (part.ty.is_float() || part.ty.signed(bits) > -0x100_0000))
    };
    let (op, [left, right]) = (made.op, &mut made.args[..]) else {
        if let (Op::Not, [inner]) = (made.op, &mut made.args[..]) {
            let negated = std::mem::take(inner).negated();
            *made = Expression { node: made.node, ..negated };
        }
        return;
    };
    let is_alike = |arg: &Expression| {
        arg.op == op || op == Op::Add && arg.op == Op::Subtract || op == Op::Multiply && arg.op == Op::Divide
    };
    let is_associative = matches!(op, Op::Add | Op::Multiply | Op::BitAnd | Op::BitOr | Op::BitXor);
    if is_associative && (is_alike(right) && !is_alike(left) || op == Op::Add && left.op == Op::Negate) {
        std::mem::swap(left, right);
    }
    if op == Op::Add && right.op == Op::Negate && right.args.iter().all(|inner| inner.ty == right.ty) {
        (made.op, *right) = (Op::Subtract, right.args.pop().unwrap_or_default());
    } else if op == Op::Add && is_literal(right) && !right.any(&|part| part.op == Op::Constant && !is_negative(part)) {
        right.visit_mut(&mut |part| {
            let negated = |bits: u64| {
                if part.ty.is_float() { bits ^ 1 << (part.ty.bits() - 1) } else { part.ty.wrap(bits.wrapping_neg()) }
            };
            part.data = part.bits().map_or(Data::None, |bits| Data::Bits(negated(bits)));
        });
        made.op = Op::Subtract;
    }
}
