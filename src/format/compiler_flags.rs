//! A command line of DXC or FXC, as far as it bears on declarations.

use crate::base::{
    Error, Result,
    d3d::{ShaderKind, ShaderModel, Version},
    limits,
};

/// What a compiler was asked to do. Flags that do not affect declarations or their layout are left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Flags {
    /// `-T`, in lower case.
    pub profile: Option<String>,
    /// `-E`
    pub entry: Option<String>,
    /// Each `-D`, as `NAME` or `NAME=VALUE`.
    pub defines: Vec<String>,
    /// Each `-I`.
    pub folders: Vec<String>,
    /// `-HV`
    pub language: Option<u32>,
    /// `-Zpr`, unless `-Zpc` comes after it.
    pub is_row_major: bool,
    /// `-enable-16bit-types`
    pub has_native_16_bit: bool,
    /// `-pack-optimized`
    pub packs_optimized: bool,
    /// `-Gec`, which gives Direct3D 9's semantics their meaning.
    pub is_compatible: bool,
    /// `-auto-binding-space`
    pub auto_binding_space: Option<u32>,
    /// `-rootsig-define`
    pub root_signature_macro: Option<String>,
    /// `-force-rootsig-ver`
    pub root_signature_profile: Option<String>,
    /// `-exports`, as each name that is exported and the function's own.
    pub exports: Vec<(String, String)>,
}

/// Flags whose value is the next word, and changes nothing here.
const IGNORED: &str = "Fo Fc Fd Fe Fh Fi Fl Fre Frs Fsh Fx Vn MF denorm default-linkage encoding \
    validator-version setprivate setrootsignature getprivate verifyrootsignature opt-disable opt-enable opt-select \
    external external-fn fvk-u-shift fvk-t-shift fvk-s-shift fvk-b-shift";

/// Flags that give registers in ways that are not followed.
const REFUSED: [&str; 2] = ["import-binding-table", "binding-table-define"];

fn number(flag: &str, value: &str) -> Result<u32> {
    value.parse().map_err(|_| Error::foreign(format!("-{flag} takes a number, not {value:.40}")))
}

impl Flags {
    /// Reads the words of a command line. A flag starts with `-`, `--` or `/`, and its value is joined to it or follows.
    pub fn parse(arguments: &[String]) -> Result<Self> {
        limits::ARGUMENTS.check(arguments.len() as u64)?;
        let (mut flags, mut words) = (Self::default(), arguments.iter());
        while let Some(word) = words.next() {
            let Some(flag) = word.strip_prefix("--").or_else(|| word.strip_prefix(['-', '/'])) else { continue };
            // A path from the root is no flag.
            if word.starts_with('/') && flag.contains('/') && !flag.starts_with(['I', 'D']) {
                continue;
            }
            let name = flag.replace('_', "-");
            let valued =
                ["HV", "T", "E", "D", "I", "auto-binding-space", "rootsig-define", "force-rootsig-ver", "exports"];
            let Some(known) = valued.into_iter().find(|known| name.starts_with(known)) else {
                match name.as_str() {
                    "Zpr" | "Zpc" => flags.is_row_major = name == "Zpr",
                    "enable-16bit-types" => flags.has_native_16_bit = true,
                    "pack-optimized" | "pack-prefix-stable" => flags.packs_optimized = name == "pack-optimized",
                    "Gec" => flags.is_compatible = true,
                    "spirv" => return Err(Error::foreign("-spirv lays out for Vulkan, and dxlens for Direct3D")),
                    name if REFUSED.contains(&name) => {
                        return Err(Error::foreign(format!(
                            "-{name} assigns registers in a way that dxlens does not read"
                        )));
                    }
                    name if IGNORED.split(' ').any(|known| known == name) => _ = words.next(),
                    _ => {}
                }
                continue;
            };
            let value = match flag.get(known.len()..).unwrap_or_default() {
                "" => words.next().ok_or_else(|| Error::foreign(format!("{word} needs a value after it")))?,
                joined => joined.strip_prefix(['=', ':']).unwrap_or(joined),
            };
            match known {
                "T" => flags.profile = Some(value.to_ascii_lowercase()),
                "E" => flags.entry = Some(value.into()),
                "D" => flags.defines.push(value.into()),
                "I" => flags.folders.push(value.into()),
                "HV" => flags.language = Some(if value == "202x" { 2029 } else { number(known, value)? }),
                "auto-binding-space" => flags.auto_binding_space = Some(number(known, value)?),
                "rootsig-define" => flags.root_signature_macro = Some(value.into()),
                "force-rootsig-ver" => flags.root_signature_profile = Some(value.into()),
                _ => {
                    for (names, own) in value.split(';').map(|own| own.split_once('=').unwrap_or((own, own))) {
                        flags.exports.extend(names.split(',').map(|name| (name.into(), own.into())));
                    }
                }
            }
        }
        Ok(flags)
    }

    /// The stage and the shader model of `-T`.
    pub fn model(&self) -> Result<Option<ShaderModel>> {
        let Some(profile) = &self.profile else { return Ok(None) };
        let mut pieces = profile.split('_');
        let (prefix, major, minor) = (pieces.next().unwrap_or_default(), pieces.next(), pieces.next());
        let (kind, major) = (ShaderKind::from_prefix(prefix), major.and_then(|major| major.parse().ok()));
        let minor = match minor {
            Some("x" | "a" | "b") => Some(15),
            Some("sw") => Some(0),
            other => other.and_then(|minor| minor.parse().ok()),
        };
        let is_level = pieces.next().is_none_or(|word| word == "level");
        match major.zip(minor) {
            _ if prefix == "fx" => {
                Err(Error::foreign("an effect holds several shaders. Give one's profile with -T, and its name with -E"))
            }
            Some((major @ 1..=6, minor @ 0..=15)) if kind != ShaderKind::UNKNOWN && is_level => {
                Ok(Some(ShaderModel { kind, version: Version::new(major, minor) }))
            }
            _ => Err(Error::foreign(format!("{profile:.40} is no profile. One is written as ps_6_0 is"))),
        }
    }

    /// What DXC defines by itself, for a target or for none.
    pub(crate) fn predefined(&self, model: Option<ShaderModel>) -> Vec<String> {
        const STAGES: [(&str, u32); 9] = [
            ("PIXEL", 0),
            ("VERTEX", 1),
            ("GEOMETRY", 2),
            ("HULL", 3),
            ("DOMAIN", 4),
            ("COMPUTE", 5),
            ("LIBRARY", 6),
            ("MESH", 13),
            ("AMPLIFICATION", 14),
        ];
        if model.is_some_and(|model| model.version.major < 6) {
            return Vec::new();
        }
        let mut all = vec!["__hlsl_dx_compiler".into(), format!("__HLSL_VERSION={}", self.language.unwrap_or(2021))];
        all.extend(["__DXC_VERSION_MAJOR=1", "__DXC_VERSION_MINOR=9"].map(String::from));
        all.extend(STAGES.map(|(name, number)| format!("__SHADER_STAGE_{name}={number}")));
        all.extend(self.has_native_16_bit.then(|| "__HLSL_ENABLE_16_BIT".into()));
        if let Some(ShaderModel { kind, version }) = model {
            let target = [("STAGE", kind.0), ("MAJOR", version.major), ("MINOR", version.minor)];
            all.extend(target.map(|(name, number)| format!("__SHADER_TARGET_{name}={number}")));
        }
        all
    }
}
