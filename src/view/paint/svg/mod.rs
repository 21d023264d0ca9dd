//! Figures as a standalone SVG.
//!
//! It has its own white card. An image cannot see its page's theme, and the system's may differ from it.

mod canvas;

pub(super) use canvas::escaped;
use canvas::{Area, Canvas, FAULT, LEADING, LINE, PAPER, Pen, QUIET, oklch};

use super::still::{self, Block, Medium};
use crate::view::shape::{Cell, CellKind, Facts, Figure, Graph, Grid, Message, Strip, Style, Table};

const WIDTH: u32 = 760;
const MARGIN: u32 = 18;
const INNER: u32 = WIDTH - 2 * MARGIN;
const GAP: u32 = 4;
const PADDING: u32 = 8;
const LEAST_CELL_HEIGHT: u32 = 2 * LEADING + PADDING;

/// A picture of code ends after this many lines, each cut to this many bytes.
const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 400;

/// The figures, one under another.
pub fn document(figure: &Figure<'_>) -> String {
    let mut canvas = Canvas { y: MARGIN, ..Canvas::default() };
    for block in still::blocks(figure, Medium::Pictures) {
        match block {
            Block::Heading(title, note) => {
                canvas.y += if canvas.y > MARGIN { PADDING } else { 0 };
                canvas.heading(title, note);
                continue;
            }
            Block::Gap => continue,
            Block::Grid(grid) => canvas.grid(grid),
            Block::Graph(graph) => canvas.graph(graph),
            Block::Strips(strips) => {
                let indent = strips.iter().map(|strip| label_width(&strip.label)).max().unwrap_or(0);
                strips.iter().for_each(|strip| canvas.strip(strip, indent));
            }
            Block::Table(table) => canvas.table(table),
            Block::Facts(facts) => canvas.facts(facts),
            Block::Messages(messages) => messages.iter().for_each(|message| canvas.message(message)),
            Block::Paragraph(text) => canvas.paragraph(Pen::TEXT, &text),
            Block::Lines(_, code) => canvas.code(&code),
        }
        canvas.y += MARGIN - PADDING;
    }
    canvas.y += PADDING;
    let titles: Vec<&str> = figure.diagrams().into_iter().map(|diagram| diagram.0).collect();
    let Canvas { body, y: height } = canvas;
    let title = if titles.is_empty() { "Shader".into() } else { escaped(&titles.join("; ")) };
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img" font-family="Consolas, Menlo, 'DejaVu Sans Mono', monospace">
<title>{title}</title>
<pattern id="unused" width="10" height="10" patternUnits="userSpaceOnUse" patternTransform="rotate(45)"><rect width="5" height="10" fill="{PAPER}"/></pattern>
<rect x="0.5" y="0.5" width="{}" height="{}" rx="10" fill="{PAPER}" stroke="{LINE}"/>
{body}</svg>
"#,
        WIDTH - 1,
        height - 1,
    )
}

/// The room for a label beside cells. A longer one wraps.
fn label_width(label: &str) -> u32 {
    if label.is_empty() { 0 } else { Pen::SMALL.width(label).min(INNER / 4) + PADDING }
}

fn cell_text(cell: &Cell, width: u32) -> Vec<(Pen, String)> {
    let width = width.saturating_sub(2 * PADDING);
    let mut lines = (if cell.kind == CellKind::Free { Pen::SMALL } else { Pen::LABEL }).wrap(&cell.label, width);
    lines.extend(Pen::SMALL.wrap(&cell.detail, width));
    lines.extend(cell.fault.iter().flat_map(|fault| Pen::FAULT.wrap(&format!("× {fault}"), width)));
    lines
}

fn cell_height(cell: &Cell, width: u32) -> u32 {
    (cell_text(cell, width).len() as u32 * LEADING + PADDING).max(LEAST_CELL_HEIGHT)
}

impl Canvas {
    fn paragraph(&mut self, pen: Pen, text: &str) {
        self.y += self.lines(MARGIN, self.y, &pen.wrap(text, INNER));
    }

    fn message(&mut self, Message { severity, text, advice, .. }: &Message) {
        match severity {
            Some(severity) => self.paragraph(Pen::TEXT, &format!("{}: {text}", severity.name())),
            None => self.paragraph(Pen::SMALL, text),
        }
        self.paragraph(Pen::SMALL, advice);
        self.y += GAP;
    }

    fn code(&mut self, code: &str) {
        for line in still::lines(code).take(MOST_LINES) {
            // SVG would run plain spaces together.
            let shown = line.get(..line.floor_char_boundary(LONGEST_LINE)).unwrap_or_default().replace(' ', "\u{a0}");
            let shown = shown + if line.len() > LONGEST_LINE { "…" } else { "" };
            self.y += self.lines(MARGIN, self.y, &Pen::TEXT.wrap(&shown, INNER)).max(LEADING);
        }
        let more = code.lines().count().saturating_sub(MOST_LINES);
        if more > 0 {
            self.paragraph(Pen::SMALL, &format!("and {more} more lines, which the Markdown export has"));
        }
    }

