//! Function names as their authors wrote them. DXC mangles in Microsoft's C++ scheme.

/// The plain name of a mangled function, with its namespaces. `None` if the name is not mangled.
///
/// Parameters are dropped. A template is named without its arguments and the namespaces that follow them.
///
/// ```
/// use dxlens::dxil::demangle;
///
/// assert_eq!(demangle("\u{1}?Miss@sky@rt@@YAXUPayload@@@Z").as_deref(), Some("rt::sky::Miss"));
/// assert_eq!(demangle("\u{1}?Miss@rt@0@YAXXZ").as_deref(), Some("Miss::rt::Miss"));
/// assert_eq!(demangle("main"), None);
/// ```
pub fn demangle(symbol: &str) -> Option<String> {
    let mut rest = symbol.trim_start_matches('\u{1}').strip_prefix('?')?;
    // Innermost first. A digit repeats one of the names that were spelled out.
    let (mut scopes, mut spelled) = (Vec::new(), Vec::new());
    while !rest.starts_with('@') {
        crate::base::limits::deeper(scopes.len() as u32).ok()?;
        if let Some(digit) = rest.chars().next()?.to_digit(10) {
            scopes.push(*spelled.get(digit as usize)?);
            rest = rest.get(1..)?;
            continue;
        }
        let name;
        (name, rest) = rest.split_once('@')?;
        if let Some(template) = name.strip_prefix("?$") {
            scopes.push(template);
            break;
        }
        if name.starts_with('?') {
            // An anonymous namespace has no name to show, and an operator has no plain one.
            if name.starts_with("?A") && !scopes.is_empty() {
                continue;
            }
            return None;
        }
        scopes.push(name);
        spelled.push(name);
    }
    scopes.reverse();
    (!scopes.is_empty()).then(|| scopes.join("::"))
}
