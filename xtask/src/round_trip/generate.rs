//! Random HLSL with awkward control flow, whose results do not depend on the compiler.
//!
//! Every loop has a counter that nothing else writes, and every index is masked. An `int` stays small, since its
//! overflow is undefined. A computed `float` is clamped when it is stored, and never decides a branch or an integer.

use fastrand::Rng;

const DECLARATIONS: &str = "\
struct Item { float3 position; uint kind; int2 range; float weight[2]; };
cbuffer Constants : register(b1) {
    uint4 counts; int3 bias; float scale; float2 limits[3]; Item items[2];
    float4x4 transform; row_major float3x4 bones[2]; bool enabled; uint masks[4];
};
StructuredBuffer<Item> source : register(t0);
Texture2D<float4> image : register(t3);
SamplerState filter : register(s0);
RWStructuredBuffer<uint4> words : register(u1);
RWByteAddressBuffer bytes : register(u2);
RWStructuredBuffer<Item> records : register(u3);
RWBuffer<float4> reals : register(u4);
RWTexture2D<uint> tally : register(u5);
static const uint table[8] = { 3, 1, 4, 1, 5, 9, 2, 0x80000006 };
static uint state = 1;
";

/// What both compilers take before HLSL 2021, where no operand is skipped.
const OLDER: &str = "\
#define select(test, then, otherwise) ((test) ? (then) : (otherwise))
#define and(a, b) ((a) && (b))
#define or(a, b) ((a) || (b))
";

/// Uses every resource, so that no optimiser can take one out of the interface.
const TOUCH: &str = "\
    bytes.Store(64, tally[id] + words[6].x + records[6].kind + source[6].kind); \
    reals[6] = image.SampleLevel(filter, limits[0], 0);";

/// In a form, `U`, `I`, `F` and `B` after `$` are expressions as wide as the result, and in lower case scalars.
/// `#` is the width in a type's name, `$k` a small constant, `$x` an index below 4 and `$s` a swizzle of four lanes.
type Forms = &'static [&'static str];

/// A type of scalar, and the ways to get one.
struct Kind {
    letter: char,
    name: &'static str,
    constants: Forms,
    /// Those with `$s` have any width, and the rest are scalars.
    reads: Forms,
    operations: Forms,
    /// What makes the value `@` fit to be stored.
    stored: Forms,
}

