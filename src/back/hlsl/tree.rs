//! Expressions and statements, as HLSL nests them.

use crate::model::ir::{Data, Effect, Hint, Numeric, Op, Scalar, Type};

/// Besides the model's operations, `Swizzle` and `Construct` spell an operand's lanes. A `Construct` of one literal
/// gives it a type.
#[derive(Clone, Debug, Default)]
pub struct Expression {
    pub op: Op,
    pub data: Data,
    pub args: Vec<Expression>,
    /// The type that HLSL gives it.
    pub ty: Scalar,
    pub lanes: u32,
    pub rows: u32,
    /// Its own, without its operands'.
    pub effect: Effect,
    /// The node that it spells.
    pub node: Option<usize>,
}

impl PartialEq for Expression {
    fn eq(&self, other: &Self) -> bool {
        let is_typed_alike =
            self.ty == other.ty || self.op == Op::Constant && self.ty.with_sign(true) == other.ty.with_sign(true);
        (self.op, &self.data, self.lanes) == (other.op, &other.data, other.lanes)
            && is_typed_alike
            && self.args == other.args
    }
}

impl Expression {
    pub fn new(op: Op, ty: Scalar, args: Vec<Self>) -> Self {
        Self { op, ty, args, lanes: 1, ..Self::default() }
    }

    pub fn constant(ty: Scalar, bits: u64) -> Self {
        Self { data: Data::Bits(ty.wrap(bits)), ..Self::new(Op::Constant, ty, Vec::new()) }
    }

    pub fn variable(id: usize, ty: &Type) -> Self {
        let numeric = if let Type::Numeric(numeric) = *ty { numeric } else { Numeric::vector(Scalar::Object, 1) };
        Self {
            data: Data::Variable(id),
            lanes: numeric.lanes(),
            rows: numeric.rows,
            ..Self::new(Op::Variable, numeric.scalar, Vec::new())
        }
    }

    pub fn numeric(&self) -> Numeric {
        Numeric { rows: self.rows, ..Numeric::vector(self.ty, self.lanes / self.rows.max(1)) }
    }

    pub fn as_variable(&self) -> Option<usize> {
        if let Data::Variable(id) = self.data { Some(id) } else { None }
    }

    pub fn bits(&self) -> Option<u64> {
        if let Data::Bits(bits) = self.data { Some(bits) } else { None }
    }

    /// The value of a constant integer, read as signed.
    pub fn integer(&self) -> Option<i64> {
        self.bits().filter(|_| !self.ty.is_float()).map(|bits| self.ty.signed(bits))
    }

