//! Finds the files that an earlier bake left in a bundle's folder.
//!
//! Files that are named after clips stay behind when a clip is renamed or left out, and then may not fit the new ones.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::Prepared;
use super::file_kind::{BAKE_START, FileKind, RAW_BAKE_START};
use super::names::{BUNDLE_SUFFIX, DOCUMENT_SUFFIX, safe_stem};
use crate::input::Head;

/// One of the files of a bundle format.
struct Member {
    /// How its name ends. A leading dot also matches the start of the name.
    suffix: &'static str,
    content: Signature,
}

/// What tells a bundle's file from another with such a name.
enum Signature {
    /// It starts with this, leaving out spaces and quotes.
    Text(&'static str),
    Kind(FileKind),
    /// The name is distinctive enough.
    None,
}

/// The members of each format.
const FORMATS: &[&[Member]] = &[
    &[Member { suffix: ".json", content: Signature::Text(BAKE_START) }],
    &[Member { suffix: ".pc2", content: Signature::Text("POINTCACHE2") }],
    &[
        Member { suffix: ".json", content: Signature::Text(RAW_BAKE_START) },
        Member { suffix: ".frames.bin", content: Signature::None },
        Member { suffix: ".normals.bin", content: Signature::None },
        Member { suffix: ".joint_matrices.bin", content: Signature::None },
    ],
    &[
        Member { suffix: VAT_TEXTURE_SUFFIX, content: Signature::None },
        Member { suffix: ".glb", content: Signature::Kind(FileKind::GeneratedGlb) },
        Member { suffix: "-remap_info.json", content: Signature::Text("{os-remap:") },
    ],
];
const VAT_TEXTURE_SUFFIX: &str = "_vat.exr";

impl Member {
    fn matches(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let has_suffix = name.ends_with(self.suffix) || self.suffix.strip_prefix('.') == Some(&name);
        // A bake of one file is complete by itself, and may be another model's.
        if !has_suffix || name.ends_with(DOCUMENT_SUFFIX) || !path.is_file() {
            return false;
        }
        match self.content {
            Signature::Text(start) => Head::at(path).is_ok_and(|head| head.compact_text().starts_with(start)),
            Signature::Kind(kind) => FileKind::at(path).is_ok_and(|found| found == kind),
            Signature::None => true,
        }
    }
}

impl Prepared {
    /// Once a bundle is saved to `folder`: the other files there that have its format, in order.
    pub(crate) fn stale_files(&self, folder: &Path) -> Vec<PathBuf> {
        let Some(files) = self.files_in_folder(folder) else { return Vec::new() };
        if files.iter().any(|file| self.is_named_after_model(&file.name)) {
            return Vec::new();
        }
        let written = self.paths(folder);
        let Some(members) = written.iter().find_map(|path| format_of(path)) else { return Vec::new() };
        let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };

        // Real paths, since a file system may keep an old file's letter case for the new one.
        let written: HashSet<_> = written.iter().filter_map(|path| path.canonicalize().ok()).collect();
        let mut stale = Vec::new();
        for entry in entries.flatten() {
            let path = entry.path();
            let is_older = path.canonicalize().is_ok_and(|real| !written.contains(&real));
            if is_older && members.iter().any(|member| member.matches(&path)) {
                stale.push(path);
            }
        }
        stale.sort();
        stale
    }

    /// Without `split`, a VAT has its model's name, so that many models can share a folder.
    fn is_named_after_model(&self, file_name: &str) -> bool {
        let Some((model_stem, _)) = self.name.rsplit_once(BUNDLE_SUFFIX) else { return false };
        file_name.strip_suffix(VAT_TEXTURE_SUFFIX) == Some(&safe_stem(model_stem))
    }
}

fn format_of(path: &Path) -> Option<&'static [Member]> {
    FORMATS.iter().copied().find(|members| members.iter().any(|member| member.matches(path)))
}
