//! Writes the README and `docs/` as a site with live elements.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use pulldown_cmark::{CodeBlockKind, CowStr, Event, Options, Parser, Tag, TagEnd, html};

use crate::dist;

/// Followed by a fixture and a view, this comment puts a live element in the place of the picture after it.
const LIVE: &str = "<!-- live: ";

fn events(markdown: &str) -> Vec<Event<'_>> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES).collect()
}

/// The text of the events up to the next end of a tag.
fn words(events: &[Event<'_>]) -> String {
    let own = events.iter().take_while(|event| !matches!(event, Event::End(_)));
    own.filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None })
        .collect()
}

/// A heading's anchor, as GitHub makes it.
fn anchor(heading: &str) -> String {
    let kept = heading.chars().filter(|own| own.is_alphanumeric() || " -_".contains(*own));
    String::from_iter(kept).to_lowercase().replace(' ', "-")
}

/// Where a link of the repository leads in the site, whose pages all lie in one folder.
fn address(link: &str) -> String {
    let own = link.trim_start_matches("docs/").replace("../README.md", "index.md");
    match () {
        () if link.contains("://") => link.into(),
        () if link.starts_with("LICENSE") => format!("{link}.txt"),
        () => own.replacen(".md", ".html", 1),
    }
}

/// A page's HTML, and the fixtures that it shows.
fn render(markdown: &str) -> (String, Vec<String>) {
    let (all, mut shown, mut fixtures, mut is_live) = (events(markdown), Vec::new(), Vec::new(), false);
    let markup = |text: String| Event::Html(text.into());
    for (at, mut event) in all.iter().cloned().enumerate() {
        let mut after = None;
        match &mut event {
            Event::Start(Tag::Heading { id, .. }) => *id = Some(anchor(&words(&all[at..])).into()),
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                *dest_url = address(dest_url).into()
            }
            Event::Start(Tag::Table(_)) => shown.push(markup("<div class=\"wide\" tabindex=\"0\">".into())),
            Event::End(TagEnd::Table) => after = Some("</div>"),
            Event::End(TagEnd::Paragraph) if std::mem::take(&mut is_live) => after = Some("</dx-lens>"),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                let class = if info.contains(' ') { info.to_string() } else { format!("{info} no-diagram") };
                event = markup(format!("<pre tabindex=\"0\"><code class=\"language-{class}\">"));
            }
            Event::Html(comment) if comment.starts_with(LIVE) => {
                let mut named = Vec::from_iter(comment[LIVE.len()..].split_whitespace().filter(|word| *word != "-->"));
                let view = named.pop().unwrap_or_default();
                let sources = Vec::from_iter(named.iter().map(|name| format!("shaders/{name}"))).join(" ");
                fixtures.extend(named.into_iter().map(String::from));
                (event, is_live) = (markup(format!("<dx-lens src=\"{sources}\" view=\"{view}\">")), true);
            }
            _ => {}
        }
        shown.extend([event].into_iter().chain(after.map(|text| Event::Html(CowStr::Borrowed(text)))));
    }
    let mut text = String::new();
    html::push_html(&mut text, shown.into_iter());
    (text, fixtures)
}

/// Each page that the README's last table names, with its title.
fn contents(readme: &str) -> Vec<(String, String)> {
    let all = events(readme);
    let table = all.iter().rposition(|event| matches!(event, Event::Start(Tag::Table(_)))).unwrap_or(0);
    let page = |(at, event): (usize, &Event<'_>)| match event {
        Event::Start(Tag::Link { dest_url, .. }) if dest_url.ends_with(".md") => {
            Some((address(dest_url), words(&all[at..])))
        }
        _ => None,
    };
    [("index.html".into(), "Start".into())]
        .into_iter()
        .chain(all.iter().enumerate().skip(table).filter_map(page))
        .collect()
}

/// Writes the site into `folder`, which lies beside the app.
pub fn write(folder: &Path) -> Result<()> {
    let (frame, contents) = (fs::read_to_string("web/manual/page.html")?, contents(&fs::read_to_string("README.md")?));
    dist::copy_into(folder, ["docs/images", "web/manual/manual.css"].map(PathBuf::from))?;
    for name in ["LICENSE-MIT", "LICENSE-APACHE"] {
        fs::copy(name, folder.join(address(name)))?;
    }
    let pages = dist::files_in(Path::new("docs"))?.into_iter().filter(|path| path.extension() == Some("md".as_ref()));
    for path in pages.chain(["README.md".into()]) {
        let name = address(&path.file_name().unwrap_or_default().to_string_lossy().replace("README", "index"));
        let markdown = fs::read_to_string(&path)?;
        let (body, fixtures) = render(&markdown);
        for fixture in fixtures {
            let copy = folder.join("shaders").join(&fixture);
            dist::copy_into(
                copy.parent().context("a fixture has no folder")?,
                [Path::new("tests/fixtures").join(fixture)],
            )?;
        }
        let link = |(page, title): &(String, String)| {
            format!("<a href=\"{page}\"{}>{title}</a>", if *page == name { " aria-current=\"page\"" } else { "" })
        };
        let page = frame
            .replace("{title}", &words(&events(&markdown)))
            .replace("{contents}", &String::from_iter(contents.iter().map(link)));
        fs::write(folder.join(&name), page.replace("{body}", &body))?;
    }
    Ok(())
}
