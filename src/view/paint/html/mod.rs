//! A diagram view as HTML that needs no script, laid out as `<dx-lens>` draws it before anything is selected.
//!
//! The page paints the same elements, and a browser test holds the two together.

pub mod markup;

use self::markup::{ELEMENT_STYLESHEET, Item, LONGEST_WORD, MOST_STRIP_CELLS, PAGE, STYLESHEET};
use super::svg::escaped;
use crate::{
    base::{Severity, listing::printable, words::capitalized},
    view::shape::{Cell, Fact, Figure, Graph, Grid, Message, Pane, Role, Style, Table, TableRow},
};

/// One `div` with a shadow root and its styles, on one line, so that Markdown leaves it as it is.
pub fn document(figure: &Figure<'_>) -> String {
    let sheets = [STYLESHEET, ELEMENT_STYLESHEET].concat();
    let rules = String::from_iter(sheets.lines().map(str::trim).filter(|line| !line.starts_with("/*")));
    let rules = ascii(&rules, |code| format!("\\{code:x} "));
    let view = ascii(&tag("div", "dxlens", &tag("div", "", &paint(figure))), |code| format!("&#{code};"));
    format!("<div><template shadowrootmode=\"open\"><style>{rules}</style>{view}</template></div>")
}

/// The same in a page of any encoding.
fn ascii(text: &str, escape: fn(u32) -> String) -> String {
    let mut all = String::new();
    text.chars().for_each(|own| if own.is_ascii() { all.push(own) } else { all += &escape(own.into()) });
    all
}

fn with(name: &str, class: &str, attributes: &[(&str, &str)], body: &str) -> String {
    let all = [("class", class)].into_iter().filter(|own| !own.1.is_empty()).chain(attributes.iter().copied());
    let all = String::from_iter(all.map(|(key, value)| format!(" {key}=\"{}\"", escaped(value))));
    format!("<{name}{all}>{body}</{name}>")
}

fn tag(name: &str, class: &str, body: &str) -> String {
    with(name, class, &[], body)
}

fn text(name: &str, class: &str, text: &str) -> String {
    tag(name, class, &escaped(text))
}

fn group(name: &str, class: &str, label: &str, body: &str) -> String {
    with(name, class, &[("role", "group"), ("aria-label", label)], body)
}

fn copy(what: &str) -> String {
    with("button", "link copy", &[("type", "button"), ("aria-label", &format!("Copy {what}"))], "Copy")
}

fn button(class: &str, label: &str) -> String {
    with("button", class, &[("type", "button")], label)
}

fn mark(severity: Option<Severity>) -> String {
    with("span", "mark", &[("aria-hidden", "true")], markup::sign(severity))
}

fn breakable(name: &str) -> (String, usize) {
    let name = printable(name);
    let (pieces, longest) = markup::words(&name);
    (Vec::from_iter(pieces.into_iter().map(escaped)).join("<wbr>"), longest)
}

