//! Checks the patterns that, in a batch, need only match in one of the models.

use crate::gltf::Document;
use crate::model::added::ClipFiles;
use crate::model::{Catalog, Names};
use crate::{BakeOptions, Budget, Error, ErrorCode, Result, Source};

/// The `exclude` and `loop` patterns that have matched in no model so far.
pub struct UnmatchedPatterns<'a> {
    patterns: Vec<Pattern<'a>>,
    has_read_a_model: bool,
}

struct Pattern<'a> {
    option: &'static str,
    text: &'a str,
    is_for_clips: bool,
}

impl<'a> UnmatchedPatterns<'a> {
    pub fn new(options: &'a BakeOptions) -> Self {
        let excluded = options.exclude.iter().map(|text| Pattern { option: "exclude", text, is_for_clips: false });
        let looped = options.r#loop.iter().map(|text| Pattern { option: "loop", text, is_for_clips: true });
        Self { patterns: excluded.chain(looped).collect(), has_read_a_model: false }
    }

    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Removes the patterns that match in this model. Only the model's JSON is read.
    pub fn remove_matching(&mut self, source: &Source, budget: &Budget) -> Result<()> {
        let mut names = Names::read(&Document::open(source, budget)?);
        names.clips = Catalog::new("clip", ClipFiles::open(source, &names.clips, budget)?.names);
        self.has_read_a_model = true;
        self.patterns.retain(|pattern| {
            let catalog = if pattern.is_for_clips { &names.clips } else { &names.nodes };
            catalog.matches(pattern.text, budget).is_ok_and(|found| found.is_empty())
        });
        Ok(())
    }

    /// Refuses a pattern that matched in no model, as a typing mistake. If no model could be read, the models' own
    /// errors are reported instead.
    pub fn refuse_if_any_left(&self) -> Result<()> {
        let Some(Pattern { option, text, .. }) = self.patterns.first().filter(|_| self.has_read_a_model) else {
            return Ok(());
        };
        let cause =
            format!("`{option}` {text:?} matches nothing in any of the models; `inspect` lists a model's names");
        Err(Error::new(ErrorCode::NoMatch, cause))
    }
}
