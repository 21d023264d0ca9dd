//! An embedded file, in colour.

use std::rc::Rc;

use dxlens::view::{
    desk::Route,
    shape::{Target, View},
    subject::{highlight, source},
    words::counted,
};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{self, CopyButton, Text, VirtualList, card},
};

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Scene,
    pub file: usize,
    /// The line to mark, from 1, or 0 for none.
    pub line: usize,
    pub select: Callback<Target>,
}

/// Whether each line starts inside a comment.
fn comments(text: &str) -> Vec<bool> {
    let mut in_comment = false;
    let starts_inside = |line: &str| {
        let before = in_comment;
        if line.contains('*') {
            source::pieces(line, &mut in_comment);
        }
        before
    };
    text.lines().map(starts_inside).collect()
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let &Props { ref scene, file, line, ref select } = props;
    let found = scene.shader().source.as_ref().and_then(|source| source.files.get(file));
    // Beside the listing, a line's number shows its instructions.
    let has_links = scene.route.view == View::Source && !scene.alone;
    let contents = use_memo((scene.document.clone(), file, has_links), |(document, ..)| {
        let text = found.map_or("", |found| &found.text);
        let code = has_links.then(|| document.debug_code().ok()).flatten();
        let counts = code.map(|code| highlight::instructions_by_line(document.shader(), &code.program, file));
        (Text::new(text), comments(text), counts.unwrap_or_default())
    });
    let Some(found) = found else { return widgets::empty("The files themselves were not stored.") };
    let row = {
        let (contents, select, scene) = (Rc::clone(&contents), select.clone(), scene.clone());
        move |index: usize| {
            let ((text, comments, counts), target) = (&*contents, Target::SourceLine(file, index + 1));
            let pieces = source::pieces(text.line(index), &mut { comments[index] });
            let to_code = Route { view: View::Code, selection: Some(target), own_listing: false, ..scene.route };
            html! {
                <div class={classes!((index + 1 == line).then_some("current"))}>
                    <button type="button" class="gutter" onclick={select.reform(move |_| target)}>{ index + 1 }</button>
                    { text.draw(index, pieces.into_iter(), "", |class, content| html! { <span {class}>{ content }</span> }) }
                    if let Some(&count) = counts.get(&(index + 1)) {
                        <button type="button" class="aside link" onclick={scene.follow(to_code)}>{ counted(count, "instruction") }</button>
                    }
                </div>
            }
        }
    };
    let text = contents.0.clone();
    let save = {
        let (whole, name) = (text.whole(), found.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned());
        move |_| widgets::save(&name, "text/plain", whole.as_bytes())
    };
    let key = format!("{:?} {}", scene.document.id, found.name);
    card(
        &found.name,
        &counted(text.rows(), "line"),
        html! {
            <>
                <p class="toolbar">
                    <button type="button" class="link" onclick={save}>{ "Save" }</button>
                    <CopyButton text={text.whole()} what="the file" />
                </p>
                <><VirtualList {key} rows={text.rows()} text={text.clone()} {row} reveal={line.checked_sub(1)} label={found.name.clone()} /></>
            </>
        },
    )
}
