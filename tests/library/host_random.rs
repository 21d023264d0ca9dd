//! Random structs, laid out by dxlens and by the compilers.
//!
//! The sample holds the answers of `clang -target x86_64-pc-windows-msvc` and of `rustc`. The ignored tests ask them anew,
//! and with `DXLENS_BLESS=1` write the sample.

use std::{fmt::Write, fs, process::Command};

use dxlens::host::{Host, HostOptions, Member};
use fastrand::Rng;

use crate::support::{self, Comparison};

fn pick<'a>(rng: &mut Rng, words: &'a str) -> &'a str {
    rng.choice(Vec::from_iter(words.split(','))).unwrap()
}

/// Each case is a scope with a few types that use each other. Every member has a name of its own.
struct Generator {
    rng: Rng,
    members: u32,
    types: Vec<String>,
}

impl Generator {
    fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), members: 0, types: Vec::new() }
    }

    fn chance(&mut self, one_in: u32) -> bool {
        self.rng.u32(..one_in) == 0
    }

    fn name(&mut self) -> String {
        self.members += 1;
        format!("m{}", self.members)
    }

    fn ty(&mut self, plain: &str) -> String {
        let earlier = self.rng.choice(&self.types).cloned();
        earlier.filter(|_| self.chance(4)).unwrap_or_else(|| pick(&mut self.rng, plain).into())
    }

    fn cpp_member(&mut self, depth: u32) -> String {
        const PLAIN: &str = "float,float,float,int,unsigned,bool,char,short,double,long,long long,unsigned char,wchar_t,\
            void*,long double,unsigned short int,Small,Plain";
        match self.rng.u32(..16) {
            0..3 => {
                let (ty, bits) = *self
                    .rng
                    .choice(&[("unsigned", 32), ("int", 32), ("char", 8), ("short", 16), ("long long", 64)])
                    .unwrap();
                let each = (0..self.rng.u32(1..4)).map(|_| match self.rng.u32(..8) {
                    0 => format!("{ty} : 0;"),
                    1 => format!("{ty} : {};", self.rng.u32(1..8)),
                    _ => format!("{ty} {} : {};", self.name(), self.rng.u32(1..=bits)),
                });
                Vec::from_iter(each).join(" ")
            }
            3 if depth < 2 => {
                let inside = String::from_iter((0..self.rng.u32(1..4)).map(|_| self.cpp_member(depth + 1) + " "));
                format!("{} {{ {inside}}};", pick(&mut self.rng, "union,struct"))
            }
            4 if depth == 0 => format!("static const int k{0} = 2; int Get{0}() const {{ return k{0}; }}", self.name()),
            5 => format!("{} {}, {}[2];", pick(&mut self.rng, "float,char,double"), self.name(), self.name()),
            6 => format!("__declspec(align({})) {} {};", pick(&mut self.rng, "2,8,16"), self.ty(PLAIN), self.name()),
            7 => format!("alignas(64) {} {};", self.ty(PLAIN), self.name()),
            _ => format!("{} {}{};", self.ty(PLAIN), self.name(), pick(&mut self.rng, ",,,,[3],[N],[2][N + 1]")),
        }
    }

    fn cpp(mut self, seed: u64) -> String {
        let mut text =
            format!("namespace c{seed} {{\nenum class Small : unsigned char {{ A }}; enum Plain {{ N = 2 }};\n");
        let mut bases = Vec::new();
        for number in 0..self.rng.u32(1..5) {
            let (name, is_union) = (format!("S{number}"), self.chance(10));
            let pack = self.chance(4).then(|| pick(&mut self.rng, "1,2,4,8,16"));
            let alignment = pick(&mut self.rng, ",,,,,alignas(64) ,__declspec(align(16)) ,__declspec(align(4)) ");
            let own = Vec::from_iter(bases.iter().filter(|_| !is_union && self.chance(3)).cloned());
            let inherits = if own.is_empty() { String::new() } else { format!(" : {}", own.join(", ")) };
            let mut inside = String::from_iter((0..self.rng.u32(..7)).map(|_| self.cpp_member(0) + " "));
            let is_virtual = !is_union && self.chance(16);
            inside += if is_virtual { "virtual void Update(); " } else { "" };
            let definition =
                format!("{} {alignment}{name}{inherits} {{ {inside}}};\n", if is_union { "union" } else { "struct" });
            text += &pack.map_or(definition.clone(), |pack| {
                format!("#pragma pack(push, {pack})\n{definition}#pragma pack(pop)\n")
            });
            bases.extend((!is_union).then(|| name.clone()));
            // An anonymous struct cannot hold what has a constructor.
            if is_virtual {
                break;
            }
            self.types.push(name);
        }
        text + "}\n"
    }

    fn rust(mut self, seed: u64) -> String {
        const PLAIN: &str = "f32,f32,f32,u32,i32,bool,u8,i16,f64,u64,u128,usize,*const u8,Small,Plain,Row";
        let mut text = format!("pub mod c{seed} {{\nconst N: usize = 2; type Row = [f32; N * 2];\n");
        text += "#[derive(Clone, Copy)] #[repr(u8)] pub enum Small { A } #[derive(Clone, Copy)] #[repr(C)] pub enum Plain { A }\n";
        let mut has_aligned = false;
        for number in 0..self.rng.u32(1..5) {
            // What is packed cannot hold what is aligned.
            let repr = pick(
                &mut self.rng,
                if has_aligned { ",,align(32)" } else { ",,,packed,packed(2),packed(4),align(16),align(2)" },
            );
            has_aligned |= repr.starts_with("align");
            let inside = String::from_iter((0..self.rng.u32(1..7)).map(|_| {
                let ty = pick(&mut self.rng, "T,T,T,T,[T; 3],[T; N],[[T; N + 1]; 2]").replace('T', &self.ty(PLAIN));
                format!("pub {}: {ty}, ", self.name())
            }));
            let word = if self.chance(10) { "union" } else { "struct" };
            writeln!(text, "#[derive(Clone, Copy)] #[repr(C, {repr})] pub {word} S{number} {{ {inside}}}").unwrap();
            self.types.push(format!("S{number}"));
        }
        text + "}\n"
    }
}

