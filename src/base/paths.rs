//! Paths as texts, where there is no file system to ask.

/// The names in a path, with `.` and `..` followed. A `..` that leads out of it stays.
pub fn steps(path: &str) -> Vec<&str> {
    let mut steps = Vec::new();
    for step in path.split(['/', '\\']).filter(|step| !matches!(*step, "" | ".")) {
        if step != ".." || steps.pop_if(|last| *last != "..").is_none() {
            steps.push(step);
        }
    }
    steps
}