    fn heading(&mut self, title: &str, note: &str) {
        let fits = Pen::TITLE.width(title) + Pen::SMALL.width(note) + PADDING <= INNER;
        if fits {
            self.text(WIDTH - MARGIN - Pen::SMALL.width(note), self.y + 3, Pen::SMALL, note);
        }
        self.paragraph(Pen::TITLE, title);
        self.paragraph(Pen::SMALL, if fits { "" } else { note });
        self.y += PADDING;
    }

    fn cell(&mut self, cell: &Cell, area: Area) {
        let edge = if cell.fault.is_some() { FAULT.into() } else { oklch(0.72, 0.1, cell.hue) };
        if cell.kind == CellKind::Free {
            self.rectangle(area, &format!(r#"rx="5" fill="none" stroke="{LINE}" stroke-dasharray="3 3""#));
        } else {
            self.rectangle(area, &format!(r#"rx="5" fill="{}""#, oklch(0.94, 0.04, cell.hue)));
            let lanes = cell.columns.clamp(1, 8);
            for lane in 0..lanes {
                let [x, end] = [lane, lane + 1].map(|edge| area.x + area.width * edge / lanes);
                let count = cell.bands().len() as u32;
                for (_, band) in cell.bands().iter().zip(0..).filter(|band| band.0 >> lane & 1 != 0) {
                    let [y, bottom] = [band, band + 1].map(|edge| area.y + area.height * edge / count);
                    self.rectangle(Area { x, y, width: end - x, height: bottom - y }, r#"fill="url(#unused)""#);
                }
                if cell.dynamic >> lane & 1 != 0 {
                    self.text(end - 12, area.y + area.height - 18, Pen::LABEL, "↕");
                }
            }
            self.rectangle(area, &format!(r#"rx="5" fill="none" stroke="{edge}""#));
        }
        if cell.kind == CellKind::SystemValue {
            self.rectangle(Area { width: 5, ..area }, &format!(r#"rx="2" fill="{edge}""#));
        }
        self.lines(area.x + PADDING, area.y + PADDING / 2, &cell_text(cell, area.width));
    }

    fn grid(&mut self, grid: &Grid) {
        let left = grid.rows.iter().map(|row| label_width(&row.label)).max().unwrap_or(0);
        let right = grid.rows.iter().map(|row| label_width(&row.note)).max().unwrap_or(0);
        let pitch = (INNER + GAP - left - right) / (4 * grid.subdivisions.max(1));
        let width = |cell: &Cell| (cell.columns * pitch).saturating_sub(GAP);
        if !grid.rows.is_empty() {
            for (number, name) in (0..).zip(grid.headings()) {
                let middle = MARGIN + left + (2 * number + 1) * pitch * grid.subdivisions / 2;
                self.text(middle - Pen::SMALL.width(name) / 2, self.y, Pen::SMALL, name);
            }
            self.y += LEADING + GAP;
        }

        let notes: Vec<_> =
            grid.rows.iter().map(|row| Pen::SMALL.wrap(&row.note, right.saturating_sub(PADDING))).collect();
        let mut heights: Vec<u32> =
            notes.iter().map(|note| (note.len() as u32 * LEADING).max(LEAST_CELL_HEIGHT)).collect();
        for cell in &grid.cells {
            let share = cell_height(cell, width(cell)).div_ceil(cell.rows.max(1));
            heights
                .iter_mut()
                .skip(cell.row as usize)
                .take(cell.rows as usize)
                .for_each(|height| *height = share.max(*height));
        }
        let mut tops = vec![self.y];
        for ((row, note), height) in grid.rows.iter().zip(&notes).zip(heights) {
            self.text(MARGIN, self.y + (height - LEADING) / 2, Pen::SMALL, &row.label);
            self.lines(WIDTH - MARGIN - right + PADDING, self.y + (height - note.len() as u32 * LEADING) / 2, note);
            self.y += height + GAP;
            tops.push(self.y);
        }
        for cell in &grid.cells {
            if let (Some(&y), Some(&end)) = (tops.get(cell.row as usize), tops.get((cell.row + cell.rows) as usize)) {
                let height = (end - y).saturating_sub(GAP);
                self.cell(cell, Area { x: MARGIN + left + cell.column * pitch, y, width: width(cell), height });
            }
        }
        if !grid.beside.is_empty() {
            let strip = Strip { label: grid.beside_label().into(), cells: grid.beside.clone() };
            self.strip(&strip, label_width(&strip.label));
        }
        self.y += GAP;
        self.paragraph(Pen::SMALL, &grid.legend());
    }

    /// A graph that is too wide is drawn smaller.
    fn graph(&mut self, graph: &Graph) {
        let pixels = |value: i32| value.max(0) as u32;
        let percent = (100 * INNER / pixels(graph.size.0).max(INNER)).max(1);
        self.body += &format!("<g transform=\"translate({MARGIN} {}) scale({})\">\n", self.y, percent as f32 / 100.0);
        for edge in &graph.edges {
            let dashes = if edge.dashed { r#" stroke-dasharray="4 4""# } else { "" };
            let colour =
                if edge.faulty { FAULT.into() } else { edge.hue.map_or(QUIET.into(), |hue| oklch(0.6, 0.12, hue)) };
            self.body += &format!("<path d=\"{}\" fill=\"none\" stroke=\"{colour}\"{dashes}/>\n", edge.path());
            self.body += &format!("<path d=\"{}\" fill=\"{colour}\"/>\n", edge.arrowhead());
        }
        let labels = graph.edges.iter().map(|edge| (edge.label_at, &edge.label));
        for ((x, y), text) in labels.chain(graph.texts.iter().map(|(at, text)| (*at, text))) {
            self.text(
                pixels(x).saturating_sub(Pen::SMALL.width(text) / 2),
                pixels(y - Pen::SMALL.size as i32),
                Pen::SMALL,
                text,
            );
        }
        for node in &graph.nodes {
            let [x, y, width, height] = [node.corner.0, node.corner.1, node.size.0, node.size.1].map(pixels);
            self.cell(&node.cell, Area { x, y, width, height });
        }
        self.body += "</g>\n";
        self.y += pixels(graph.size.1) * percent / 100;
    }

    fn strip(&mut self, strip: &Strip, indent: u32) {
        let label = Pen::SMALL.wrap(&strip.label, indent.saturating_sub(PADDING));
        let mut height = self.lines(MARGIN, self.y + PADDING / 2, &label);
        let mut x = indent;
        for cell in &strip.cells {
            let text = Pen::LABEL.width(&cell.label).max(Pen::SMALL.width(&cell.detail));
            let width = (text + 2 * PADDING).max(40 * (cell.columns + 1)).min(INNER - indent);
            if x + width > INNER {
                self.y += std::mem::take(&mut height) + GAP;
                x = indent;
            }
            let area = Area { x: MARGIN + x, y: self.y, width, height: cell_height(cell, width) };
            self.cell(cell, area);
            height = height.max(area.height);
            x += width + GAP;
        }
        self.y += height + GAP;
    }

    /// Text in columns of these widths, with a rule under it.
    fn row<'a>(&mut self, widths: &[u32], cells: impl Iterator<Item = (Pen, &'a str)>) {
        let (mut x, mut height) = (MARGIN, LEADING);
        for ((pen, text), width) in cells.zip(widths) {
            height = height.max(self.lines(x, self.y + GAP, &pen.wrap(text, *width)));
            x += width + 2 * PADDING;
        }
        self.y += height + 2 * GAP;
        self.rectangle(
            Area { x: MARGIN, y: self.y, width: INNER, height: 1 },
            &format!(r#"fill="{LINE}" opacity="0.6""#),
        );
    }

    fn table(&mut self, table: &Table) {
        let mut widths: Vec<u32> = table.columns.iter().map(|column| Pen::TEXT.width(column.0)).collect();
        for row in &table.rows {
            widths
                .iter_mut()
                .zip(&row.cells)
                .for_each(|(width, cell)| *width = Pen::TEXT.width(cell).clamp(*width, INNER));
        }
        // The widest columns give way until all fit.
        while widths.iter().map(|width| width + 2 * PADDING).sum::<u32>() > INNER + 2 * PADDING
            && let Some(widest) = widths.iter_mut().max().filter(|widest| **widest > GAP)
        {
            *widest -= GAP;
        }
        self.row(&widths, table.columns.iter().map(|column| (Pen::SMALL, column.0)));
        let pens = || table.columns.iter().map(|column| if column.1 == Style::Name { Pen::LABEL } else { Pen::TEXT });
        for row in &table.rows {
            self.row(&widths, pens().zip(row.cells.iter().map(String::as_str)));
        }
    }

    fn facts(&mut self, facts: &Facts) {
        let left = facts.0.iter().map(|fact| label_width(&fact.label)).max().unwrap_or(0);
        for fact in &facts.0 {
            let cells = [(Pen::SMALL, fact.label.as_str()), (Pen::TEXT, fact.value.as_str())];
            self.row(&[left, INNER - left - 2 * PADDING], cells.into_iter());
        }
    }
}