    /// Itself, and then all in it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.args.iter().for_each(|arg| arg.visit(visit));
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Self)) {
        self.args.iter_mut().for_each(|arg| arg.visit_mut(visit));
        visit(self);
    }

    pub fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    pub fn mentions(&self, variable: usize) -> bool {
        self.any(&|part| part.as_variable() == Some(variable))
    }

    /// Whether it is of a kind that writes its result to `out` arguments.
    pub fn has_outputs(&self) -> bool {
        self.op.row().spelling.contains("$R")
    }

    /// Whether it may be done by more or by fewer threads at a time than before.
    pub fn is_solitary(&self) -> bool {
        !self.any(&|part| {
            part.effect == Effect::Convergent
                || part.effect == Effect::Write && !matches!(part.op, Op::RawStore | Op::Put)
        })
    }

    /// The same value as an integer of this sign.
    pub fn with_sign(mut self, is_signed: bool) -> Self {
        let ty = self.ty.with_sign(is_signed);
        match self.op {
            _ if ty == self.ty => self,
            Op::Constant | Op::Resize | Op::Bitcast => Self { ty, ..self },
            Op::Construct => {
                self.args
                    .iter_mut()
                    .filter(|arg| arg.op == Op::Constant)
                    .for_each(|arg| arg.ty = arg.ty.with_sign(is_signed));
                Self { ty, ..self }
            }
            _ => Self { lanes: self.lanes, rows: self.rows, ..Self::new(Op::Convert, ty, vec![self]) },
        }
    }

    /// Without a cast that only changes its sign.
    pub fn unsigned_alike(&self) -> &Self {
        match &self.args[..] {
            [inner] if self.op == Op::Convert && inner.ty.with_sign(true) == self.ty.with_sign(true) => inner,
            _ => self,
        }
    }

    /// Its opposite, if that needs no `!`. For floats, `a >= b` is not the opposite of `a < b`.
    fn opposite(&self) -> Option<Self> {
        let is_exact = self.args.iter().all(|arg| !arg.ty.is_float());
        let op = match self.op {
            Op::Not => return self.args.first().cloned(),
            Op::Constant => return Some(Self::constant(Scalar::Bool, !self.bits()?)),
            Op::And | Op::Or => {
                let is_simple = |arg: &Self| arg.args.is_empty().then(|| arg.clone().negated());
                let args =
                    self.args.iter().map(|arg| arg.opposite().or_else(|| is_simple(arg))).collect::<Option<_>>()?;
                return Some(Self {
                    op: if self.op == Op::And { Op::Or } else { Op::And },
                    args,
                    data: Data::None,
                    ..*self
                });
            }
            Op::Equal => Op::NotEqual,
            Op::NotEqual => Op::Equal,
            Op::Less if is_exact => Op::GreaterEqual,
            Op::LessEqual if is_exact => Op::Greater,
            Op::Greater if is_exact => Op::LessEqual,
            Op::GreaterEqual if is_exact => Op::Less,
            _ => return None,
        };
        Some(Self { op, ..self.clone() })
    }

    pub fn negated(self) -> Self {
        self.opposite().unwrap_or_else(|| Self { lanes: self.lanes, ..Self::new(Op::Not, Scalar::Bool, vec![self]) })
    }

    pub fn joined(self, op: Op, other: Self) -> Self {
        Self::new(op, Scalar::Bool, vec![self, other])
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Loop {
    /// At most one assignment, which a `for` starts with.
    pub start: Vec<Statement>,
    pub test: Option<Expression>,
    pub is_tested_first: bool,
    /// At most one assignment, which runs after the body and after a `continue`.
    pub step: Vec<Statement>,
    pub body: Vec<Statement>,
    pub hint: Hint,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Statement {
    Declare(usize),
    /// Declares its target too.
    Define(Expression, Expression),
    Assign(Expression, Expression),
    Do(Expression),
    If(Expression, Vec<Statement>, Vec<Statement>, Hint),
    Loop(Box<Loop>),
    /// Each case has its values, of which the default is `None`.
    Switch(Expression, Vec<(Vec<Option<u64>>, Vec<Statement>)>),
    Break,
    Continue,
    Return(Option<Expression>),
}

impl Statement {
    pub fn when(test: Expression, then: Vec<Self>) -> Self {
        Self::If(test, then, Vec::new(), Hint::None)
    }

    /// Its own, without those of the statements in it.
    pub fn expressions(&self) -> impl Iterator<Item = &Expression> {
        let found = match self {
            Self::Define(target, value) | Self::Assign(target, value) => [Some(value), Some(target)],
            Self::Do(only) | Self::If(only, ..) | Self::Switch(only, _) => [Some(only), None],
            Self::Loop(inner) => [inner.test.as_ref(), None],
            Self::Return(value) => [value.as_ref(), None],
            Self::Declare(_) | Self::Break | Self::Continue => [None, None],
        };
        found.into_iter().flatten()
    }

    pub fn lists(&self) -> Vec<&Vec<Self>> {
        match self {
            Self::If(_, then, otherwise, _) => vec![then, otherwise],
            Self::Loop(inner) => vec![&inner.start, &inner.body, &inner.step],
            Self::Switch(_, cases) => cases.iter().map(|case| &case.1).collect(),
            _ => Vec::new(),
        }
    }

    pub fn lists_mut(&mut self) -> Vec<&mut Vec<Self>> {
        match self {
            Self::If(_, then, otherwise, _) => vec![then, otherwise],
            Self::Loop(inner) => vec![&mut inner.start, &mut inner.body, &mut inner.step],
            Self::Switch(_, cases) => cases.iter_mut().map(|case| &mut case.1).collect(),
            _ => Vec::new(),
        }
    }

    /// Itself, and then all in it.
    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.lists().into_iter().flatten().for_each(|inner| inner.visit(visit));
    }

    /// Each time that it, or a statement in it, names a variable.
    pub fn variables(&self, visit: &mut impl FnMut(usize)) {
        self.visit(&mut |inner| {
            inner
                .expressions()
                .for_each(|found| found.visit(&mut |part| part.as_variable().into_iter().for_each(&mut *visit)))
        });
    }

    pub fn mentions(&self, variable: usize) -> bool {
        let mut is_found = false;
        self.variables(&mut |found| is_found |= found == variable);
        is_found
    }

    /// The variable that it assigns as a whole, and the value.
    pub fn assignment(&self) -> Option<(usize, &Expression)> {
        if let Self::Assign(target, value) = self { Some((target.as_variable()?, value)) } else { None }
    }

    /// The variable that it changes by one operation with something else.
    pub fn stepped(&self) -> Option<usize> {
        let (variable, value) = self.assignment()?;
        let is_step =
            matches!(value.op, Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::ShiftLeft | Op::ShiftRight);
        let is_short = |by: &Expression| !by.any(&|part| part.effect > Effect::Fixed);
        (is_step && matches!(&value.args[..], [own, by] if own.unsigned_alike().as_variable() == Some(variable) && is_short(by))).then_some(variable)
    }
}

/// Whether the end of a list is never reached.
pub fn leaves(statements: &[Statement]) -> bool {
    match statements.last() {
        Some(Statement::Break | Statement::Continue | Statement::Return(_)) => true,
        Some(Statement::Do(call)) => matches!(call.op, Op::IgnoreHit | Op::AcceptHitAndEndSearch),
        Some(Statement::If(_, then, otherwise, _)) => leaves(otherwise) && leaves(then),
        _ => false,
    }
}

/// How many statements a list has, at any depth, or `most` if it has more.
pub fn weight(statements: &[Statement], most: usize) -> usize {
    statements.iter().take(most).fold(0, |sum, inner| {
        let lists = inner.lists().into_iter();
        lists.fold(sum + 1, |sum, list| sum + weight(list, most.saturating_sub(sum))).min(most)
    })
}

/// How a [`Piece`] is left.
#[derive(Clone, Debug, Default)]
pub enum Exit {
    #[default]
    Jump,
    Branch(Expression),
    Switch(Expression, Vec<u64>),
    Return(Option<Expression>),
    Unreachable,
}

/// Statements that run one after another, before they are nested.
#[derive(Clone, Debug, Default)]
pub struct Piece {
    pub statements: Vec<Statement>,
    pub exit: Exit,
    pub successors: Vec<usize>,
    pub hint: Hint,
}

impl Piece {
    pub fn exit_value(&mut self) -> Option<&mut Expression> {
        match &mut self.exit {
            Exit::Branch(value) | Exit::Switch(value, _) | Exit::Return(Some(value)) => Some(value),
            _ => None,
        }
    }
}