#[rustfmt::skip]
const KINDS: [Kind; 4] = [
    Kind {
        letter: 'u',
        name: "uint",
        constants: &["0u", "1u", "2u", "3u", "7u", "255u", "0x80000000u", "0xfffffffeu", "2654435761u"],
        reads: &[
            "counts.$s", "words[$x].$s", "bytes.Load4($x * 4).$s", "masks[$x]", "items[$x & 1].kind", "table[$x + 4]",
            "local[$x]", "records[$x].kind", "bytes.Load($x * 4)", "state", "tally[uint2($x, 1)]",
        ],
        operations: &[
            "($U + $U)", "($U - $U)", "($U * $U)", "($U ^ $U)", "($U & $U)", "($U | $U)", "(~$U)", "($U << $U)",
            "($U >> $U)", "($U >> $k)", "($U / ($U | 1u))", "($U % ($U | 1u))", "($U % $ku)", "min($U, $U)",
            "max($U, $U)", "((uint#)$I)", "((uint#)$B)", "select($B, $U, $U)", "($b ? $U : $U)", "countbits($U)",
            "reversebits($U)", "firstbitlow($U)", "firstbithigh($U)", "((uint#)((int#)$U >> $k))", "($U * $ku + $u)",
            "($U + (uint#)$I)", "WaveActiveSum($U)", "WaveReadLaneFirst($U)",
        ],
        stored: &["@"],
    },
    Kind {
        letter: 'i',
        name: "int",
        constants: &["(int)0", "(int)1", "(int)-1", "(int)5", "(int)-7", "(int)100"],
        reads: &["(bias.xyzx % 64).$s", "(items[$x & 1].range.yxxy % 9).$s", "(source[$x].range.y % 9)", "(int)(scale * 8)"],
        operations: &[
            "($I + $I)", "($I - $I)", "($I * $k)", "(($I % 50) * ($I % 50))", "(-$I)", "(~$I)", "($I >> $k)",
            "($I / (($I & 7) + 1))", "($I % (($I & 7) + 2))", "($I / -$k)", "($I & $I)", "($I ^ $I)", "abs($I)",
            "min($I, $I)", "max($I, $I)", "clamp($I, -3, 9)", "((int#)$U >> 20)", "((int#)($U & 15u) - 8)",
            "((int#)$B)", "select($B, $I, $I)", "($b ? $I : $I)", "sign($I)", "WaveActiveMin($I)",
        ],
        stored: &["@ % 4093", "clamp(@, -900, 900)"],
    },
    Kind {
        letter: 'f',
        name: "float",
        constants: &["0.0f", "1.0f", "0.5f", "(-0.25f)", "0.1f", "1.5f"],
        reads: &[
            "scale", "limits[$x % 3].y", "items[$x & 1].position.xyzz.$s", "items[$x & 1].weight[$x & 1]",
            "transform[$x].$s", "transform._m12", "bones[$x & 1][$x % 3].$s", "source[$x].position.zxyx.$s",
            "records[$x].weight[$x & 1]", "reals[$x].$s", "points[$x % 3].xyxy.$s", "image.Load(int3($x, 1, 0)).$s",
        ],
        operations: &[
            "($F + $F)", "($F - $F)", "($F * saturate($F))", "($F * 0.5f)", "($F / (abs($F) + 2))", "(-$F)", "abs($F)",
            "min($F, $F)", "max($F, $F)", "saturate($F)", "sin($F)", "lerp($F, $F, saturate($f))", "sqrt(abs($F) + 1)",
            "smoothstep(-2.0f, 3.0f, $F)", "pow(saturate($F) + 0.5f, 1.5f)", "((float#)($U & 3u))", "((float#)($I % 3))",
            "((float#)$B)", "select($B, $F, $F)", "($b ? $F : $F)", "(dot($F, saturate($F)) * (float#)0.25f)",
            "(mul(transform, float4($f, $f, 1, $f)).$s * 0.2f)", "(mul(float3($f, 1, $f), bones[$x & 1]).$s * 0.2f)",
            "normalize(float4($f, $f, $f, 2)).$s", "cross(float3($f, 1, $f), saturate(items[1].position)).xyzx.$s",
            "image.SampleLevel(filter, float2($f, $f), 0).$s",
        ],
        stored: &["clamp(@, -2, 2)", "saturate(@)"],
    },
    Kind {
        letter: 'b',
        name: "bool",
        constants: &["enabled"],
        reads: &["(counts.$s > 1u)", "(scale > 0.5f)", "(!(limits[$x % 3].x <= scale))", "(bias.xyzx.$s < 2)"],
        operations: &[
            "($U < $U)", "($U >= $U)", "($I < $I)", "($I >= $I)", "($I == $I)", "(($U & 1u) != 0)", "(($U & 3u) == 1u)",
            "((int#)$U < $I)", "((uint#)$I > $U)", "((bool#)($I & 2))", "(!$B)", "and($B, $B)", "or($B, $B)", "($B != $B)",
            "((bool#)($b && $b))", "((bool#)($b || $b))", "((bool#)($b && ($b || $b)))", "((bool#)any($B))",
            "((bool#)all($B))", "((bool#)WaveActiveAnyTrue($b))",
        ],
        stored: &["@"],
    },
];

