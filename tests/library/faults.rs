//! Verdicts that were once wrong: each row of `faults/cases.tsv` is a command with its right answer.

use std::process::Command;

use fancy_regex::Regex;

use crate::support::{bytes, path};

#[test]
fn each_case_has_its_status_and_output() {
    let table = String::from_utf8(bytes("faults/cases.tsv")).unwrap();
    let rows: Vec<Vec<_>> = table.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert!(rows.len() > 30);
    let mut wrong = Vec::new();
    for row in rows {
        let [arguments, status, has, lacks, why] = row[..] else { panic!("{row:?}") };
        let mut command = Command::new(env!("CARGO_BIN_EXE_dxlens"));
        let output = command.args(arguments.split(' ')).current_dir(path("faults")).output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        let finds = |pattern| Regex::new(pattern).unwrap().is_match(&text).unwrap();
        let is_right = (status.is_empty() || output.status.code() == status.parse().ok())
            && finds(has)
            && (lacks.is_empty() || !finds(lacks));
        if !is_right {
            wrong.push(format!("{arguments} ({why}): {}\n{text}", output.status));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
