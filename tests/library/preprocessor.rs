//! The preprocessor, against the C++ compiler's on random programs.

use std::{fs, path::Path, process::Command};

use dxlens::{
    ErrorKind,
    limits::ROOT_TEXT_BYTES,
    preprocessor::{Include, Included, Options, Preprocessed, preprocess},
};
use fastrand::Rng;

use crate::support::Comparison;

fn with_files(text: &str, files: &[(&str, &str)]) -> dxlens::Result<Preprocessed> {
    let resolver = |include: Include<'_>| {
        let file = files.iter().find(|file| file.0 == include.name);
        Ok(file.map(|file| Included { path: file.0.into(), text: file.1.into() }))
    };
    let mut options = Options::new(ROOT_TEXT_BYTES);
    options.resolver = &resolver;
    preprocess(text, options)
}

fn spelled(text: &Preprocessed) -> String {
    text.tokens.iter().map(|token| &*token.text).collect::<Vec<_>>().join(" ")
}

fn output(text: &str) -> String {
    spelled(&with_files(text, &[]).unwrap())
}

struct Generator {
    rng: Rng,
    /// Each macro's name, and how many arguments it takes. The last two are variadic.
    macros: Vec<(String, Option<usize>)>,
}

impl Generator {
    fn pick<'a>(&mut self, words: &[&'a str]) -> &'a str {
        words[self.rng.usize(..words.len())]
    }

    fn name(&mut self) -> (String, Option<usize>) {
        self.macros[self.rng.usize(..self.macros.len())].clone()
    }

    fn tokens(&mut self, parameters: &[&str], depth: u32) -> String {
        let parts: Vec<String> = (0..self.rng.usize(..5)).map(|_| self.part(parameters, depth)).collect();
        parts.join(self.pick(&[" ", " ", "  ", " /* , */ ", " \\\n "]))
    }

    fn part(&mut self, parameters: &[&str], depth: u32) -> String {
        match self.rng.u32(..12) {
            0..=2 if !parameters.is_empty() => self.pick(parameters).into(),
            3 if !parameters.is_empty() => format!("#{}", self.pick(parameters)),
            4 if !parameters.is_empty() => {
                let prefix = self.macros[0].0.trim_end_matches('0').to_owned();
                let sides = [parameters, &[&prefix, "1", "q"]].concat();
                Vec::from_iter((0..self.rng.u32(2..4)).map(|_| self.pick(&sides))).join(" ## ")
            }
            5 if parameters.contains(&"__VA_ARGS__") => "(q , ## __VA_ARGS__)".into(),
            0..=7 if depth < 3 => match self.name() {
                (name, Some(count)) if self.rng.u32(..8) > 0 => {
                    let extra = if name.ends_with(['6', '7']) { self.rng.usize(..3) } else { 0 };
                    let arguments = Vec::from_iter((0..count + extra).map(|_| self.tokens(parameters, depth + 1)));
                    format!("{name}{}({})", self.pick(&["", " "]), arguments.join(self.pick(&[",", ", "])))
                }
                (name, _) => name,
            },
            8 if depth < 3 => format!("({})", self.tokens(parameters, depth + 1)),
            _ => self
                .pick(&["p", "q", "0", "1", "2", "1.5e+3", "+", "<<", ";", "\"s\"", r#""a\"\\ // b""#, "'\"'"])
                .into(),
        }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.rng.u32(..if depth < 4 { 10 } else { 3 }) {
            0 | 1 => self
                .pick(&[
                    "0",
                    "1",
                    "2",
                    "7",
                    "010",
                    "0x1F",
                    "3u",
                    "40L",
                    "'a'",
                    "true",
                    "p",
                    "N",
                    "TWICE(3)",
                    "0xFFFFFFFFFFFFFFFF",
                ])
                .into(),
            2 if self.rng.bool() => format!("defined {}", self.name().0),
            2 => format!("defined({})", self.name().0),
            3 => format!("{} {}", self.pick(&["!", "-", "~", "+"]), self.condition(depth + 1)),
            4 => format!("({})", self.condition(depth + 1)),
            5 => format!(
                "({} ? {} : {})",
                self.condition(depth + 1),
                self.condition(depth + 1),
                self.condition(depth + 1)
            ),
            6 => format!("({} {} {})", self.condition(depth + 1), self.pick(&["<<", ">>"]), self.rng.u32(..9)),
            _ => {
                let operator =
                    self.pick(&["||", "&&", "|", "^", "&", "==", "!=", "<", ">", "<=", ">=", "+", "-", "*", "/", "%"]);
                format!("{} {operator} {}", self.condition(depth + 1), self.condition(depth + 1))
            }
        }
    }

    fn define(&mut self, (name, count): (String, Option<usize>)) -> String {
        let mut parameters = ["x", "y", "z"][..count.unwrap_or(0)].to_vec();
        let mut list = parameters.join(", ");
        if name.ends_with(['6', '7']) {
            list += ", ...";
            parameters.push("__VA_ARGS__");
        }
        let list = count.map(|_| format!("({list})")).unwrap_or_default();
        format!("#undef {name}\n#define {name}{list} {}\n", self.tokens(&parameters, 1))
    }

    fn lines(&mut self, depth: u32) -> String {
        let line = |_| match self.rng.u32(..10) {
            0 => format!("#undef {}\n", self.name().0),
            1 => {
                let name = self.name();
                self.define(name)
            }
            2..=4 if depth < 2 => {
                let mut group = match self.rng.u32(..5) {
                    0 => format!("#{} {}", self.pick(&["ifdef", "ifndef"]), self.name().0),
                    _ => format!("#if {}", self.condition(0)),
                } + "\nthen;\n"
                    + &self.lines(depth + 1);
                if self.rng.bool() {
                    group += &format!("  #  elif {}\nother;\n{}", self.condition(0), self.lines(depth + 1));
                }
                group + self.pick(&["", "#else // else\nlast;\n"]) + "#endif\n"
            }
            _ => self.tokens(&[], 0) + " ;\n",
        };
        (0..4).map(line).collect()
    }
}

const SHARED: &str = "#define N (-5)\n#define TWICE(x) ((x) * 2)\n";

/// Its macros have names of their own, so that many programs can be in one file.
fn program(seed: u64) -> String {
    let counts = [None, None, None, Some(0), Some(1), Some(2), Some(1), Some(2)];
    let macros: Vec<_> = (0..).zip(counts).map(|(number, count)| (format!("M{seed}_{number}"), count)).collect();
    let mut generator = Generator { rng: Rng::with_seed(seed), macros: macros.clone() };
    String::from_iter(macros.into_iter().map(|name| generator.define(name))) + &generator.lines(0)
}

/// What the C++ compiler makes of each program, or None where it refuses one.
fn from_the_compiler(programs: &[String]) -> Vec<Option<String>> {
    let (mut all, mut starts, mut lines) = (String::new(), Vec::new(), 0);
    for program in programs {
        // GCC may place an error in a macro's definition, so each program has its own.
        let program = format!("#undef N\n#undef TWICE\n{SHARED}{program}");
        starts.push(lines + 1);
        lines += program.lines().count() + 1;
        all += &format!("PROGRAM\n{program}");
    }
    let file = Path::new(env!("CARGO_TARGET_TMPDIR")).join("macros.cpp");
    fs::write(&file, all).unwrap();
    // As in HLSL, a string and a name pasted together are no token in C++98.
    let run =
        |compiler: &&str| Command::new(compiler).args(["-std=gnu++98", "-E", "-P", "-w"]).arg(&file).output().ok();
    let theirs = ["g++", "c++", "clang++"].iter().find_map(run).expect("this test needs a C++ compiler");
    let errors = String::from_utf8_lossy(&theirs.stderr);
    let line = |error: &str| error.split_once("macros.cpp:")?.1.split(':').next()?.parse::<usize>().ok();
    let refused = errors.lines().filter(|text| text.contains("error: ")).filter_map(line);
    let refused: Vec<usize> = refused.map(|line| starts.partition_point(|&start| start <= line) - 1).collect();
    let theirs = String::from_utf8(theirs.stdout).unwrap();
    let outputs = theirs.split("PROGRAM").skip(1).enumerate();
    outputs.map(|(at, output)| (!refused.contains(&at)).then(|| output.into())).collect()
}

#[test]
fn random_programs_come_out_as_from_the_cpp_compiler() {
    let programs: Vec<String> = (0..1500).map(program).collect();
    // GCC's time for a diagnostic grows with its file.
    let outputs: Vec<_> = programs.chunks(20).flat_map(from_the_compiler).collect();
    let mut compare = Comparison::default();
    for (seed, (program, theirs)) in programs.iter().zip(&outputs).enumerate() {
        let ours = with_files(&format!("{SHARED}{program}"), &[]).ok().filter(|ours| ours.bad_paste().is_none());
        // Compilers differ among themselves in the spaces that # leaves around an expansion.
        let tokens =
            |text: &Preprocessed| Vec::from_iter(text.tokens.iter().map(|it| it.text.replace(' ', ""))).join(" ");
        let theirs = theirs.as_ref().map(|theirs| tokens(&with_files(theirs, &[]).unwrap()));
        compare.equal(format!("seed {seed}\n{program}"), ours.as_ref().map(tokens), theirs);
    }
    compare.finish(programs.len());
    let count = outputs.iter().filter(|output| output.is_none()).count();
    assert!((15..750).contains(&count), "{count} programs were refused");
}

#[test]
fn corners_of_the_language_come_out_as_in_c() {
    for (text, expected) in [
        ("#define S(x) #x\nS(  a  +\n b/**/c  \"d\\n\" )", r#""a + b c \"d\\n\"""#),
        (
            "#define S(...) #__VA_ARGS__\n#define T(x) S(x)\n#define N 12\nT(N) S(N) T(t N) S(a,b, c)",
            r#""12" "N" "t 12" "a,b, c""#,
        ),
        ("#define f(a) a*g\n#define g(a) f(a)\nf(2)(9)", "2 * 9 * g"),
        ("#define L(first, rest...) first: rest\nL(1, 2, 3)", "1 : 2 , 3"),
        ("#define F(x) [x]\nF(1\n#if 0\n2\n#endif\n3)", "[ 1 3 ]"),
        ("#define NA\\\r\nME 1\rNAME // c\r__LINE__ __COUNTER__ __COUNTER__", "1 4 0 1"),
        ("#if 0\n#nonsense it's\n#if 1 / 0\n#endif\n#elif 0 && 1 / 0\n#else\nx\n#endif", "x"),
        ("#define A 1\n#pragma push_macro(\"A\")\n#undef A\nA\n#pragma pop_macro(\"A\")\nA", "A 1"),
        ("R\"x(a\n#error )\" )x\" b", "R\"x(a\n#error )\" )x\" b"),
    ] {
        assert_eq!(output(text), expected, "{text}");
    }
    assert_eq!(output("#if __has_include(<none>) || __has_feature(x)\na\n#endif\nb"), "b");
}

#[test]
fn a_token_knows_its_file_and_line() {
    let files =
        [("a.h", "#pragma once\n\n#define A \\\n  a\nonce"), ("b.h", "#ifndef B\n#define B\nb\n#endif"), ("c.h", "c")];
    let text = "#include \"a.h\"\n#include <a.h>\n#define C \"c.h\"\n#include C\n#include C\n#include \"b.h\"\n#include \"b.h\"\n é A";
    let out = with_files(text, &files).unwrap();
    assert_eq!(spelled(&out), "once c c b é a");
    let last = out.tokens.last().unwrap();
    assert_eq!(
        [last.at, last.site].map(|at| out.locate(at).to_string()),
        ["a.h, line 4, column 3", "line 8, column 4"]
    );
    assert_eq!(spelled(&with_files("#include \"b.h\"\n#undef B\n#include \"b.h\"", &files).unwrap()), "b b");
}

#[test]
fn a_mistake_has_its_place_and_its_cause() {
    let files = [("self.h", "#include \"self.h\""), ("bad.h", "\n#if 1"), ("stop.h", "#error no  lights")];
    for (text, expected) in [
        ("\n#else", "line 2, column 1: #else has no #if"),
        ("#if 1\n#else\n#elif 1\n#endif", "line 3, column 1: #elif comes after #else"),
        ("#include \"bad.h\"\n#endif", "bad.h, line 2, column 1: this #if has no #endif"),
        (
            "#include <gone.h>\n#include \"stop.h\"",
            "stop.h, line 1, column 1: #error no lights. Before it, <gone.h> was",
        ),
        ("#if 1 +\n#endif", "line 1, column 1: #if needs a whole number"),
        ("#if F(1)\n#endif", "line 1, column 5: F is not defined"),
        ("#elseif A", "line 1, column 1: #elseif is no directive"),
        ("#define F(a, a)", "line 1, column 9: the parameters of F"),
        ("#define F(a) a\nF(1", "line 2, column 1: the arguments of F lack"),
        ("a /* b", "line 1, column 3: this comment does not end"),
        ("#include \"self.h\"", "self.h, line 1, column 1: files include each other"),
    ] {
        let error = with_files(text, &files).err().expect(text);
        assert!(error.message().starts_with(expected), "{text}: {error}");
    }
}

#[test]
fn files_that_each_include_the_next_twice_pass_the_limit() {
    let files = Vec::from_iter((0..40).map(|at| (at.to_string(), format!("#include <{}>\n", at + 1).repeat(2))));
    let files = Vec::from_iter(files.iter().map(|file| (file.0.as_str(), file.1.as_str())));
    assert_eq!(with_files("#include <0>", &files).err().unwrap().kind(), ErrorKind::Limit);
}