/// Statements that write memory. `$v` is a `uint` that may be written.
const EFFECTS: Forms = &[
    "words[$x] = uint4($u, $u, $u, $u);",
    "words[$x].y += $u;",
    "bytes.Store($x * 4, $u);",
    "bytes.Store2($x * 4, uint2($u, $i));",
    "records[$x].range = int2($i, $i);",
    "records[$x].weight[$x & 1] = saturate($f);",
    "records[$x] = source[$x];",
    "reals[$x] = saturate(float4($f, $f, $f, 1));",
    "local[$x] = $u;",
    "local[$x] += $u;",
    "points[$x % 3] = saturate(float2($f, $f));",
    "state = state * 3u + $u;",
    "{ uint old = words[$x].x; words[$x].x = $u; $v += old; }",
    "{ uint old = local[$x]; local[$x] = $u; $v ^= old; }",
    "{ uint old; InterlockedAdd(words[$x].z, $u, old); $v += old; }",
    "{ uint old; bytes.InterlockedCompareExchange($x * 4, $u, $u, old); $v ^= old; }",
    "InterlockedMax(tally[uint2($x, 1)], $u);",
    "InterlockedMin(records[$x].range.x, $i);",
    "if ($b && (++state & 1u) != 0 || $b) $v += 5u;",
    "if (WaveIsFirstLane()) $v += WavePrefixSum($u);",
];
const COMPUTE_EFFECTS: Forms = &[
    "cache[$x] = $u;",
    "$v += cache[$x];",
    "{ uint old = cache[$x]; cache[$x] = $u; $v -= old; }",
    "{ uint old; InterlockedOr(cache[$x], $u, old); $v += old; }",
    "tile[$x][$x & 1] = saturate(float3($f, $f, 1));",
    "reals[$x] = tile[$x][$x & 1].zyxx;",
];
const PIXEL_EFFECTS: Forms = &[
    "reals[$x] = float4(ddx($f), ddy_fine($f), fwidth($f), 0);",
    "points[$x % 3] = image.Sample(filter, float2($f, $f)).zx;",
    "if ($b && ($u & 7u) == 5u) discard;",
];

/// The head and the end of a loop. `@` is its counter, which starts at 0.
const LOOPS: &[(&str, &str)] = &[
    ("for (; @ < $x; ++@) {", "}"),
    ("[loop] for (; @ < 3u; ++@) {", "}"),
    ("for (; @ < 2u; ++@) {", "}"),
    ("for (@ = $x + 1u; @ > 0u; --@) {", "}"),
    ("for (@ = 1u; @ < 9u && $b; @ <<= 1) {", "}"),
    ("while (@++ <= $x) {", "}"),
    ("while (++@ < 4u && ($b || $b)) {", "}"),
    ("do {", "} while (++@ < $x);"),
    ("do {", "} while (++@ < 3u && $b);"),
    ("while (true) { if (++@ > $x) break;", "}"),
    ("do { ++@;", "} while (false);"),
];

#[derive(Clone)]
struct Variable {
    name: String,
    letter: char,
    width: usize,
    is_counter: bool,
}

/// The statements that can leave a place.
#[derive(Clone, Copy, Default)]
struct Exits {
    can_break: bool,
    can_continue: bool,
    loops: u32,
}

struct Generator {
    rng: Rng,
    text: String,
    indent: usize,
    scope: Vec<Variable>,
    names: u32,
    /// How many more statements the function may have.
    fuel: u32,
    /// The functions that may be called.
    helpers: u32,
    stage_effects: Forms,
    /// The form of the function's `return`.
    leave: &'static str,
    /// Whether FXC must take it too.
    is_older: bool,
}

