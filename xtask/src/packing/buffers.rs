//! Random structs, and buffers of them.

use std::fmt::Write;

use super::case::Case;

/// A declaration without its `;`, and the way from its holder to one of its scalars.
struct Member {
    text: String,
    scalar: String,
    /// No fewer than the rows that it takes in a cbuffer.
    rows: u32,
    /// Its components, if it is a scalar or a vector of 32 bits.
    lanes: Option<u32>,
}

/// The structs so far. Each `text` is a name.
type Structs = Vec<Member>;

impl Case {
    fn scalar(&mut self) -> &'static str {
        match self.rng.u32(..10) {
            0 if self.is_wild => self.pick(&["min16float", "min16int", "min16uint"]),
            1 if self.is_wild && self.is_fxc => "double",
            1 if self.is_wild => self.pick(&["double", "int64_t", "uint64_t"]),
            2..5 if self.has_16_bits => self.pick(&["half", "float16_t", "int16_t", "uint16_t"]),
            // FXC takes no `half` in a buffer.
            5 if !self.is_fxc => "half",
            _ => self.pick(&["float", "float", "float", "int", "uint", "bool"]),
        }
    }

    fn member(&mut self, structs: &Structs) -> Member {
        let (name, scalar) = (self.name("f"), self.scalar());
        let (rows, columns) = (self.rng.u32(1..=4), self.rng.u32(1..=4));
        let is_plain = ["float", "int", "uint"].contains(&scalar);
        let (ty, inner, mut rows, mut lanes) = match (self.rng.u32(..12), self.rng.choice(structs)) {
            (0..3, Some(own)) if own.rows < 60 => (own.text.clone(), own.scalar.clone(), own.rows, None),
            (3..5, _) => {
                let order = self.pick(&["", "", "row_major ", "column_major "]);
                (format!("{order}{scalar}{rows}x{columns}"), "._m00".into(), 8, None)
            }
            (5..8, _) => (scalar.into(), String::new(), 1, is_plain.then_some(1)),
            _ => (format!("{scalar}{columns}"), ".x".into(), 2, is_plain.then_some(columns)),
        };
        let (mut text, mut scalar) = (format!("{ty} {name}"), name);
        for _ in 0..self.pick(&[0, 0, 0, 0, 0, 0, 0, 1, 1, 2]) {
            let length = self.rng.u32(1..=3);
            (text, scalar, rows, lanes) = (format!("{text}[{length}]"), scalar + "[0]", rows * length, None);
        }
        Member { text, scalar: scalar + &inner, rows, lanes }
    }

    fn members(&mut self, structs: &Structs, most: u32) -> Vec<Member> {
        (0..self.rng.u32(1..=most)).map(|_| self.member(structs)).collect()
    }

    fn add_struct(&mut self, structs: &mut Structs) {
        let (name, members) = (self.name("S"), self.members(structs, 5));
        let base = self.rng.choice(&*structs).filter(|_| self.rng.u32(..6) == 0);
        let mut text = format!("struct {name}{} {{", base.map_or(String::new(), |base| format!(" : {}", base.text)));
        let mut rows = base.map_or(0, |base| base.rows);
        for member in &members {
            let _ = write!(text, " {};", member.text);
            rows += member.rows;
            while self.has_bit_fields && self.rng.u32(..4) == 0 {
                let (ty, name, width) = (self.pick(&["uint", "int"]), self.name("b"), self.rng.u32(1..24));
                let _ = write!(text, " {ty} {name} : {width};");
                rows += 1;
            }
        }
        self.line(text + " };");
        structs.push(Member { text: name, scalar: format!(".{}", members[0].scalar), rows, lanes: None });
    }

    /// Gives members places of their own, in another order than theirs. `all` leaves none without.
    fn place(&mut self, members: &mut [Member], word: &str, all: bool) {
        let (mut order, mut row) = (Vec::from_iter(0..members.len()), 0);
        self.rng.shuffle(&mut order);
        order.truncate(if all { usize::MAX } else { self.rng.usize(1..3) });
        // For 5.1, FXC would lay the other globals over some of these.
        if self.is_fxc && self.has_constant_buffer && !all {
            order.sort();
        }
        for member in order {
            let Member { text, rows, lanes, .. } = &mut members[member];
            let column =
                lanes.filter(|_| word == "packoffset").map_or(0, |lanes| self.rng.usize(..=4 - lanes as usize));
            row += self.rng.u32(..2);
            let _ = write!(text, " : {word}(c{row}{})", ["", ".y", ".z", ".w"][column]);
            row += *rows;
        }
    }

    /// Declares buffers, and gives an expression that reads each, so that the compiler keeps them.
    pub fn buffers(&mut self) -> String {
        let (mut structs, mut reads) = (Structs::new(), Vec::new());
        (0..self.rng.u32(1..=3)).for_each(|_| self.add_struct(&mut structs));
        let joined = |members: &[Member]| String::from_iter(members.iter().map(|own| format!(" {};", own.text)));

        let mut members = self.members(&structs, 9);
        if self.rng.u32(..8) == 0 {
            let all = self.is_fxc || self.rng.bool();
            self.place(&mut members, "packoffset", all);
        }
        let block = self.pick(&["cbuffer", "cbuffer", "cbuffer", "cbuffer", "cbuffer", "tbuffer"]);
        self.line(format!("{block} Block {{{} }};", joined(&members)));
        reads.push(members.swap_remove(0).scalar);

        if self.rng.u32(..3) == 0 {
            let mut members = self.members(&structs, 5);
            if self.rng.u32(..4) == 0 {
                self.place(&mut members, "register", false);
            }
            self.line(joined(&members).trim().into());
            reads.push(members.swap_remove(0).scalar);
        }
        let Member { text, scalar, rows, .. } = &structs[self.rng.usize(..structs.len())];
        if self.has_constant_buffer && self.rng.bool() {
            self.line(format!("ConstantBuffer<{text}> constants;"));
            reads.push(format!("constants{scalar}"));
        }
        // An element has 2,048 bytes at most.
        if *rows < 128 && self.rng.bool() {
            self.line(format!("StructuredBuffer<{text}> items;"));
            reads.push(format!("items[0]{scalar}"));
        }
        Vec::from_iter(reads.iter().map(|read| format!("(float){read}"))).join(" + ")
    }
}
