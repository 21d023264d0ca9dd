//! Boxes joined by curves, placed in pixels.

use super::layout::Cell;

pub type Point = (i32, i32);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphNode {
    /// Its top left corner.
    pub corner: Point,
    pub size: Point,
    pub cell: Cell,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphEdge {
    /// The first point, then two control points and an end for each cubic curve.
    pub points: Vec<Point>,
    pub label: String,
    /// The middle of the label's baseline.
    pub label_at: Point,
    pub dashed: bool,
    pub faulty: bool,
    /// In degrees. Without one it is grey.
    pub hue: Option<u32>,
}

impl GraphEdge {
    /// The `d` of an SVG path.
    pub fn path(&self) -> String {
        let mut path = String::new();
        for (number, (x, y)) in self.points.iter().enumerate() {
            path += &format!("{}{x} {y}", ["M", "C"].get(number).unwrap_or(&" "));
        }
        path
    }

    /// The `d` of the triangle at its end.
    pub fn arrowhead(&self) -> String {
        let Some(&(x, y)) = self.points.last() else { return String::new() };
        let before = self.points.iter().rev().find(|&&point| point != (x, y)).unwrap_or(&(0, 0));
        let (dx, dy) = ((x - before.0) as f32, (y - before.1) as f32);
        let length = (dx * dx + dy * dy).sqrt().max(1.0);
        let [back_x, back_y, side_x, side_y] = [-8.0 * dx, -8.0 * dy, -4.0 * dy, 4.0 * dx].map(|v| (v / length) as i32);
        format!("M{x} {y}l{} {}l{} {}z", back_x + side_x, back_y + side_y, -2 * side_x, -2 * side_y)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Graph {
    pub title: String,
    pub note: String,
    pub size: Point,
    pub nodes: Vec<GraphNode>,
    pub edges: Vec<GraphEdge>,
    /// Headings, each with the middle of its baseline.
    pub texts: Vec<(Point, String)>,
}
