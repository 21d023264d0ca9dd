//! What is on screen, as a tag, an iframe and a zip that work on someone else's site.

use std::borrow::Cow;

use base64::{Engine, prelude::BASE64_STANDARD};
use percent_encoding::utf8_percent_encode;

use super::{Desk, link::ESCAPED};
use crate::{
    base::listing::printable,
    view::{
        shape::{Target, View},
        subject::served::Counting,
    },
    workspace::{Build, File, SAMPLE, is_named_hlsl},
};

/// The folder of dxlens's own files, beside the writer's page.
pub const SITE_FOLDER: &str = "dxlens";

/// The largest shader that is offered inline.
const MOST_INLINE_BYTES: usize = 64 << 10;

/// A view, with all that it rests on.
pub struct Embedding {
    /// Each file's path from the writer's page, and its build. Shaders come first, and then their PDBs.
    pub files: Vec<(String, Build)>,
    view: View,
    /// Whether the first two files are compared.
    is_pair: bool,
    entry: Option<String>,
    select: Option<String>,
    structs: bool,
    /// Those that the reader has given, if the view shows any.
    names: Vec<String>,
    /// The path and the text of each file that a source includes.
    included: Vec<(String, String)>,
}

impl Desk {
    /// `None` if no file is on screen.
    pub fn embedding(&self) -> Option<Embedding> {
        let (view, current) = (self.route.view, self.current()?);
        let mut builds = self.rests_on(current);
        // A PDB gives the source away, and signatures take nothing from it.
        for shader in builds.clone().into_iter().filter(|_| view != View::Signatures) {
            let pdb = self.workspace.files().flat_map(File::builds).find(|pdb| shader.has_pdb(pdb));
            builds.extend(pdb.filter(|pdb| !builds.contains(pdb)));
        }
        let is_of_one = !matches!(view, View::Pipeline | View::Compare);
        let is_shown = |target: &Target| matches!(target, Target::StageElement(..)) == (view == View::Pipeline);
        let mut included = Vec::new();
        for (build, draft) in builds.iter().filter_map(|build| Some((build, build.draft()?))) {
            for file in draft.texts().iter().skip(1) {
                let names = Vec::from_iter(file.name.split('/').map(plain_folder));
                let own = (format!("shaders/{}/{}", build.short_digest(), names.join("/")), file.text.clone());
                included.extend((!included.contains(&own)).then_some(own));
            }
        }
        Some(Embedding {
            included,
            files: builds.into_iter().map(|build| (self.site_path(build), build.clone())).collect(),
            view,
            is_pair: self.compared().is_some(),
            entry: self.entry_name().filter(|_| is_of_one),
            select: self
                .route
                .feeds
                .map(|feeds| feeds.0)
                .or(self.route.selection)
                .filter(is_shown)
                .and_then(|target| Some(self.names()?.write(target))),
            structs: self.route.structs,
            names: if matches!(view, View::Hlsl | View::Compare) { self.given_names() } else { Vec::new() },
        })
    }

    /// The shaders and root signatures that the view is made from, in the order that a tag takes them.
    fn rests_on<'a>(&'a self, current: &'a Build) -> Vec<&'a Build> {
        let (members, shader) = (self.members(), current.shader());
        let counting = Counting::new(shader, shader.entries.get(self.route.entry), &self.shaders());
        let roots = [counting.global.map(|global| global.0), counting.local];
        let gives_root = |member: &Build| {
            let own = member.shader().root_signature.as_ref();
            own.is_some_and(|own| roots.iter().flatten().any(|root| std::ptr::eq(*root, own)))
        };
        let counts = |member: &&Build| match self.route.view {
            View::RootSignature => true,
            View::Overview | View::Bindings => !shader.bindings.is_empty() && gives_root(member),
            _ => false,
        };
        match self.compared() {
            Some(pair) => pair.into(),
            None if self.route.view == View::Pipeline && !members.is_empty() => members,
            None => {
                let others = members.into_iter().filter(|member| member.id != current.id);
                [current].into_iter().chain(others.filter(counts)).collect()
            }
        }
    }

    /// Such as `shaders/1a2b3c4d/debug/ps.cso`. The digest keeps builds apart, also those of another zip on the same
    /// site. The file holds the bare shader, whatever it came out of.
    fn site_path(&self, build: &Build) -> String {
        if let Some(main) = build.draft().and_then(|draft| draft.files.first()) {
            let name = Vec::from_iter(main.name.split('/').map(plain_name)).join("/");
            return format!(
                "shaders/{}/{name}{}",
                build.short_digest(),
                if is_named_hlsl(&name) { "" } else { ".hlsl" }
            );
        }
        const BINARY: [&str; 8] = ["cso", "dxbc", "dxil", "bin", "fxo", "vso", "pso", "pdb"];
        let label = self.workspace.label(build);
        let mut names: Vec<String> = label.strip_prefix(SAMPLE).unwrap_or(label).split('/').map(plain_name).collect();
        if let Some(name) = names.last_mut()
            && !name.rsplit_once('.').is_some_and(|pieces| BINARY.contains(&pieces.1))
        {
            *name += if build.is_pdb() { ".pdb" } else { ".cso" };
        }
        format!("shaders/{}/{}", build.short_digest(), names.join("/"))
    }
}

