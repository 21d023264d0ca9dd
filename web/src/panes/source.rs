//! An embedded file, in colour.

use std::rc::Rc;

use dxlens::view::{shape::Target, subject::source, words::counted};
use yew::prelude::*;

use crate::{
    scene::Scene,
    widgets::{self, CopyButton, VirtualList, card},
};

/// The rest of a longer line is left to the saved file.
const LONGEST_LINE: usize = 2000;

#[derive(PartialEq, Properties)]
pub struct Props {
    pub scene: Scene,
    pub file: usize,
    /// The line to mark, from 1, or 0 for none.
    pub line: usize,
    pub select: Callback<Target>,
}

/// Each line's text, and whether it starts inside a comment.
fn split(text: &str) -> Vec<(String, bool)> {
    let mut in_comment = false;
    let line = |line: &str| {
        let starts_inside = in_comment;
        if line.contains('*') {
            source::pieces(line, &mut in_comment);
        }
        (line[..line.floor_char_boundary(LONGEST_LINE)].replace('\t', "    "), starts_inside)
    };
    text.lines().map(line).collect()
}

#[component]
pub fn SourcePane(props: &Props) -> Html {
    let &Props { ref scene, file, line, ref select } = props;
    let found = scene.shader().source.as_ref().and_then(|source| source.files.get(file));
    let contents = use_memo((scene.document.clone(), file), |_| {
        let text = found.map_or("", |found| &found.text);
        (AttrValue::from(Rc::<str>::from(text)), split(text))
    });
    let Some(found) = found else { return widgets::empty("The files themselves were not stored.") };
    let row = {
        let (contents, select) = (contents.clone(), select.clone());
        move |index: usize| {
            let (text, mut in_comment) = (&contents.1[index].0, contents.1[index].1);
            let pieces = source::pieces(text, &mut in_comment);
            html! {
                <div class={classes!((index + 1 == line).then_some("current"))}>
                    <button type="button" class="gutter" onclick={select.reform(move |_| Target::SourceLine(file, index + 1))}>{ index + 1 }</button>
                    { for pieces.into_iter().map(|(class, text)| html! { <span {class}>{ widgets::shown(text) }</span> }) }
                </div>
            }
        }
    };
    let (text, name) = (contents.0.clone(), found.name.rsplit(['/', '\\']).next().unwrap_or_default().to_owned());
    let save = move |_| widgets::save(&name, "text/plain", text.as_bytes());
    card(
        &found.name,
        &counted(contents.1.len(), "line"),
        html! {
            <>
                <p class="toolbar">
                    <button type="button" class="link" onclick={save}>{ "Save" }</button>
                    <CopyButton text={contents.0.clone()} what="the file" />
                </p>
                <VirtualList key={file} rows={contents.1.len()} {row} reveal={line.checked_sub(1)} label={found.name.clone()} />
            </>
        },
    )
}
