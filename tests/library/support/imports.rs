//! What each module of a crate imports, and where each import is defined.

use std::collections::{BTreeMap, BTreeSet};

use proc_macro2::{Spacing, TokenStream, TokenTree};
use syn::{Item, UseTree, visit::Visit};

/// The segments of a path. Those of a module count from the crate's root.
pub type Path = Vec<String>;

/// A path in a `use`, or written in place.
pub struct Import {
    pub path: Path,
    /// The name that a `use` binds, or `*`.
    name: Option<String>,
    is_public: bool,
}

#[derive(Default)]
pub struct Module {
    pub file: String,
    pub imports: Vec<Import>,
    defines: BTreeSet<String>,
}

/// Where an import leads.
pub struct Target {
    /// The module that defines it, or that it is.
    pub module: Path,
    /// Whether the way there passes a path that exists for the crate's users.
    pub is_through_re_export: bool,
}

pub struct Crate(pub BTreeMap<Path, Module>);

impl Crate {
    /// Reads pairs of a file's path, from the folder of the crate's root, and its text.
    pub fn parse(files: &[(impl AsRef<str>, impl AsRef<str>)]) -> Self {
        let mut modules = Self(BTreeMap::new());
        for (file, text) in files {
            let file = file.as_ref();
            let mut path: Path = file.trim_end_matches(".rs").split('/').map(String::from).collect();
            if ["lib.rs", "main.rs"].contains(&file) || file.ends_with("/mod.rs") {
                path.pop();
            }
            let parsed = syn::parse_file(text.as_ref()).unwrap_or_else(|error| panic!("{file}: {error}"));
            modules.add(path, file, &parsed.items);
        }
        modules
    }

    fn add(&mut self, path: Path, file: &str, items: &[Item]) {
        let mut module = Module { file: file.into(), ..Module::default() };
        for item in items {
            if let Item::Mod(syn::ItemMod { ident, content: Some((_, items)), .. }) = item {
                self.add(child(&path, &ident.to_string()), file, items);
            } else {
                module.defines.extend(names(item));
                module.visit_item(item);
            }
        }
        self.0.insert(path, module);
    }

    /// Whether a `use` is one of the root's, or makes public something from another top-level module.
    pub fn is_re_export(&self, from: &[String], import: &Import) -> bool {
        let leaves = || match import.path[0].as_str() {
            "crate" => import.path.get(1) != from.first(),
            _ => import.path.iter().take_while(|segment| *segment == "super").count() >= from.len(),
        };
        from.is_empty() || import.is_public && leaves()
    }

    /// Follows a path through every `use` on its way. `None` if it leads out of the crate.
    pub fn resolve(&self, from: &[String], path: &[String]) -> Option<Target> {
        let mut target = Target { module: from.to_vec(), is_through_re_export: false };
        for (position, segment) in path.iter().enumerate() {
            match segment.as_str() {
                "crate" => target.module.clear(),
                "super" => drop(target.module.pop()),
                "self" => {}
                name => match self.look_up(&target.module, name) {
                    Some(next) => {
                        target.is_through_re_export |= next.is_through_re_export;
                        target.module = next.module;
                    }
                    None => return (position > 0).then_some(target),
                },
            }
        }
        Some(target)
    }

    fn look_up(&self, module: &[String], name: &str) -> Option<Target> {
        if self.0.contains_key(&child(module, name)) {
            return Some(Target { module: child(module, name), is_through_re_export: false });
        }
        self.0.get(module)?.imports.iter().find_map(|import| {
            let is_glob = import.name.as_deref() == Some("*");
            let may_bind = is_glob || import.name.as_deref() == Some(name);
            let starts_here = ["crate", "super", "self"].contains(&import.path[0].as_str())
                || self.0.contains_key(&child(module, &import.path[0]));
            let mut target = (may_bind && starts_here).then(|| self.resolve(module, &import.path))??;
            target.is_through_re_export |= self.is_re_export(module, import);
            (!is_glob || self.0.get(&target.module)?.defines.contains(name)).then_some(target)
        })
    }
}

fn child(module: &[String], name: &str) -> Path {
    [module, &[name.into()]].concat()
}

/// What an item defines. A macro is taken to define each name that it is given outside brackets.
fn names(item: &Item) -> Vec<String> {
    match item {
        Item::Const(syn::ItemConst { ident, .. })
        | Item::Enum(syn::ItemEnum { ident, .. })
        | Item::Fn(syn::ItemFn { sig: syn::Signature { ident, .. }, .. })
        | Item::Static(syn::ItemStatic { ident, .. })
        | Item::Struct(syn::ItemStruct { ident, .. })
        | Item::Trait(syn::ItemTrait { ident, .. })
        | Item::Type(syn::ItemType { ident, .. }) => vec![ident.to_string()],
        Item::Macro(call) => {
            let words = call.mac.tokens.clone().into_iter().filter(|token| matches!(token, TokenTree::Ident(_)));
            words.map(|word| word.to_string()).collect()
        }
        _ => Vec::new(),
    }
}

impl Module {
    fn add_use(&mut self, before: &[String], tree: &UseTree, is_public: bool) {
        let extended = |ident: &syn::Ident| {
            if ident == "self" && !before.is_empty() { before.to_vec() } else { child(before, &ident.to_string()) }
        };
        let (path, name) = match tree {
            UseTree::Path(step) => return self.add_use(&extended(&step.ident), &step.tree, is_public),
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.add_use(before, tree, is_public)),
            UseTree::Name(last) => (extended(&last.ident), extended(&last.ident).pop()),
            UseTree::Rename(last) => (extended(&last.ident), Some(last.rename.to_string())),
            UseTree::Glob(_) => (before.to_vec(), Some("*".into())),
        };
        self.imports.push(Import { path, name, is_public });
    }

    fn add_in_place(&mut self, path: Path) {
        if path.len() > 1 {
            self.imports.push(Import { path, name: None, is_public: false });
        }
    }

    /// A macro's arguments have no grammar, so anything shaped like `a::b` counts.
    fn add_tokens(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Path::new(), 0);
        for token in tokens {
            match token {
                TokenTree::Punct(mark)
                    if mark.as_char() == ':' && (colons == 1 || mark.spacing() == Spacing::Joint) =>
                {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(word) if colons == 2 => path.push(word.to_string()),
                TokenTree::Ident(word) => self.add_in_place(std::mem::replace(&mut path, vec![word.to_string()])),
                other => {
                    self.add_in_place(std::mem::take(&mut path));
                    if let TokenTree::Group(group) = other {
                        self.add_tokens(group.stream());
                    }
                }
            }
            colons = 0;
        }
        self.add_in_place(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_use(&[], &item.tree, matches!(item.vis, syn::Visibility::Public(_)));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.add_in_place(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.add_tokens(call.tokens.clone());
    }

    /// `pub(in crate::a)` imports nothing.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}
