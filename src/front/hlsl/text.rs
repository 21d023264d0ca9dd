//! A text with the files that it includes, preprocessed and parsed.

use std::{cell::RefCell, ops::Range};

use crate::{
    base::{
        Error, Result, Span,
        d3d::ShaderModel,
        limits::{self, Budget},
        paths,
    },
    format::{
        compiler_flags::Flags,
        container::SourceFile,
        declarations::{self, Dialect, Fault, Unit},
        preprocessor::{Include, Included, Options, Position, Preprocessed, Resolver, preprocess},
        root_signature::unfenced,
    },
};

pub(super) struct Text {
    /// The text itself, and then each file that it includes.
    pub files: Vec<SourceFile>,
    pub size: usize,
    pub model: Option<ShaderModel>,
    /// What is left of preprocessing, without the tokens themselves.
    pub tokens: Preprocessed,
    /// The root signature of `-rootsig-define`.
    pub root_signature: Option<String>,
    pub unit: Unit,
    pub budget: Budget,
}

impl Text {
    pub fn read(name: &str, source: &str, flags: &Flags, resolver: Resolver<'_>) -> Result<Self> {
        limits::HLSL_BYTES.check(source.len() as u64)?;
        let (model, files) = (flags.model()?, RefCell::new(vec![SourceFile::new(name.into(), source)]));
        let noting = |include: Include<'_>| {
            let (found, mut files) = (resolver(include)?, files.borrow_mut());
            let fresh = found.as_ref().filter(|found| !files.iter().skip(1).any(|known| known.name == found.path));
            files.extend(fresh.map(|found| SourceFile::new(found.path.clone(), &found.text)));
            Ok(found)
        };
        let defines = [flags.predefined(model), flags.defines.clone()].concat();
        let mut options = Options::new(limits::HLSL_BYTES);
        (options.defines, options.resolver, options.keeps_pragmas) = (&defines, &noting, true);
        let mut tokens = preprocess(&unfenced(source), options)?;
        let is_fxc = model.is_some_and(|model| model.version.major < 6);
        let dialect = Dialect { is_cpp: false, is_fxc, has_native_16_bit: flags.has_native_16_bit && !is_fxc };
        let budget = Budget::for_input(4 * tokens.tokens.len());
        let unit = declarations::read(std::mem::take(&mut tokens.tokens), dialect, &budget);
        let named =
            tokens.constants().into_iter().find(|own| Some(&*own.text) == flags.root_signature_macro.as_deref());
        let strings = named.map(|name| tokens.expand(&name)).transpose()?;
        let root_signature = strings.map(|all| all.iter().map(|token| token.text.trim_matches('"')).collect());
        Ok(Self { files: files.take(), size: source.len(), model, tokens, root_signature, unit, budget })
    }

    /// Refuses a text that lacks an included file, since any declaration may depend on that.
    pub fn check_includes(&self) -> Result<()> {
        // DXC has these built in. They declare only templates, and a use of one is refused where it matters.
        let own = ["<dx/linalg.h>", "<enable_if>", "<type_traits>", "<vector_utils>"];
        self.tokens.missing.iter().find(|missing| !own.contains(&&*missing.name)).map_or(Ok(()), |missing| {
            let message = format!("{} is not found. Give its folder with -I, or in the page drop it too", missing.name);
            Err(self.error(&Fault::new(&(missing.at..missing.at.after("#include".len())), message)))
        })
    }

    pub fn span(&self, extent: &Range<Position>) -> Option<Span> {
        (!extent.is_empty()).then(|| self.tokens.span(extent))
    }

    pub fn error(&self, fault: &Fault) -> Error {
        match self.span(&fault.extent) {
            Some(span) => {
                Error::new(fault.kind, format!("{}: {}", self.tokens.locate(fault.extent.start), fault.message))
                    .in_text(span)
            }
            None => Error::new(fault.kind, &*fault.message),
        }
    }
}

/// The names in a path, with `.` and `..` followed and in lower case.
fn steps(path: &str) -> Vec<String> {
    paths::steps(path).into_iter().filter(|step| *step != "..").map(str::to_lowercase).collect()
}

/// Finds an included file among those that were kept with a text: beside one that includes it, or else by the end of
/// its path, since the folders of `-I` are not known.
pub fn among(files: &[SourceFile]) -> impl Fn(Include<'_>) -> Result<Option<Included>> {
    let paths = Vec::from_iter(files.iter().map(|file| steps(&file.name)));
    move |include| {
        let main = files.first().map_or("", |file| &file.name);
        let beside = |includer: &&str| {
            let path = steps(&format!("{}/../{}", if includer.is_empty() { main } else { includer }, include.name));
            paths.iter().position(|known| *known == path)
        };
        let name = steps(include.name);
        let ends_so = |end: &[String]| paths.iter().skip(1).position(|known| known.ends_with(end)).map(|at| at + 1);
        let found = include.includers.iter().find_map(beside).or_else(|| ends_so(&name));
        let found = found.or_else(|| ends_so(name.last_chunk::<1>()?)).and_then(|at| files.get(at));
        Ok(found.map(|file| Included { path: file.name.clone(), text: file.text.clone() }))
    }
}
