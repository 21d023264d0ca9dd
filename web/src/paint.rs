//! Paints a view that the library has composed.

use dxlens::view::{
    compose,
    paint::html::markup,
    shape::{Choice, Details, Figure, Message, Role},
};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{self, Selection, element, shown},
};

/// The rest of a longer list is left to the command line.
const MOST_MESSAGES: usize = 200;

/// The view that the scene's route names.
pub fn view(scene: &Scene) -> Html {
    let (subject, view) = (scene.subject(), scene.route.view);
    let figure =
        if cfg!(feature = "full") { Some(compose::view(&subject, view)) } else { compose::diagram(&subject, view) };
    // Without one, the element is fetching the full build.
    let figure = figure.unwrap_or_else(|| Figure::Empty("Loading…".into()));
    // The key keeps one view's filters and folds out of the next.
    html! { <><key={view.name()}>{ paint(scene, &scene.selection(), &figure) }</></> }
}

fn paint(scene: &Scene, selection: &Selection, figure: &Figure<'_>) -> Html {
    let each =
        |selection: &Selection| figure.body().iter().map(|inner| paint(scene, selection, inner)).collect::<Vec<_>>();
    match figure {
        Figure::Grid(grid) if grid.is_wide => element("div", "budget scroll", vec![widgets::grid(grid, selection)]),
        Figure::Grid(grid) => widgets::grid(grid, selection),
        // With nothing in it to focus, the keyboard could not scroll it.
        Figure::Graph(graph) if cfg!(feature = "full") && graph.nodes.iter().all(|node| node.cell.target.is_none()) => {
            html! { <div class="scroll" tabindex="0" role="group" aria-label="The diagram">{ widgets::graph(graph, selection) }</div> }
        }
        Figure::Graph(graph) => element("div", "scroll", vec![widgets::graph(graph, selection)]),
        Figure::Strips(strips) => widgets::strips(strips, selection),
        Figure::Table { table, has_filter, details: selected } => {
            let selected = selected.as_ref().map(|selected| details(scene, selected)).unwrap_or_default();
            widgets::table(table.clone(), selection.clone(), *has_filter, selected)
        }
        Figure::Facts(facts) => widgets::facts(facts),
        Figure::Details(selected) => details(scene, selected),
        Figure::Verdict { severity, headline, reason } => widgets::verdict(*severity, headline, reason),
        Figure::Messages(all) => messages(&|link| scene.link(link), all),
        Figure::Snippet { caption, code } => html! {
            <div class="snippet">
                <p>{ shown(caption) }{ " " }<widgets::CopyButton text={code.clone()} what="the struct" /></p>
                <pre class="block" tabindex="0" role="group" aria-label="The struct to copy">{ code }</pre>
            </div>
        },
        Figure::Program { .. } if !cfg!(feature = "full") => Html::default(),
        Figure::Program { what, caption, code, .. } => html! {
            <div class="snippet">
                <p>{ shown(caption) }{ " " }<widgets::CopyButton text={code.clone()} what={*what} /></p>
                <pre class="block" tabindex="0" role="group" aria-label={*what}>{ code }</pre>
            </div>
        },
        Figure::Note(text) => element("p", "quiet", vec![shown(text)]),
        Figure::Empty(reason) => widgets::empty(reason),
        Figure::Choices { label, choices } => {
            let chip = |choice: &Choice| {
                widgets::button("chip", Some(choice.is_chosen), selection.on_click(choice.target), shown(&choice.label))
            };
            widgets::group("p", "toolbar", label, choices.iter().map(chip).collect())
        }
        Figure::Pane(found) => pane(scene, selection, found),
        Figure::Card { title, note, .. } => widgets::card(title, note, each(selection).into_iter().collect()),
        Figure::Status { label, .. } => widgets::group("section", "card status", label, each(selection)),
        Figure::Stack(_) => element("div", "stack", each(selection)),
        Figure::Columns(split, _) => element("div", markup::columns_class(*split), each(selection)),
        Figure::Fold { summary, is_open, .. } => widgets::fold(summary, *is_open, each(selection)),
        Figure::Lit { current, related, .. } => {
            each(&Selection { current: *current, related: related.clone(), select: selection.select.clone() })
                .into_iter()
                .collect()
        }
        Figure::InWords(_) => Html::default(),
    }
}

#[cfg(feature = "full")]
use crate::panes::pane;

/// The lean build has no panes. It offers the one that belongs to a diagram, and that fetches the full build.
#[cfg(not(feature = "full"))]
fn pane(scene: &Scene, _: &Selection, pane: &dxlens::view::shape::Pane<'_>) -> Html {
    let dxlens::view::shape::Pane::Structs(_) = pane else { return Html::default() };
    let onclick = scene.go(dxlens::view::desk::Route { structs: true, ..scene.route });
    element("p", "", vec![widgets::button("link", None, onclick, "C++ and Rust structs…".into())])
}

fn details(scene: &Scene, Details { title, facts, links }: &Details) -> Html {
    let mut head = vec![element("strong", "", vec![shown(title)])];
    head.extend(links.iter().map(|link| scene.link(link)));
    html! { <div class="details" role="status">{ element("p", "", head) }{ widgets::facts(facts) }</div> }
}

/// A project's result, which belongs to no one shader.
#[cfg(feature = "full")]
pub fn findings(figure: &Figure<'_>) -> Html {
    let body = || figure.body().iter().map(findings).collect();
    match figure {
        Figure::Verdict { severity, headline, reason } => widgets::verdict(*severity, headline, reason),
        Figure::Messages(all) => messages(&|_| Html::default(), all),
        Figure::Note(text) => element("p", "quiet", vec![shown(text)]),
        Figure::Card { title, .. } => widgets::fold(title, false, body()),
        _ => element("div", "findings", body()),
    }
}

fn messages(draw_link: &dyn Fn(&dxlens::view::shape::Link) -> Html, all: &[Message]) -> Html {
    let quiet = |text: &str| element("li", "quiet", vec![shown(text)]);
    let item = |message @ Message { severity, text, advice, reference, link, role }: &Message| {
        let Some(severity) = *severity else {
            return if *role == Role::Effect { element("li", "quiet effect", vec![shown(text)]) } else { quiet(text) };
        };
        let link = link.as_ref().map(draw_link).unwrap_or_default();
        let text = markup::sentence(message);
        let reference = element("code", "", vec![shown(reference)]);
        let mut line = vec![shown(&text), " ".into(), link];
        if *role == Role::Effect {
            line.extend([" ".into(), reference]);
            return element("li", "quiet effect", vec![element("p", "", line)]);
        }
        let mut body = vec![element("p", if *role == Role::Cause { "cause" } else { "" }, line)];
        if !advice.is_empty() {
            body.push(element("p", "quiet", vec![shown(advice), " ".into(), reference]));
        }
        widgets::message(severity, body.into_iter().collect())
    };
    let Some(first) = all.first() else { return Html::default() };
    let mut items: Vec<Html> = all.iter().take(MOST_MESSAGES).map(item).collect();
    if all.len() > MOST_MESSAGES {
        items.push(quiet(&format!("and {} more, which the command line lists", all.len() - MOST_MESSAGES)));
    }
    element(
        "ul",
        if first.reference.is_empty() && first.role == Role::Alone { "messages" } else { "messages faults" },
        items,
    )
}