fn paint(figure: &Figure<'_>) -> String {
    let body = String::from_iter(figure.body().iter().map(paint));
    let snippet = |caption: &str, code: &str, what: &str| {
        let lines = Vec::from_iter(code.lines().map(escaped)).join("&#10;");
        let block = with("pre", "block", &[("tabindex", "0"), ("role", "group"), ("aria-label", what)], &lines);
        tag("div", "snippet", &(tag("p", "", &format!("{} {}", escaped(caption), copy(what))) + &block))
    };
    match figure {
        Figure::Grid(own) if own.is_wide => tag("div", "budget scroll", &grid(own)),
        Figure::Grid(own) => grid(own),
        Figure::Graph(own) => with("div", "scroll", &[("tabindex", "0")], &graph(own)),
        Figure::Strips(all) => tag(
            "div",
            "strips",
            &String::from_iter(all.iter().take(MOST_STRIP_CELLS).map(|own| strip(&own.label, &own.cells))),
        ),
        Figure::Table { table: own, has_filter, .. } => table(own, *has_filter),
        Figure::Facts(facts) if !facts.0.is_empty() => tag("dl", "facts", &String::from_iter(facts.0.iter().map(fact))),
        Figure::Verdict { severity, headline, reason } => {
            let line = format!("<strong>{}{}</strong> {}", mark(*severity), escaped(headline), escaped(reason));
            tag("p", &format!("verdict {}", severity.map_or("ok", Severity::name)), &line)
        }
        Figure::Messages(all) if !all.is_empty() => tag("ul", "messages", &String::from_iter(all.iter().map(message))),
        Figure::Snippet { caption, code } => snippet(caption, code, "the struct"),
        Figure::Program { what, caption, code, .. } => snippet(caption, code, what),
        Figure::Note(note) => text("p", "quiet", note),
        Figure::Empty(reason) => text("p", "card empty", reason),
        Figure::Choices { label, choices } => {
            let chips = choices.iter().map(|own| {
                with(
                    "button",
                    "chip",
                    &[("type", "button"), ("aria-pressed", &own.is_chosen.to_string())],
                    &escaped(&own.label),
                )
            });
            group("p", "toolbar", label, &String::from_iter(chips))
        }
        Figure::Pane(Pane::Structs(_)) => tag("p", "", &button("link", "C++ and Rust structs…")),
        Figure::Card { title, note, .. } => {
            let head = tag("div", "card-head", &(text("h3", "", title) + &text("span", "quiet", note)));
            with("section", "card", &[("data-title", title)], &(head + &body))
        }
        Figure::Status { label, .. } => group("section", "card status", label, &body),
        Figure::Stack(_) => tag("div", "stack", &body),
        Figure::Columns(split, _) => tag("div", markup::columns_class(*split), &body),
        Figure::Fold { summary, is_open, .. } => {
            with("details", "", is_open.then_some(("open", "")).as_slice(), &(text("summary", "", summary) + &body))
        }
        _ => body,
    }
}

fn fact(Fact { label, value, exact }: &Fact) -> String {
    let shown = if *exact { text("code", "", value) + &copy(label) } else { escaped(value) };
    tag("div", if value.len() > 90 { "long" } else { "" }, &(text("dt", "", label) + &tag("dd", "", &shown)))
}

fn message(own: &Message) -> String {
    let Some(severity) = own.severity else { return text("li", "quiet", &own.text) };
    let mut body = text("p", if own.role == Role::Cause { "cause" } else { "" }, &markup::sentence(own));
    if !own.advice.is_empty() {
        body += &tag("p", "quiet", &format!("{} {}", escaped(&own.advice), text("code", "", &own.reference)));
    }
    let label = tag("strong", "", &(mark(Some(severity)) + &capitalized(severity.name())));
    tag("li", severity.name(), &(label + &tag("div", "", &body)))
}

fn grid(grid: &Grid) -> String {
    let (mut items, mut all) = (String::new(), String::new());
    let css = markup::lay_out(grid, &mut |item, place| {
        items += &match item {
            Item::Label(class, label) => with("span", class, &[("style", &place)], &escaped(label)),
            Item::Cell(own) => cell(own, &place),
        }
    });
    if !grid.rows.is_empty() {
        all += &with("div", "grid", &[("role", "group"), ("aria-label", &grid.title), ("style", &css)], &items);
    }
    if !grid.beside.is_empty() {
        all += &strip(grid.beside_label(), &grid.beside);
    }
    let legend = grid.legend();
    let (hatched, rest) = markup::split_legend(&legend);
    all.extend((!legend.is_empty()).then(|| tag("p", "legend", &(text("span", "hatched", hatched) + &escaped(rest)))));
    all
}

fn graph(graph: &Graph) -> String {
    let label = |(x, y): (i32, i32), own: &str| format!("<text x=\"{x}\" y=\"{y}\">{}</text>", escaped(own));
    let mut lines = String::new();
    for edge in &graph.edges {
        let color = edge.hue.map_or("inherit".into(), |hue| format!("oklch(62% 0.12 {hue})"));
        let paths = with("path", if edge.dashed { "dashed" } else { "" }, &[("d", &edge.path())], "")
            + &with("path", "head", &[("d", &edge.arrowhead())], "");
        let class = if edge.faulty { "faulty" } else { "" };
        lines += &with("g", class, &[("color", &color)], &(paths + &label(edge.label_at, &edge.label)));
    }
    lines.extend(graph.texts.iter().map(|(at, own)| label(*at, own)));
    let mut body = with("svg", "", &[("aria-hidden", "true")], &lines);
    for node in &graph.nodes {
        let ((x, y), (width, height)) = (node.corner, node.size);
        body += &cell(&node.cell, &format!("left:{x}px;top:{y}px;width:{width}px;height:{height}px"));
    }
    let css = format!("width:{}px;height:{}px", graph.size.0, graph.size.1);
    with("div", "graph", &[("role", "group"), ("aria-label", &graph.title), ("style", &css)], &body)
}

