//! Draws a shape again only when it has changed, so that a key press in the editor costs what it changes.

use std::marker::PhantomData;

use dxlens::view::shape::{Grid, Table, Target};
use yew::prelude::*;

use super::Selection;

pub trait Shape: PartialEq + 'static {
    fn draw(&self, selection: &Selection) -> Html;
    /// Whether it looks different when `target` is selected or lit.
    fn shows(&self, target: Target) -> bool;
}

impl Shape for Grid {
    fn draw(&self, selection: &Selection) -> Html {
        super::diagram::grid(self, selection)
    }

    fn shows(&self, target: Target) -> bool {
        self.cells.iter().chain(&self.beside).any(|cell| cell.target == Some(target))
    }
}

/// A table, whether it has a filter, and the details of its selected row.
impl Shape for (Table, bool, Html) {
    fn draw(&self, selection: &Selection) -> Html {
        super::table::table(self.0.clone(), selection.clone(), self.1, self.2.clone())
    }

    fn shows(&self, target: Target) -> bool {
        self.2 != Html::default() || self.0.rows.iter().any(|row| row.target == Some(target))
    }
}

pub fn grid(grid: &Grid, selection: &Selection) -> Html {
    html! { <Steady<Grid> shape={grid.clone()} selection={selection.clone()} /> }
}

pub fn table(table: Table, selection: Selection, has_filter: bool, details: Html) -> Html {
    html! { <Steady<(Table, bool, Html)> shape={(table, has_filter, details)} {selection} /> }
}

#[derive(PartialEq, Properties)]
struct Props<S: Shape> {
    shape: S,
    selection: Selection,
}

impl<S: Shape> Props<S> {
    fn lit(&self) -> (Option<Target>, Vec<Target>) {
        let (Selection { current, related, .. }, shows) =
            (&self.selection, |target: &Target| self.shape.shows(*target));
        (current.filter(shows), related.iter().copied().filter(shows).collect())
    }
}

struct Steady<S>(PhantomData<S>);

impl<S: Shape> Component for Steady<S> {
    /// A click goes to the latest callback, and not to that of the last drawing.
    type Message = Target;
    type Properties = Props<S>;

    fn create(_: &Context<Self>) -> Self {
        Self(PhantomData)
    }

    fn update(&mut self, context: &Context<Self>, target: Target) -> bool {
        context.props().selection.select.emit(target);
        false
    }

    fn changed(&mut self, context: &Context<Self>, old: &Props<S>) -> bool {
        context.props().shape != old.shape || context.props().lit() != old.lit()
    }

    fn view(&self, context: &Context<Self>) -> Html {
        let Props { shape, selection } = context.props();
        let selection = Selection { select: context.link().callback(|target| target), ..selection.clone() };
        [shape.draw(&selection), super::placeholder()].into_iter().collect()
    }
}
