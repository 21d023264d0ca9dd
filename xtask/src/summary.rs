//! What `cargo xtask test` says at its end.

use std::time::Duration;

use anyhow::{Result, ensure};

/// What ran, and what did not.
#[derive(Default)]
pub struct Summary {
    ran: Vec<(String, Duration, Result<()>)>,
    not_run: Vec<String>,
}

impl Summary {
    /// Notes how a step ended.
    pub fn ran(&mut self, step: String, time: Duration, result: Result<()>) {
        self.ran.push((step, time, result));
    }

    /// Notes something that did not run.
    pub fn not_run(&mut self, what: &str, why: &str) {
        self.not_run.push(format!("{what}: {why}"));
    }

    /// Notes each test that a report in the Test Anything Protocol calls skipped.
    pub fn note_skips(&mut self, tap: &str) {
        let results = tap.lines().filter_map(|line| line.trim_start().strip_prefix("ok ")?.split_once(" - "));
        for (test, why) in results.filter_map(|(_, rest)| rest.split_once(" # SKIP")) {
            self.not_run(&format!("the tests \"{test}\""), why.trim());
        }
    }

    /// Prints the summary, and fails if a step did.
    pub fn finish(self) -> Result<()> {
        println!("\nRan:");
        for (step, time, result) in &self.ran {
            let outcome = result.as_ref().map_or_else(|error| format!("FAILED: {error:#}"), |()| "passed".into());
            println!("  {step:<8} {:>5} s  {outcome}", time.as_secs());
        }
        println!("Did not run:{}", if self.not_run.is_empty() { " nothing" } else { "" });
        self.not_run.iter().for_each(|line| println!("  {line}"));
        let failed = self.ran.iter().filter(|(_, _, result)| result.is_err()).count();
        ensure!(failed == 0, "{failed} of {} steps failed", self.ran.len());
        println!("Passed.");
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skipped_tests_are_listed_with_their_reasons() {
        let mut summary = Summary::default();
        summary.note_skips("ok 1 - draws\n    ok 2 - in Firefox # SKIP not installed\nnot ok 3 - links\n# skipped 1\n");
        assert_eq!(summary.not_run, ["the tests \"in Firefox\": not installed"]);
    }

    #[test]
    fn one_failed_step_fails_the_run() {
        let mut summary = Summary::default();
        summary.ran("lint".into(), Duration::ZERO, Err(anyhow::anyhow!("a warning")));
        summary.ran("js".into(), Duration::ZERO, Ok(()));
        assert!(summary.finish().is_err());
    }
}