fn strip(label: &str, cells: &[Cell]) -> String {
    let each = cells.iter().take(MOST_STRIP_CELLS).map(|own| cell(own, &format!("--width:{}", own.columns)));
    let rest = cells.len().saturating_sub(MOST_STRIP_CELLS);
    let body = String::from_iter(each.chain((rest > 0).then(|| text("span", "quiet", &format!("and {rest} more")))));
    let heading = if label.is_empty() { String::new() } else { text("span", "row-label", label) };
    group("div", "strip", label, &(heading + &tag("div", "", &body)))
}

fn cell(cell: &Cell, place: &str) -> String {
    let mut body = String::new();
    markup::lanes(cell, &mut |css, lanes| {
        body +=
            &with("span", "lanes", &[("style", &css)], &String::from_iter(lanes.iter().map(|lane| tag("i", lane, ""))));
    });
    let (label, detail) = (breakable(&cell.label), breakable(&cell.detail));
    body.extend([tag("b", "", &label.0), tag("small", "", &detail.0)]);
    body.extend(cell.fault.iter().map(|fault| text("small", "fault", &format!("✕ {fault}"))));
    let class = [markup::cell_class(cell), if cell.fault.is_some() { " faulty" } else { "" }].concat();
    let css = format!("{place};--hue:{};--word:{}", cell.hue, label.1.max(detail.1));
    match cell.target {
        Some(_) => with("button", &class, &[("type", "button"), ("style", &css)], &body),
        None => with("div", &class, &[("style", &css)], &body),
    }
}

fn table_cell(own: &str, (name, style): (&str, Style), row: &TableRow, hue: u32) -> String {
    let is_long = own.split_ascii_whitespace().any(|word| word.len() > LONGEST_WORD);
    let shown = if is_long { tag("span", "long", &breakable(own).0) } else { escaped(own) };
    let (class, content) = match (style, row.target) {
        (Style::Badge, _) if !own.is_empty() => {
            ("tag", with("span", "badge", &[("style", &format!("--hue:{hue}"))], &shown))
        }
        (Style::Name, Some(_)) => ("name", button("link", &shown)),
        (Style::Code | Style::Space, _) => ("code", shown),
        _ => ("text", shown),
    };
    with("td", class, (!own.is_empty()).then_some(("data-label", name)).as_slice(), &content)
}

fn table(table: &Table, has_filter: bool) -> String {
    let (mut all, count) = (String::new(), table.rows.len());
    if has_filter {
        let label = escaped(&format!("Filter {}", table.title));
        let field = format!("<input type=\"search\" placeholder=\"Filter\" aria-label=\"{label}\">");
        all +=
            &tag("p", "toolbar", &(field + &text("span", "quiet", &format!("{} of {count} shown", count.min(PAGE)))));
    }
    let heading = |own: &(&str, Style)| with("th", "", &[("scope", "col")], &button("", &escaped(own.0)));
    let row = |(at, row): (usize, &TableRow)| {
        let hue = table.hues.get(at).copied().unwrap_or(0);
        let cells = row.cells.iter().zip(&table.columns).map(|(own, &column)| table_cell(own, column, row, hue));
        tag("tr", "", &String::from_iter(cells))
    };
    let head = tag("thead", "", &tag("tr", "", &String::from_iter(table.columns.iter().map(heading))));
    let body = tag("tbody", "", &String::from_iter(table.rows.iter().take(PAGE).enumerate().map(row)));
    all += &with("table", "", &[("aria-label", &table.title)], &(head + &body));
    all.extend((count > PAGE).then(|| button("link", &format!("Show more ({} left)", count - PAGE))));
    all
}
