//! A definition in the source's own words, with its members in another order.

use std::ops::Range;

use crate::{base::Span, model::Shader};

fn ends(span: Span) -> [(usize, u32, u32); 2] {
    [(span.file, span.line, span.column), (span.file, span.end_line, span.end_column)]
}

/// The innermost struct or cbuffer around a member.
pub fn holder(shader: &Shader, member: Span) -> Option<Span> {
    let around = |own: &Span| ends(*own)[0] < ends(member)[0] && ends(member)[1] <= ends(*own)[1];
    shader.definitions.iter().copied().filter(around).max_by_key(|own| ends(*own)[0])
}

/// Whether members lie in the order in which they are given.
pub fn are_in_order(members: &[Span]) -> bool {
    members.is_sorted_by_key(|own| ends(*own)[0])
}

/// A member's bytes: its own declaration, and its whole lines with their comments, if it shares them with no other.
struct Slot {
    own: Range<usize>,
    lines: Option<Range<usize>>,
}

fn line_start(text: &str, at: usize) -> Option<usize> {
    Some(text.get(..at)?.rfind('\n').map_or(0, |end| end + 1))
}

fn slot(text: &str, span: Range<usize>) -> Option<Slot> {
    let rest = text.get(span.end..)?;
    let (tail, after) = rest.split_once(';')?;
    // A list of names cannot be taken apart, and a comment may hide the true `;`.
    let is_alone = tail.trim().is_empty() || tail.trim_start().starts_with('=') && !tail.contains(['/', '\n']);
    let first = line_start(text, span.start)?;
    let mut before = text.get(..span.start)?.lines().rev().map(|line| line.split("//").next().unwrap_or(line).trim());
    let follows_whole = before.find(|line| !line.is_empty())?.ends_with(['{', '}', ';', '/']);
    let own = span.start..span.end + tail.len() + 1;
    let remark = after.split('\n').next()?;
    let is_remark = |line: &str| line.trim_start().starts_with("//") && !line.trim_end().ends_with('\\');
    let has_lines = text.get(first..span.start)?.trim().is_empty() && (remark.trim().is_empty() || is_remark(remark));
    let above = text.get(..first)?.split_inclusive('\n').rev().take_while(|line| is_remark(line)).map(str::len);
    let lines = has_lines.then(|| first - above.sum::<usize>()..own.end + remark.len());
    (is_alone && follows_whole).then_some(Slot { own, lines })
}

/// The definition around `members`, with them in this order in the places that they had. `None` where the text does
/// not allow that, as with macros, directives, or several names in one declaration.
pub fn definition(shader: &Shader, members: &[Span]) -> Option<String> {
    let whole = holder(shader, *members.first()?)?;
    let file = &shader.source.as_ref()?.files.get(whole.file)?.text;
    let lines = Vec::from_iter(
        file.split('\n')
            .skip(whole.line.checked_sub(1)? as usize)
            .take(whole.end_line.checked_sub(whole.line)? as usize + 1),
    );
    let lines = Vec::from_iter(lines.into_iter().map(|line| line.trim_end_matches('\r')));
    let text = lines.join("\n");
    let starts =
        Vec::from_iter(lines.iter().scan(0, |next, line| Some(std::mem::replace(next, *next + line.len() + 1))));
    let byte = |line: u32, column: u32| {
        let at = line.checked_sub(whole.line)? as usize;
        let within = lines.get(at)?.chars().take(column.checked_sub(1)? as usize).map(char::len_utf8).sum::<usize>();
        Some(starts.get(at)? + within)
    };
    let bytes = |span: Span| Some(byte(span.line, span.column)?..byte(span.end_line, span.end_column)?);
    let slots: Vec<Slot> = members.iter().map(|&own| slot(&text, bytes(own)?)).collect::<Option<_>>()?;
    let by_lines: Option<Vec<_>> = slots.iter().map(|own| own.lines.clone()).collect();
    let pieces = by_lines.unwrap_or_else(|| slots.iter().map(|own| own.own.clone()).collect());
    let mut places = pieces.clone();
    places.sort_by_cached_key(|own| own.start);

    let Range { start, end } = bytes(whole)?;
    let (head, body) = (text.get(..start)?.trim_end(), text.get(start..end)?);
    let is_plain = ["struct", "class", "cbuffer", "tbuffer"].iter().any(|word| body.starts_with(word))
        && body.ends_with('}')
        && !body.contains('#')
        && members.iter().all(|&own| holder(shader, own) == Some(whole));
    let (mut code, mut next) = (String::from(if head.ends_with("typedef") { "typedef " } else { "" }), start);
    for (place, piece) in places.into_iter().zip(pieces).filter(|_| is_plain) {
        code.extend([text.get(next..place.start)?, text.get(piece)?]);
        next = place.end;
    }
    // A struct may end in the names of variables or types.
    let names = text.get(end..)?.split_once(';').map(|own| own.0).filter(|own| !own.contains(['/', '{']));
    let names = if body.starts_with("struct") || body.starts_with("class") { names? } else { "" };
    code.extend([text.get(next..end)?, names, ";\n"]);
    is_plain.then_some(code)
}
