//! Puts files into an archive, and leaves all else in it as it is.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::change::{Converted, convert};
use super::check::{check, warning_for_moved};
use super::matching::{Matcher, Placed};
use crate::j3d::rarc::{Edit, Rarc, Target};
use crate::output::names::with_suffix;
use crate::output::{MayReplace, OutputFile};
use crate::text::{counted, quoted_list};
use crate::warning::refuse_if_strict;
use crate::{Budget, Error, ErrorCode, Prepared, Result, Source, compression, parallel};

/// How files are put into an archive.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct PackOptions {
    /// Add the files that match no member.
    #[cfg_attr(feature = "cli", arg(long))]
    pub add: bool,
    /// Refuse a changed member that has a warning.
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

/// Gives a RARC archive with the source's replacements in it, as `POST /pack` and `framekiln pack` do.
///
/// ```
/// use framekiln::{Budget, NamedFile, PackOptions, Source, pack};
///
/// let budget = Budget::default();
/// let mut source = Source::from_path("samples/pond.szs".as_ref(), None, &budget)?;
/// let json = r#"{"duration": 30, "animations": [{"material_name": "water", "translation_u": [[0, 0], [30, 1]]}]}"#;
/// let file = NamedFile { name: "sea.btk.json".into(), bytes: json.into() };
/// source.add_replacements_from_files(vec![file], &budget)?;
/// let packed = pack(&source, &PackOptions::default(), &budget)?;
/// assert_eq!(packed.summary(), "1 member replaced");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn pack(source: &Source, options: &PackOptions, budget: &Budget) -> Result<Prepared> {
    prepare(source, options, budget).map_err(|error| error.in_file(source.name()))
}

fn prepare(source: &Source, options: &PackOptions, budget: &Budget) -> Result<Prepared> {
    let archive = super::open(source, budget)?;
    let placed = place_files(source, &archive, options.add)?;
    let placed: Vec<&Placed> = placed.iter().collect();
    let converted = parallel::try_map(&placed, |placed| {
        convert(placed, &archive, budget).map_err(|error| error.in_file(&placed.file.name))
    })?;
    let converted = one_for_each_target(converted)?;
    let to_edit = |file: &Converted| Some(Edit { target: file.placed.target.clone(), bytes: file.change.clone()? });
    let edits: Vec<Edit> = converted.iter().filter_map(to_edit).collect();

    let (mut warnings, mut notes) = check(source, &archive, &converted, &edits, budget)?;
    notes.extend(note_on_lowered(&archive, &converted));
    let written = if edits.is_empty() { None } else { Some(archive.write(&edits, budget)?) };
    warnings.extend(written.as_ref().and_then(|written| warning_for_moved(&written.moved)));
    refuse_if_strict(options.strict, &warnings)?;

    let bytes = match written {
        Some(written) => compression::pack_like(source.bytes(), written.bytes, budget)?,
        // Packing again would give other bytes than the packer that made the archive.
        None => source.bytes().clone(),
    };
    let file = OutputFile::in_memory(with_suffix(source.file_name(), ""), bytes);
    let prepared = Prepared::file(file, "application/octet-stream", summary(&edits), warnings).with_notes(notes);
    budget.check_output(prepared.expected_size(), "use a smaller archive")?;
    Ok(prepared
        .replacing(MayReplace::ArchiveWith(telling_paths(&archive, &edits)))
        .within(budget, budget.reservation()))
}

fn note_on_lowered(archive: &Rarc, converted: &[Converted]) -> Option<String> {
    let lowered = converted.iter().map(|file| file.placed).filter(|placed| placed.is_lowered);
    let paths = quoted_list(lowered.map(|placed| archive.path_of(&placed.target)));
    let reason = "the archive has no capitals, and games lower the name that they ask for";
    (!paths.is_empty()).then(|| format!("added in lower case, since {reason}: {paths}"))
}

/// The paths by which an earlier output is known: those of the input, or the added ones if the input is empty.
fn telling_paths(archive: &Rarc, edits: &[Edit]) -> Vec<String> {
    if archive.members.is_empty() {
        return edits.iter().map(|edit| archive.path_of(&edit.target).to_owned()).collect();
    }
    archive.members.iter().map(|member| member.path.clone()).collect()
}

fn place_files<'a>(source: &'a Source, archive: &Rarc, may_add: bool) -> Result<Vec<Placed<'a>>> {
    let matcher = Matcher::new(archive, may_add);
    let mut placed = Vec::new();
    for given in source.replacements() {
        placed.extend(matcher.place_all(given)?);
    }
    if placed.is_empty() {
        let cause = "there is no file to put into the archive; hidden files and backups do not count";
        return Err(Error::new(ErrorCode::WrongFiles, cause));
    }
    Ok(placed)
}

/// Keeps one file for each target, in the order of the targets. Two files for one member must agree.
fn one_for_each_target(converted: Vec<Converted>) -> Result<Vec<Converted>> {
    let mut by_target: BTreeMap<&Target, Converted> = BTreeMap::new();
    for file in converted {
        match by_target.get(&file.placed.target) {
            None => drop(by_target.insert(&file.placed.target, file)),
            Some(earlier) if earlier.change == file.change => {}
            Some(earlier) => {
                let cause = format!("{:?} is for the same member, and differs; remove one", earlier.placed.file.name);
                return Err(Error::new(ErrorCode::WrongFiles, cause).in_file(&file.placed.file.name));
            }
        }
    }
    Ok(by_target.into_values().collect())
}

fn summary(edits: &[Edit]) -> String {
    let added = edits.iter().filter(|edit| matches!(edit.target, Target::New(_))).count();
    let replaced = counted(edits.len() - added, "member");
    match (edits.len(), added) {
        (0, _) => "nothing changed".into(),
        (_, 0) => format!("{replaced} replaced"),
        _ => format!("{replaced} replaced, {added} added"),
    }
}
