//! Takes the animations out of an archive, as JSON.

use bytes::Bytes;
use serde::Deserialize;

use super::{animation_type, unpacked_paths, warning_for_broken, warning_for_nested};
use crate::error::At;
use crate::j3d::AnimationFile;
use crate::j3d::rarc::{Member, Rarc};
use crate::model::Catalog;
use crate::output::names::with_suffix;
use crate::output::{MayReplace, OutputFile};
use crate::text::counted;
use crate::warning::{Warnings, refuse_if_strict};
use crate::{Budget, Error, ErrorCode, Prepared, Result, Source, Warning, parallel};

/// What is taken out of an archive.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
#[cfg_attr(feature = "server", derive(utoipa::ToSchema))]
pub struct UnpackOptions {
    /// Only these members: a path, a name or a glob.
    #[cfg_attr(feature = "cli", arg(long, value_name = "PATTERN"))]
    pub member: Vec<String>,
    /// Also take out the members that are no animations, as they are.
    #[cfg_attr(feature = "cli", arg(long))]
    pub all: bool,
    /// Refuse an archive that has a warning.
    #[cfg_attr(feature = "cli", arg(long))]
    pub strict: bool,
}

/// What becomes of one member.
struct Unpacked {
    /// The member's JSON. `None` if the member is no sound animation.
    json: Option<Bytes>,
    warning: Option<Warning>,
}

/// Gives each animation of a RARC archive as JSON, at its path, as `POST /unpack` and `framekiln unpack` do.
///
/// ```
/// use framekiln::{Budget, Source, UnpackOptions, unpack};
///
/// let budget = Budget::default();
/// let source = Source::from_path("samples/pond.szs".as_ref(), None, &budget)?;
/// let folder = tempfile::tempdir()?;
/// unpack(&source, &UnpackOptions::default(), &budget)?.save(folder.path())?;
/// assert!(folder.path().join("map/sea.btk.json").exists());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn unpack(source: &Source, options: &UnpackOptions, budget: &Budget) -> Result<Prepared> {
    prepare(source, options, budget).map_err(|error| error.in_file(source.name()))
}

fn prepare(source: &Source, options: &UnpackOptions, budget: &Budget) -> Result<Prepared> {
    if source.j3d_model().is_some() {
        return Err(Error::in_option("model", "goes with `inspect` and `pack`, which check the animations"));
    }
    let archive = super::open(source, budget)?;
    let chosen = choose(&archive, &options.member, budget)?;
    let unpacked = parallel::try_map(&chosen, |&index| unpack_member(&archive.members[index], budget))?;

    let paths = unpacked_paths(&archive);
    let animation_count = unpacked.iter().filter(|member| member.json.is_some()).count();
    let mut files = Vec::new();
    let mut warnings = Warnings::default();
    for (index, Unpacked { json, warning }) in chosen.into_iter().zip(unpacked) {
        let member = &archive.members[index];
        // With `all`, an archive inside is taken out, which is what the warning asks for.
        let warning = warning.or_else(|| warning_for_nested(member).filter(|_| !options.all));
        warnings.add_all_at(&member.path, warning.as_slice());
        match json {
            Some(json) => files.push(OutputFile::in_memory(paths[index].json.clone().unwrap_or_default(), json)),
            None if options.all => files.push(OutputFile::in_memory(&paths[index].stored, member.bytes.clone())),
            None => {}
        }
    }
    let warnings = warnings.finish();
    if files.is_empty() {
        return Err(nothing_to_unpack(options, &warnings));
    }
    refuse_if_strict(options.strict, &warnings)?;

    let mut summary = counted(animation_count, "animation");
    if options.all {
        summary += &format!(", {}", counted(files.len() - animation_count, "other member"));
    }
    let prepared = Prepared::bundle(&with_suffix(source.stem(), ""), files, None, summary, warnings);
    budget.check_output(prepared.expected_size(), "choose fewer with `member`")?;
    Ok(prepared.replacing(MayReplace::UnpackedFiles).within(budget, budget.reservation()))
}

/// The members that the patterns match, by path or else by name, in the archive's order.
fn choose(archive: &Rarc, patterns: &[String], budget: &Budget) -> Result<Vec<usize>> {
    let by_path = Catalog::new("member", archive.members.iter().map(|member| member.path.clone()).collect());
    let by_name = Catalog::new("member", archive.members.iter().map(|member| member.name.clone()).collect());
    let mut is_chosen = vec![patterns.is_empty(); archive.members.len()];
    for pattern in patterns {
        let mut found = by_name.matches(pattern, budget)?;
        if found.is_empty() || pattern.contains('/') {
            found = by_path.find("member", pattern, budget)?;
        }
        found.into_iter().for_each(|index| is_chosen[index] = true);
    }
    Ok((0..is_chosen.len()).filter(|&index| is_chosen[index]).collect())
}

fn unpack_member(member: &Member, budget: &Budget) -> Result<Unpacked> {
    if animation_type(&member.bytes).is_none() {
        return Ok(Unpacked { json: None, warning: None });
    }
    match to_json(member, budget) {
        Ok(json) => Ok(Unpacked { json: Some(json), warning: None }),
        Err(error) => Ok(Unpacked { json: None, warning: Some(warning_for_broken(error).at(&member.path)?) }),
    }
}

fn to_json(member: &Member, budget: &Budget) -> Result<Bytes> {
    let mut memory = budget.reservation();
    let mut json = AnimationFile::from_binary(&member.bytes, budget, &mut memory)?.to_json(None).into_bytes();
    json.shrink_to_fit();
    Ok(budget.reserve(json.len(), 1, "its JSON")?.attach(json))
}

fn nothing_to_unpack(options: &UnpackOptions, warnings: &[Warning]) -> Error {
    let subject = if options.member.is_empty() { "the archive has" } else { "`member` chooses" };
    let cause = match options.all {
        true => "the archive has no members".into(),
        false => format!("{subject} no animation; `all` takes out the other members"),
    };
    let error = Error::new(ErrorCode::NothingToUnpack, cause);
    warnings.first().map_or(error.clone(), |warning| error.with_hint(&warning.message))
}