/// A line for each struct: its name, size and alignment, and then in order each member's offset and any bits.
fn ours(name: &str, text: &str) -> Vec<String> {
    fn list(members: &[Member], opens: bool, all: &mut Vec<String>) {
        for own in members {
            let bits = own.bits.map(|(bit, width)| format!("{}:{}+{width}", own.offset + bit / 8, bit % 8));
            all.extend(
                own.name.starts_with('m').then(|| format!("{}@{}", own.name, bits.unwrap_or(own.offset.to_string()))),
            );
            if opens && own.dimensions.is_empty() {
                list(&own.members, opens, all);
            }
        }
    }
    let host = Host::read(name, text, HostOptions::default()).unwrap();
    let lines = host.structs.iter().map(|own| {
        let mut all = Vec::from_iter(own.question.iter().map(|own| own.message.clone()));
        list(&own.members, name.ends_with(".h"), &mut all);
        all.sort();
        format!("{} {} {} {}", own.name, own.size, own.alignment, all.join(" "))
    });
    lines.collect()
}

fn output(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// The names of the structs in a text, from its lines as the generator writes them, each with that line.
fn declared(text: &str) -> Vec<(String, &str)> {
    let (mut scope, mut all) = ("", Vec::new());
    for line in text.lines() {
        let mut words = line.split('{').next().unwrap().split(' ');
        match words.find(|word| word.starts_with(['c', 'S']) && word[1..].parse::<u32>().is_ok()) {
            Some(word) if word.starts_with('c') => scope = word,
            found => all.extend(found.map(|name| (format!("{scope}::{name}"), line))),
        }
    }
    all
}

fn of_clang(text: &str) -> Vec<String> {
    let uses = String::from_iter(declared(text).iter().map(|own| format!("static_assert(sizeof({}));\n", own.0)));
    let folder = support::folder_with("random-cpp", &[("all.cpp", text.to_owned() + &uses)]);
    let flags = "-target x86_64-pc-windows-msvc -std=c++20 -w -fsyntax-only -Xclang -fdump-record-layouts all.cpp";
    let dump = output(Command::new("clang").current_dir(folder).args(flags.split(' ')));
    let line = |record: &str| {
        let rows = Vec::from_iter(record.lines().filter_map(|row| row.split_once('|')));
        let name = rows.first()?.1.split_whitespace().nth(1).filter(|_| !rows[0].1.contains("anonymous"))?;
        let members = rows.iter().filter_map(|(place, what)| {
            let name = what.trim_end_matches(" (empty)").rsplit(' ').next().filter(|name| name.starts_with('m'))?;
            Some(
                match Vec::from_iter(place.trim().split([':', '-']).map(|number| number.parse::<u32>().unwrap()))[..] {
                    [byte, first, last] => format!("{name}@{byte}:{first}+{}", last + 1 - first),
                    _ => format!("{name}@{}", place.trim()),
                },
            )
        });
        let mut members = Vec::from_iter(members);
        members.sort();
        let [size, alignment] =
            ["[sizeof=", " align="].map(|key| record.split_once(key).unwrap().1.split(',').next().unwrap());
        Some(format!("{name} {size} {alignment} {}", members.join(" ")))
    };
    dump.split("*** Dumping AST Record Layout").filter_map(line).collect()
}

fn of_rustc(text: &str) -> Vec<String> {
    let mut main = String::new();
    for (name, line) in declared(text) {
        let members = Vec::from_iter(line.split(' ').filter_map(|word| word.strip_suffix(':')));
        let offsets =
            String::from_iter(members.iter().map(|own| format!("(\"{own}\", std::mem::offset_of!({name}, {own})), ")));
        writeln!(main, "say(\"{name}\", size_of::<{name}>(), align_of::<{name}>(), &[{offsets}]);").unwrap();
    }
    let say = r#"fn say(name: &str, size: usize, alignment: usize, members: &[(&str, usize)]) {
        let mut all = Vec::from_iter(members.iter().map(|(name, offset)| format!("{name}@{offset}")));
        all.sort();
        println!("{name} {size} {alignment} {}", all.join(" "));
    }"#;
    let folder = support::folder_with("random-rust", &[("all.rs", format!("{text}{say}\nfn main() {{\n{main}}}"))]);
    output(Command::new("rustc").current_dir(&folder).args(["--edition=2024", "-Awarnings", "all.rs"]));
    output(&mut Command::new(folder.join("all"))).lines().map(String::from).collect()
}