/// A name that any system unpacks and any host serves. Some hide those that start with `.` or `_`.
fn plain_name(name: &str) -> String {
    let words = name.split(|character: char| !character.is_alphanumeric() && !matches!(character, '.' | '_'));
    let joined: String = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let plain = joined.split_at(joined.floor_char_boundary(100)).0.trim_matches(['.', '_', '-']);
    if plain.is_empty() { "unnamed" } else { plain }.into()
}

/// The same, but an included file must keep the name that its `#include` has, unless no system would unpack that.
fn plain_folder(name: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || " ._-+".contains(letter);
    if name.chars().all(is_plain) && name.contains(char::is_alphanumeric) { name.into() } else { plain_name(name) }
}

/// What a site has of a build. Source states its flags in its first line.
fn site_bytes(build: &Build) -> Cow<'_, [u8]> {
    build.draft().map_or(build.bytes().into(), |draft| draft.with_command().into_bytes().into())
}

pub(super) fn attribute(name: &str, value: &str) -> String {
    format!(" {name}=\"{}\"", printable(value).replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;"))
}

fn encoded(text: &str) -> String {
    utf8_percent_encode(text, ESCAPED).to_string()
}

impl Embedding {
    /// The one shader, if the tag can hold it and needs no other file.
    fn inline(&self) -> Option<&Build> {
        let [(_, only)] = &self.files[..] else { return None };
        Some(only).filter(|only| only.bytes().len() <= MOST_INLINE_BYTES && self.included.is_empty())
    }

    /// The paths of the files, and then of those that they include.
    fn paths<'a>(&'a self, files: impl Iterator<Item = &'a (String, Build)>) -> Vec<String> {
        files.map(|file| &file.0).chain(self.included.iter().map(|file| &file.0)).map(|path| encoded(path)).collect()
    }

    pub fn can_inline(&self) -> bool {
        self.inline().is_some()
    }

    /// The script and the element.
    pub fn tag(&self, is_inline: bool) -> String {
        let mut attributes = attribute("view", self.view.name());
        attributes.extend(self.entry.iter().map(|name| attribute("entry", name)));
        attributes.extend(self.select.iter().map(|name| attribute("select", name)));
        attributes.extend((!self.names.is_empty()).then(|| attribute("names", &self.names.join(" "))));
        attributes.extend(self.files.iter().any(|file| file.1.draft().is_some()).then_some(" editable"));
        let mut children = String::new();
        match self.inline().filter(|_| is_inline).map(|build| (build, build.draft())) {
            Some((_, Some(draft))) => {
                // Markdown ends a block of HTML at an empty line, so the text is kept on one.
                let text = draft.with_command().replace('&', "&amp;").replace('<', "&lt;").replace("\r\n", "\n");
                children = format!("<pre>{}</pre>", text.trim_end().replace('\n', "&#10;"));
            }
            Some((build, None)) => attributes += &attribute("data", &BASE64_STANDARD.encode(build.bytes())),
            None => attributes += &attribute("src", &self.paths(self.files.iter()).join(" ")),
        }
        let tag = format!("<dx-lens{attributes}>{children}</dx-lens>");
        // Markdown leaves what is in a `div` as it is.
        let tag = if children.is_empty() { tag } else { format!("<div>{tag}</div>") };
        format!("<script src=\"{SITE_FOLDER}/dx-lens.js\" defer></script>\n{tag}")
    }

    pub fn iframe(&self) -> String {
        let query: String = self.paths(self.unique()).iter().map(|path| format!("src=../{path}&")).collect();
        let mut url = format!("{SITE_FOLDER}/index.html?{query}embed#view={}", self.view.name());
        let mut add = |key: &str, path: &str| url += &format!("&{key}={}", encoded(path));
        self.files.iter().take(1).for_each(|file| add("shader", &file.0));
        if self.is_pair {
            self.files.iter().zip(["before", "after"]).for_each(|(file, key)| add(key, &file.0));
        } else {
            self.files.iter().filter(|file| !file.1.is_pdb()).for_each(|file| add("member", &file.0));
        }
        url.extend(self.entry.iter().map(|name| format!("&entry={}", encoded(name))));
        url.extend(self.select.iter().map(|name| format!("&select={}", encoded(name))));
        url.extend(self.structs.then_some("&structs=1"));
        url.extend(self.names.iter().map(|name| format!("&name={}", encoded(name))));
        let name = self.files.first().map_or("", |file| file.1.name());
        let attributes = attribute("src", &url) + &attribute("title", &format!("{} of {name}", self.view.title()));
        format!(
            "<iframe{attributes} width=\"100%\" height=\"560\" loading=\"lazy\" allow=\"clipboard-write\"></iframe>"
        )
    }

    /// The files, with a build that is compared with itself only once.
    pub fn unique(&self) -> impl Iterator<Item = &(String, Build)> {
        let is_first =
            |(at, file): &(usize, &(String, Build))| self.files.iter().take(*at).all(|other| other.0 != file.0);
        self.files.iter().enumerate().filter(is_first).map(|found| found.1)
    }

    /// The files under their paths, and those of `site` in [`SITE_FOLDER`]. `time` is in milliseconds since 1970.
    pub fn zip(&self, site: &[(String, Vec<u8>)], time: u64) -> Result<Vec<u8>, String> {
        let site = site.iter().map(|(name, bytes)| (format!("{SITE_FOLDER}/{name}"), Cow::from(bytes)));
        let included = self.included.iter().map(|(path, text)| (path.clone(), Cow::from(text.as_bytes())));
        let files = self.unique().map(|(path, build)| (path.clone(), site_bytes(build))).chain(included).chain(site);
        crate::intake::zip_of(files, time)
    }
}
