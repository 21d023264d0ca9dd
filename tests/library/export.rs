//! SVG and Markdown.

use dxlens::export::{self, View};

use crate::support::{self, programs};

const HOSTILE: &str = "<script>a&b</script> | `x` [l](http://e.test) \"\u{1b}\n*y*";

#[test]
fn every_view_of_every_fixture_is_well_formed_and_names_each_element() {
    for program in programs() {
        for &view in View::ALL {
            let svg = export::svg(&program.shader, 0, view);
            let document = roxmltree::Document::parse(&svg).unwrap();
            let text: String =
                document.descendants().filter(|node| node.is_text()).filter_map(|node| node.text()).collect();
            if view == View::Signatures {
                for element in program.shader.entries.iter().take(1).flat_map(|entry| &entry.inputs) {
                    assert!(text.replace('\n', "").contains(&element.label()), "{}: {}", program.name, element.label());
                }
            }
        }
    }
}

fn with_hostile_names() -> dxlens::Shader {
    let mut shader = support::read(&support::bytes("dxil/forward_ps.cso"));
    shader.entries[0].name = Some(HOSTILE.into());
    shader.entries[0].inputs[1].semantic = HOSTILE.into();
    shader.bindings[0].name = Some(HOSTILE.into());
    shader
}

#[test]
fn names_stay_text_in_svg() {
    let svg = export::svg(&with_hostile_names(), 0, View::Overview);
    let document = roxmltree::Document::parse(&svg).unwrap();
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    assert!(document.descendants().any(|node| node.text().is_some_and(|text| text.starts_with("<script>a&b"))));
}

#[test]
fn names_stay_text_in_markdown() {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let markdown = export::markdown(&with_hostile_names(), 0, View::Bindings);
    let mut cells = Vec::new();
    for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableCell | Tag::Heading { .. }) => cells.push(String::new()),
            Event::Text(text) | Event::Code(text) => cells.last_mut().unwrap().push_str(&text),
            Event::Start(Tag::Table(_) | Tag::TableHead | Tag::TableRow) | Event::End(_) => {}
            other => panic!("{other:?} in {markdown}"),
        }
    }
    let name = cells.iter().position(|cell| cell.starts_with("<script>")).unwrap();
    assert_eq!(cells[name].replace('\u{2060}', ""), HOSTILE.replace('\u{1b}', "\\u{1b}").replace('\n', "\\n"));
    assert_eq!(cells[name + 1], "b0");
    assert!(cells.iter().any(|cell| cell == "StructuredBuffer<PointLight>"));
}

#[test]
fn hostile_names_in_a_file_leave_every_svg_well_formed() {
    let case = dxlens_stress::hostile::cases().find(|case| case.name.starts_with("names of")).unwrap();
    let shader = support::read(&case.file(1));
    let all: Vec<String> = View::ALL.iter().map(|&view| export::svg(&shader, 0, view)).collect();
    for svg in &all {
        assert!(!roxmltree::Document::parse(svg).unwrap().descendants().any(|node| node.has_tag_name("img")));
    }
    assert!(all.concat().contains("&lt;img x"));
}

#[test]
fn an_export_of_the_code_has_the_compilers_listing() {
    use pulldown_cmark::{Event, Parser, Tag};
    let file = dxlens::ShaderFile::pick(&support::bytes("dxil/forward_ps.cso").as_slice(), None).unwrap();
    let expected = String::from_utf8(support::bytes("dxil/forward_ps.listing.txt")).unwrap();
    let markdown = export::file_markdown(&file, 0, View::Code);
    let mut events = Parser::new(&markdown).skip_while(|event| !matches!(event, Event::Start(Tag::CodeBlock(_))));
    assert_eq!(events.nth(1), Some(Event::Text(expected.as_str().into())));
    let svg = export::file_svg(&file, 0, View::Code).replace('\u{a0}', " ");
    assert!(svg.contains("define void @ForwardPS()"));
}
