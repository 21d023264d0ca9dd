//! Random HLSL for Direct3D 9, whose results do not depend on the compiler.
//!
//! It has only floats, and clamps each one that it stores. Only inputs and constants decide a branch.

use fastrand::Rng;

const DECLARATIONS: &str = "\
struct Light { float3 direction; float range; float4 color; };
float4 tint : register(c0);
float3 eye : register(c1);
float scale : register(c2);
float4x4 transform : register(c4);
row_major float3x4 basis : register(c8);
Light lights[2] : register(c12);
float4 palette[4] : register(c20);
";

/// `$F` is a `float4`, `$f` a scalar, `$b` a test, `$s` a swizzle of four lanes and `$v` a variable.
#[rustfmt::skip]
const READS: &[&str] = &[
    "$v.$s", "$v.$s", "$v", "a.$s", "b", "tint.$s", "eye.xyzx", "scale.xxxx", "transform[2]", "basis[1].$s", "palette[2]",
    "float4(0.5, -1, 2, 0.25)", "float4($f, $f, 1, $f)",
];
#[rustfmt::skip]
const OPERATIONS: &[&str] = &[
    "($F + $F)", "($F - $F)", "($F * saturate($F))", "($F * $f)", "($F / (abs($F) + 2))", "(-$F)", "abs($F)", "min($F, $F)",
    "max($F, $F)", "(1 - $F)", "sin($F)", "cos($F * 3)", "lerp($F, $F, saturate($f))", "sqrt(abs($F) + 1)", "exp2(-abs($F))",
    "log2(abs($F) + 1)", "smoothstep(-2.0, 3.0, $F)", "pow(saturate($F) + 0.5, 1.5)", "($b ? $F : $F)", "step(a.$s, tint.$s)",
    "(a.$s > b.$s ? $F : $F)", "(dot($F, saturate($F)).xxxx * 0.25)", "(dot($F.xy, $F.zw).xxxx * 0.25)", "floor(b.$s)",
    "(mul($F, transform) * 0.2)", "(mul(transform, $F) * 0.2)", "(mul(basis, $F).xyzx * 0.2)", "frac(a.$s)", "sign(a.$s)",
    "normalize(float3($f, $f, 2)).xyzx", "cross($F.xyz, saturate(eye)).xyzx", "length($F.xyz).xxxx", "fmod(a.$s, 0.75)",
    "reflect($F.xyz, saturate(eye)).zyxz", "(lights[1].color * lights[0].range)", "lit(a.x, abs(a.y) + 0.1, 2)",
];
const TESTS: &[&str] = &[
    "a.x > b.y",
    "a.z <= tint.w",
    "scale < 0.5",
    "b.x * 2 >= a.w",
    "(a.y > 0 && b.z < 0.5)",
    "(tint.x > a.x || eye.y < b.w)",
];
/// Only a vertex shader can index constants.
const INDEXED: &[&str] = &["palette[(int)(saturate(a.x) * 3.9)]", "lights[(int)(saturate(b.y) * 1.9)].color"];

struct Generator {
    rng: Rng,
    is_pixel: bool,
    counters: u32,
}

/// The shader of a seed. Its first line is a comment with the command that builds it.
pub fn shader(seed: u64) -> String {
    let mut it = Generator { rng: Rng::with_seed(seed), is_pixel: seed.is_multiple_of(2), counters: 0 };
    let (profile, result) = if it.is_pixel { ("ps_3_0", "COLOR") } else { ("vs_3_0", "POSITION") };
    let body = String::from_iter((0..it.rng.u32(2..6)).map(|_| it.statement(0)));
    format!(
        "// fxc -T {profile} -E main\n{DECLARATIONS}\
        float4 main(float4 a : TEXCOORD0, float4 b : TEXCOORD1) : {result} {{\n\
        float4 v0 = a, v1 = b, v2 = tint;\n{body}return v0 + v1 * 0.5 + v2 * 0.25 + a * b * 0.125;\n}}\n"
    )
}

impl Generator {
    fn pick(&mut self, forms: &[&'static str]) -> &'static str {
        forms[self.rng.usize(..forms.len())]
    }

    fn fill(&mut self, form: &str, depth: u32) -> String {
        let mut pieces = form.split('$');
        let start = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(start, |text, piece| {
            let (code, rest) = piece.split_at(1);
            let filled = match code {
                "s" => (0..4).map(|_| self.pick(&["x", "y", "z", "w"])).collect(),
                "v" => format!("v{}", self.rng.u32(..3)),
                "b" => self.pick(TESTS).into(),
                "f" if depth == 0 => self.fill("$v.$s.x", 0),
                "f" => self.fill("$F.$s.x", depth - 1),
                _ => {
                    let forms = match self.rng.u32(..12) {
                        0 if !self.is_pixel => INDEXED,
                        3.. if depth > 0 => OPERATIONS,
                        _ => READS,
                    };
                    let form = self.pick(forms);
                    self.fill(form, depth.saturating_sub(1))
                }
            };
            text + &filled + rest
        })
    }

    fn statement(&mut self, depth: u32) -> String {
        let kind = self.rng.u32(if depth < 2 { 0 } else { 5 }..10);
        let mut block = || String::from_iter((0..self.rng.u32(1..3)).map(|_| self.statement(depth + 1)));
        let form = match kind {
            0 => format!("[branch] if ($b) {{\n{}}} else {{\n{}}}", block(), block()),
            1 => format!("if ($b) {{\n{}}}", block()),
            2 => format!("[loop] for (int @ = 0; @ < 3; ++@) {{\n{}if ($b) break;\nv1.x += @ * 0.25;\n}}", block()),
            3 => format!("[loop] for (float @ = 0; @ < saturate(a.x) * 4; @ += 1) {{\n{}}}", block()),
            5 if self.is_pixel && depth == 0 => "clip(a.xy + 0.9);".into(),
            6 => "$v.zx = saturate($F.xy);".into(),
            7 => "$v.w = clamp($f, -2, 2);".into(),
            _ => "$v = clamp($F, -2, 2);".into(),
        };
        self.counters += 1;
        self.fill(&form, 2).replace('@', &format!("i{}", self.counters)) + "\n"
    }
}