fn compare(name: &str, text: &str, mut theirs: Vec<String>, at_least: usize) {
    let (mut ours, mut compare) = (ours(name, text), Comparison::default());
    ours.sort();
    theirs.sort();
    assert_eq!(ours.len(), theirs.len());
    println!("{} structs", ours.len());
    ours.iter().zip(&theirs).for_each(|(ours, theirs)| compare.equal(name, ours.trim(), theirs.trim()));
    compare.finish(at_least);
}

fn ask(name: &str, case: fn(Generator, u64) -> String, compiler: fn(&str) -> Vec<String>) {
    let cases = |count| String::from_iter((0..count).map(|seed| case(Generator::new(seed), seed)));
    if std::env::var_os("DXLENS_BLESS").is_some() {
        let answers = String::from_iter(compiler(&cases(40)).iter().map(|line| format!("//= {}\n", line.trim())));
        fs::write(support::path(&format!("host/{name}.txt")), cases(40) + &answers).unwrap();
    }
    compare(name, &cases(1000), compiler(&cases(1000)), 2000);
}

#[test]
#[ignore = "needs clang"]
fn clang_agrees() {
    ask("random.h", Generator::cpp, of_clang);
}

#[test]
#[ignore = "takes a minute"]
fn rustc_agrees() {
    ask("random.rs", Generator::rust, of_rustc);
}

#[test]
fn the_sample_has_the_compilers_offsets() {
    for name in ["random.h", "random.rs"] {
        let text = String::from_utf8(support::bytes(&format!("host/{name}.txt"))).unwrap();
        compare(name, &text, text.lines().filter_map(|line| line.strip_prefix("//= ")).map(String::from).collect(), 80);
    }
}
