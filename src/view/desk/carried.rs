//! The source that a link carries in its fragment, so that it opens anywhere and reaches no server.
//!
//! `sources=` is a version and that version's records, in postcard, deflated, in base64 for URLs. Users store links, so
//! a version's records never change. `hlsl=` is one text as it is, for links that are written by other means.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use percent_encoding::utf8_percent_encode;

use super::{
    Desk, Opening,
    link::{ESCAPED, decoded, values},
};
use crate::{
    base::limits,
    file::{Draft, Settings},
    format::container::SourceFile,
    workspace::{Arrival, Build, FileId, text_path},
};

/// Every browser takes an address with this many characters, though not every chat does.
pub const MOST_CARRIED: usize = 60_000;
/// Texts of more bytes than this are not even tried.
const MOST_TEXT_BYTES: usize = 8 * MOST_CARRIED;
const MOST_FILES: usize = 16;
const VERSION: u32 = 1;
const OWN_KEYS: [&str; 4] = ["sources", "hlsl", "profile", "flags"];
const PATH_KEYS: [&str; 4] = ["shader", "member", "before", "after"];

/// Each distinct text's name and text; and each file's path, its texts by position, and its settings.
type Records = (Vec<(String, String)>, Vec<(String, Vec<usize>, Settings)>);

fn unpack(packed: &str) -> Option<Records> {
    let deflated = BASE64_URL_SAFE_NO_PAD.decode(packed).ok()?;
    let bytes = miniz_oxide::inflate::decompress_to_vec_zlib_with_limit(&deflated, 2 * MOST_TEXT_BYTES).ok()?;
    let (version, records): (u32, Records) = postcard::from_bytes(&bytes).ok()?;
    let size = |file: &(_, Vec<usize>, _)| {
        file.1.iter().map(|&at| Some(1 + records.0.get(at)?.1.len() as u64)).sum::<Option<u64>>()
    };
    let size: Option<u64> = records.1.iter().map(size).sum::<Option<u64>>();
    let is_sound = records.1.len() <= MOST_FILES && size.is_some_and(|size| limits::HLSL_BYTES.check(size).is_ok());
    (version == VERSION && is_sound).then_some(records)
}

impl Desk {
    /// The sources among the file on screen, its pipeline and what it is compared with.
    fn carried_builds(&self) -> Vec<&Build> {
        let compared = self.route.sides.iter().flatten().filter_map(|side| self.workspace.current(side.file));
        let mut builds: Vec<&Build> = Vec::new();
        for build in self.current().into_iter().chain(self.members()).chain(compared) {
            if build.draft().is_some() && !builds.contains(&build) {
                builds.push(build);
            }
        }
        builds
    }

    /// The [link](Self::link), with the source that the view rests on. `None` if that is too long for an address.
    pub fn link_with_source(&self) -> Option<String> {
        let (mut link, builds) = (self.link(), self.carried_builds());
        if builds.is_empty() || self.gone.is_some() {
            return Some(link);
        }
        let (mut texts, mut files): (Vec<(&str, &str)>, _) = (Vec::new(), Vec::new());
        for (build, draft) in builds.iter().filter_map(|build| Some((build, build.draft()?))) {
            let mut positions = Vec::new();
            for text in draft.texts().iter().map(|file| (file.name.as_str(), file.text.as_str())) {
                positions.push(texts.iter().position(|known| *known == text).unwrap_or(texts.len()));
                texts.extend((!texts.contains(&text)).then_some(text));
            }
            files.push((&*build.path, positions, &draft.settings));
        }
        if texts.iter().map(|text| text.1.len()).sum::<usize>() > MOST_TEXT_BYTES || files.len() > MOST_FILES {
            return None;
        }
        let bytes = postcard::to_allocvec(&(VERSION, texts, files)).ok()?;
        link += "&sources=";
        BASE64_URL_SAFE_NO_PAD.encode_string(miniz_oxide::deflate::compress_to_vec_zlib(&bytes, 6), &mut link);
        (link.len() <= MOST_CARRIED).then_some(link)
    }

    /// Opens the source that a link carries. Gives the link that leads to it here, and its files, or says what is wrong.
    ///
    /// An open file is never changed: a text that differs from it becomes another. But `is_own` says that this page has
    /// written the link, as for Back, and then what is open is newer.
    pub fn open_carried(&mut self, link: &str, is_own: bool, time: u64) -> Result<(String, Vec<FileId>), &'static str> {
        let value = |key| values(link, key).last();
        let (texts, files) = match (value("sources"), value("hlsl")) {
            (Some(packed), _) => unpack(&packed).ok_or("its source is cut off or damaged, or of a later dxlens")?,
            (_, Some(text)) => {
                let (entry, profile) = (value("entry").unwrap_or_default(), value("profile").unwrap_or_default());
                let path = value("shader").unwrap_or_else(|| "linked.hlsl".into());
                (vec![(path.clone(), text)], vec![(path, vec![0], Settings { entry, profile, flags: value("flags") })])
            }
            _ => return Ok((link.into(), Vec::new())),
        };
        let read = |(path, positions, settings): (String, Vec<usize>, Settings)| {
            let own =
                positions.iter().filter_map(|&at| texts.get(at)).map(|own| SourceFile::new(own.0.clone(), &own.1));
            Arrival { path, url: None, file: Draft::read(own.collect(), settings, false, None).into() }
        };
        let arrivals = Vec::from_iter(files.into_iter().map(read));
        let path_here = |path: &str| {
            let text = text_path(path);
            let numbered = |path: &str, number: u32| {
                if number == 1 { path.to_owned() } else { path.replacen(text, &format!("{text} ({number})"), 1) }
            };
            let is_free = |&number: &u32| {
                arrivals.iter().filter(|own| text_path(&own.path) == text).all(|own| {
                    let path = numbered(&own.path, number);
                    let is_alike = |open: &Build| {
                        if *open.path == path {
                            open.is_same_as(&own.file)
                        } else {
                            text_path(&open.path) != text_path(&path) || open.bytes() == own.file.bytes()
                        }
                    };
                    self.workspace.files().all(|file| is_alike(&file.current))
                })
            };
            numbered(path, (1..).find(|number| is_own || is_free(number)).unwrap_or(1))
        };
        let paths = Vec::from_iter(arrivals.iter().map(|own| (own.path.clone(), path_here(&own.path))));
        let mut pieces = Vec::new();
        for piece in link.trim_start_matches('#').split('&') {
            let (key, value) = piece.split_once('=').unwrap_or((piece, ""));
            let moved = paths.iter().find(|own| PATH_KEYS.contains(&key) && own.0 == decoded(value));
            let moved = moved.map(|own| format!("{key}={}", utf8_percent_encode(&own.1, ESCAPED)));
            pieces.extend((!OWN_KEYS.contains(&key)).then(|| moved.unwrap_or_else(|| piece.into())));
        }
        let first = paths.first().filter(|_| value("shader").is_none());
        pieces.extend(first.map(|own| format!("shader={}", utf8_percent_encode(&own.1, ESCAPED))));
        let ids = Vec::from_iter(paths.iter().map(|own| FileId::of(&own.1)));
        for (arrival, (_, path)) in arrivals.into_iter().zip(paths) {
            let id = FileId::of(&path);
            if self.workspace.file(id).is_none() && !(is_own && self.workspace.closed(id).is_some()) {
                self.open(vec![Arrival { path, ..arrival }], Opening::Quiet, time);
            }
        }
        Ok((pieces.join("&"), ids))
    }
}