/// The shader of a seed. Its first line is a comment with the command that builds it.
pub fn shader(seed: u64, is_older: bool) -> String {
    let mut rng = Rng::with_seed(seed);
    // FXC refuses a compute shader whose threads may write to one place.
    let is_pixel = rng.u32(..3) == 0 || is_older;
    let mut it = Generator {
        rng,
        text: String::new(),
        indent: 0,
        scope: Vec::new(),
        names: 0,
        fuel: 0,
        helpers: 0,
        stage_effects: if is_pixel { PIXEL_EFFECTS } else { COMPUTE_EFFECTS },
        leave: "return $u;",
        is_older,
    };
    let (model, level) = (it.pick(&[0, 2, 6]), it.pick(&["", "", "", "", " -O1", " -Od"]));
    let stage = if is_pixel { "ps" } else { "cs" };
    it.text = format!("// dxc -T {stage}_6_{model} -E main -HV 2021{level}\n{DECLARATIONS}");
    if is_older {
        let level = if level.is_empty() { "" } else { " -Od" };
        it.text = format!("// fxc -T {stage}_5_{} -E main{level}\n{OLDER}{DECLARATIONS}", model / 6);
    }
    if !is_pixel {
        it.line("groupshared uint cache[4];");
        it.line("groupshared float3 tile[4][2];");
    }
    for number in 0..it.rng.u32(..3) {
        it.function(&format!("uint helper{number}(uint2 id, inout uint carried) {{"), 7, "carried += $u;");
        it.helpers += 1;
    }
    let fuel = it.rng.u32(6..30);
    if is_pixel {
        it.leave = "return float4($f, $f, $u & 7u, 1);";
        it.function("float4 main(nointerpolation uint2 id : ID) : SV_Target {", fuel, "");
    } else {
        it.leave = "return;";
        it.function("[numthreads(4, 2, 1)] void main(uint2 id : SV_DispatchThreadID) {", fuel, "");
    }
    it.text
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize].clone()
    }

    /// FXC has no waves, and takes no derivative under a branch that varies.
    fn form(&mut self, forms: Forms) -> &'static str {
        let is_new = |form: &str| ["Wave", "ddx", ".Sample("].iter().any(|word| form.contains(word));
        let known = Vec::from_iter(forms.iter().copied().filter(|form| !self.is_older || !is_new(form)));
        self.pick(&known)
    }

    fn one_in(&mut self, count: u32) -> bool {
        self.rng.u32(..count) == 0
    }

    fn line(&mut self, form: &str) {
        let line = self.fill(form, 1, 2);
        self.indent -= usize::from(line.starts_with('}'));
        self.text += &format!("{}{line}\n", "    ".repeat(self.indent));
        self.indent += line.matches('{').count() + usize::from(line.starts_with('}')) - line.matches('}').count();
    }

    fn fill(&mut self, form: &str, width: usize, depth: u32) -> String {
        let (mut out, mut rest) = (String::new(), form.chars());
        while let Some(next) = rest.next() {
            match (next, if next == '$' { rest.next() } else { None }) {
                ('#', _) => out.extend((width > 1).then(|| width.to_string())),
                (_, None) => out.push(next),
                (_, Some('k')) => out += &self.rng.u32(1..8).to_string(),
                (_, Some('s')) => out += &self.swizzle(4, width),
                (_, Some('v')) => out += &self.target('u', 1).unwrap_or("state".into()),
                (_, Some('x')) if self.one_in(4) => out += &format!("{}u", self.rng.u32(..4)),
                (_, Some('x')) => out += &format!("({} & 3u)", self.variable('u', 1).unwrap_or("id.x".into())),
                (_, Some(letter)) => {
                    let width = if letter.is_uppercase() { width } else { 1 };
                    out += &self.expression(letter.to_ascii_lowercase(), width, depth);
                }
            }
        }
        out
    }

    fn swizzle(&mut self, of: usize, width: usize) -> String {
        (0..width).map(|_| self.pick(&['x', 'y', 'z', 'w'][..of])).collect()
    }

    fn find(&mut self, suits: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let found = Vec::from_iter(self.scope.iter().filter(|variable| suits(variable)).cloned());
        (!found.is_empty()).then(|| self.pick(&found))
    }

    fn variable(&mut self, letter: char, width: usize) -> Option<String> {
        let Variable { name, width: own, .. } = self.find(|variable| variable.letter == letter)?;
        let is_whole = own == width && (width == 1 || self.rng.bool());
        Some(if is_whole { name } else { format!("{name}.{}", self.swizzle(own, width)) })
    }

    /// Distinct lanes of a variable that may be written.
    fn target(&mut self, letter: char, width: usize) -> Option<String> {
        let found = self.find(|found| found.letter == letter && found.width >= width && !found.is_counter)?;
        let mut lanes = Vec::from_iter("xyzw".chars().take(found.width));
        let mask = String::from_iter((0..width).map(|_| lanes.remove(self.rng.u32(..lanes.len() as u32) as usize)));
        Some(if found.width == 1 { found.name } else { format!("{}.{mask}", found.name) })
    }

    fn expression(&mut self, letter: char, width: usize, depth: u32) -> String {
        let kind = KINDS.iter().find(|kind| kind.letter == letter).expect("forms name only the four kinds");
        if depth > 0 && (letter == 'b' || !self.one_in(3)) {
            let form = self.form(kind.operations);
            return self.fill(form, width, depth - 1);
        }
        let form = match self.rng.u32(..8) {
            0 => self.pick(kind.constants),
            1 | 2 => self.pick(kind.reads),
            _ => match self.variable(letter, width) {
                Some(variable) => return variable,
                None => self.pick(kind.reads),
            },
        };
        let is_wide = width == 1 || form.contains("$s");
        self.fill(&if is_wide { form.into() } else { format!("(({}#){form})", kind.name) }, width, 0)
    }

    fn value(&mut self, kind: &Kind, width: usize) -> String {
        let depth = self.rng.u32(1..3);
        self.pick(kind.stored).replace('@', &self.expression(kind.letter, width, depth))
    }

    fn name(&mut self, letter: char, width: usize, is_counter: bool) -> String {
        self.names += 1;
        let name = format!("{}{}", if is_counter { 'n' } else { letter }, self.names);
        self.scope.push(Variable { name: name.clone(), letter, width, is_counter });
        name
    }

    fn declare(&mut self, kind: &Kind, width: usize) {
        let (ty, value) = (self.fill(&format!("{}#", kind.name), width, 0), self.value(kind, width));
        let name = self.name(kind.letter, width, false);
        self.line(&format!("{ty} {name} = {value};"));
    }

    fn function(&mut self, head: &str, fuel: u32, last: &str) {
        self.scope = vec![Variable { name: "id".into(), letter: 'u', width: 2, is_counter: true }];
        self.fuel = fuel;
        self.line(head);
        self.line(TOUCH);
        self.line("uint local[4] = { id.x, 2, counts.y, id.y };");
        self.line("float2 points[3] = { limits[0], float2(1, 0), scale.xx };");
        for kind in [0, 0, 0, 1, 2, 3] {
            let width = self.pick(&[1, 1, 1, 2, 3, 4]);
            self.declare(&KINDS[kind], width);
        }
        while self.fuel > 0 {
            self.statement(Exits::default(), 0);
        }
        if last.is_empty() {
            // Whatever is still in scope is seen.
            for (at, Variable { name, letter, width, .. }) in (8..).zip(self.scope.clone()).skip(1) {
                let (buffer, lanes) = (if letter == 'f' { "reals" } else { "words" }, &"xyzw"[..width]);
                self.line(&format!("{buffer}[{at}] = {name}.{lanes:x<4};"));
            }
            self.line("words[7] = uint4(state, local[$x], 0, 0);");
        } else {
            self.line(last);
        }
        self.line(self.leave);
        self.line("}");
    }

    /// Some statements in a scope of their own. The last may leave it.
    fn block(&mut self, exits: Exits, depth: u32, may_leave: bool) {
        let outer = self.scope.len();
        (0..self.rng.u32(1..4)).for_each(|_| self.statement(exits, depth + 1));
        if may_leave && self.one_in(3) {
            let exit = self.exit(exits);
            self.line(exit);
        }
        self.scope.truncate(outer);
    }

    fn exit(&mut self, exits: Exits) -> &'static str {
        match self.rng.u32(..5) {
            0 | 1 if exits.can_break => "break;",
            2 | 3 if exits.can_continue => "continue;",
            _ => self.leave,
        }
    }

    fn statement(&mut self, exits: Exits, depth: u32) {
        self.fuel = self.fuel.saturating_sub(1);
        let first = if self.fuel == 0 || depth > 4 { 9 } else { 0 };
        match self.rng.u32(first..20) {
            0..=2 => self.branch(exits, depth),
            3..=6 if exits.loops < 3 => self.repeat(exits, depth),
            7 | 8 => self.switch(exits, depth),
            9 | 10 if exits.can_break => {
                let exit = self.exit(exits);
                self.line(&format!("if ($b) {exit}"));
            }
            11 => self.rotate(),
            12 if self.helpers > 0 => {
                let helper = self.rng.u32(..self.helpers);
                self.line(&format!(
                    "{{ uint io = $u; uint got = helper{helper}(uint2($u, $u), io); $v += got ^ io; }}"
                ));
            }
            13..=15 => {
                let forms = if self.one_in(4) { self.stage_effects } else { EFFECTS };
                let form = self.form(forms);
                self.line(form);
            }
            _ => {
                let (kind, width) = (&KINDS[self.pick(&[0, 0, 0, 1, 2, 2, 3])], self.pick(&[1, 1, 2, 3, 4]));
                let Some(target) = self.target(kind.letter, width) else { return self.declare(kind, width) };
                let operator = if kind.letter == 'u' { self.pick(&["=", "+=", "^=", "-="]) } else { "=" };
                let value = self.value(kind, width);
                self.line(&format!("{target} {operator} {value};"));
            }
        }
    }

    /// Passes values round, so that in a loop each phi reads another.
    fn rotate(&mut self) {
        let kind = &KINDS[self.pick(&[0, 0, 0, 1, 2, 3])];
        let count = self.rng.u32(2..4);
        let places = Vec::from_iter((0..count).filter_map(|_| self.target(kind.letter, 1)));
        let Some((first, last)) = places.first().zip(places.last()) else { return };
        let moves = String::from_iter(places.windows(2).map(|pair| format!("{} = {}; ", pair[0], pair[1])));
        self.line(&format!("{{ {} held = {first}; {moves}{last} = held; }}", kind.name));
    }

    fn branch(&mut self, exits: Exits, depth: u32) {
        let head = self.pick(&["if ($b) {", "if ($b) {", "[branch] if ($b) {", "if ($b && $b) {", "if ($b || $b) {"]);
        self.line(head);
        self.block(exits, depth, true);
        if self.one_in(4) {
            self.line("} else if ($b) {");
            self.block(exits, depth, true);
        }
        if self.rng.bool() {
            self.line("} else {");
            self.block(exits, depth, false);
        }
        self.line("}");
    }

    fn repeat(&mut self, exits: Exits, depth: u32) {
        // The head is filled before the counter is in scope, so that no bound grows with it.
        let (head, end) = self.pick(LOOPS);
        let [head, end] = [head, end].map(|form| self.fill(form, 1, 1));
        let counter = self.name('u', 1, true);
        self.line(&format!("uint {counter} = 0;"));
        let attribute = if self.is_older { "[allow_uav_condition] " } else { "" };
        self.line(&(attribute.to_owned() + &head.replace('@', &counter)));
        self.block(Exits { can_break: true, can_continue: true, loops: exits.loops + 1 }, depth, false);
        self.line(&end.replace('@', &counter));
    }

    fn switch(&mut self, exits: Exits, depth: u32) {
        let head = self.pick(&["switch ($u % 6u) {", "switch ($x) {", "switch ($i % 4 + 2) {"]);
        self.line(head);
        let mut labels = vec!["case 0:", "case 1:", "case 2:", "case 3:", "case 4: case 5:", "default:"];
        for _ in 0..self.rng.u32(2..5) {
            let label = labels.remove(self.rng.u32(..labels.len() as u32) as usize);
            self.line(&format!("{label} {{"));
            self.block(
                Exits { can_break: true, can_continue: exits.can_continue && !self.is_older, ..exits },
                depth,
                true,
            );
            let end = self.pick(&["} break;", "} break;", if self.is_older { "} break;" } else { "}" }]);
            self.line(end);
        }
        self.line("}");
    }
}
