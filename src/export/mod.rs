//! A plan becomes bytes. Each format describes its files as [`Script`]s, which are sized first and run later.

mod buffer;
mod digits;
mod entries;
mod exr;
mod floats;
mod json;
mod json_script;
mod pc2;
mod raw;
#[cfg(feature = "server")]
mod schema;
mod script;
mod skin_block;
mod vat;

use std::sync::Arc;

use crate::bake::{Format, Plan, Take};
use crate::budget::Reservation;
use crate::output::names::{BUNDLE_SUFFIX, DOCUMENT_SUFFIX, with_suffix};
use crate::output::{FileNames, OutputFile};
use crate::text::counted;
use crate::{Budget, Prepared, Result, parallel};
use entries::LongestNames;
use script::Script;
#[cfg(feature = "server")]
pub use {schema::BakedDocument, script::batch_memory};

/// The names and the descriptions of the files of one clip.
const BYTES_PER_TAKE: usize = 2048;

/// One file of the output.
struct Recipe {
    name: String,
    script: Box<dyn Fn(&Plan) -> Script + Send + Sync>,
}

impl Recipe {
    fn new(name: String, script: impl Fn(&Plan) -> Script + Send + Sync + 'static) -> Self {
        Self { name, script: Box::new(script) }
    }
}

/// The files that a plan will become, each with its expected size.
pub struct Export {
    stem: String,
    files: Vec<(Recipe, u64)>,
    budget: Budget,
    /// What writing needs.
    memory: Reservation,
}

impl Export {
    /// Refuses a model that the format cannot hold. `stem` is the input's name without its extension.
    pub fn new(plan: &Plan, stem: &str, budget: &Budget) -> Result<Self> {
        let (spans, split, mut names) = (&plan.timeline.spans, plan.options.split, FileNames::default());
        let takes: Vec<(Take, String)> = match split {
            true => {
                spans.iter().enumerate().map(|(k, span)| (plan.take(k..k + 1), names.stem_for(&span.name))).collect()
            }
            false => vec![(plan.take(0..spans.len()), names.stem_for(stem))],
        };
        let mut memory = budget.reserve(takes.len(), BYTES_PER_TAKE, "the files")?;
        let longest_names = LongestNames::of(plan);
        let mut bands = vat::Bands::default();
        let mut recipes = Vec::new();
        for (take, name) in takes {
            budget.check_cancelled()?;
            recipes.extend(match plan.options.format {
                Format::Json if split => vec![json::recipe(format!("{name}.json"), take, longest_names)],
                Format::Json => vec![json::recipe(with_suffix(stem, DOCUMENT_SUFFIX), take, longest_names)],
                Format::Raw => raw::recipes(plan, take, split.then_some(&name), longest_names),
                Format::Vat => vat::recipes(plan, take, &name, &mut bands, budget)?,
                Format::Pc2 => pc2::recipes(plan, &mut memory)?,
            });
        }
        let mut files = Vec::new();
        let mut largest_item = 0;
        for recipe in recipes {
            budget.check_cancelled()?;
            let script = (recipe.script)(plan);
            let size = script.size();
            largest_item = largest_item.max(script.largest_item());
            drop(script);
            files.push((recipe, size));
        }
        // An item's buffer grows by doubling.
        let task_bytes = largest_item.saturating_mul(2).saturating_add(plan.scratch_bytes());
        memory.add(parallel::LEAST_AHEAD, task_bytes, "writing the frames")?;
        Ok(Self { stem: with_suffix(stem, BUNDLE_SUFFIX), files, budget: budget.clone(), memory })
    }

    pub fn expected_size(&self) -> u64 {
        self.files.iter().fold(0, |sum, (_, size)| sum.saturating_add(*size))
    }

    /// `plan` must have been surveyed.
    pub fn into_prepared(self, plan: &Arc<Plan>) -> Prepared {
        let buffers = Arc::default();
        let file = |(Recipe { name, script }, size)| {
            let (plan, buffers) = (Arc::clone(plan), Arc::clone(&buffers));
            OutputFile::streamed(name, size, move |sink| script(&plan).run(&plan, &buffers, sink))
        };
        let mut files: Vec<_> = self.files.into_iter().map(file).collect();
        let counts = [
            (plan.model.clips.len(), "clip"),
            (plan.timeline.frame_count(), "frame"),
            (plan.mesh.vertex_count(), "vertex"),
        ];
        let (summary, warnings) =
            (counts.map(|(count, noun)| counted(count, noun)).join(", "), plan.model.warnings.clone());
        let prepared = match files.pop_if(|_| !plan.options.is_bundle()) {
            Some(document) => Prepared::file(document, "application/json", summary, warnings),
            None => Prepared::bundle(&self.stem, files, summary, warnings),
        };
        prepared.within(&self.budget, self.memory)
    }
}
