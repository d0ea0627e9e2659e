//! `framekiln inspect`: tables for people, JSON for programs.

mod j3d;
mod model;
mod table;

use super::arguments::Inspect;
use super::inputs::{self, Attachments};
use super::terminal;
use crate::text::Printable;
use crate::{Budget, Error, Inspection, Limits, Result};

pub fn run(arguments: &Inspect, limits: Limits) -> Result<()> {
    let files = inputs::expand_wildcards(vec![arguments.file.clone()]);
    let [file] = &files[..] else {
        let cause = "this matches several files; inspect one at a time";
        return Err(Error::option(cause).in_file(arguments.file.display()));
    };
    let budget = Budget::new(limits);
    let attachments = Attachments {
        clips_from: arguments.added.clips_from.clone(),
        model: arguments.checked.model.clone(),
        replacements: Vec::new(),
    };
    let source = inputs::open(file, &attachments, arguments.root.as_deref(), &budget)?;
    let inspection = crate::inspect(&source, &arguments.options, &budget)?;
    if arguments.json {
        return inspection.into_prepared().write(std::io::stdout()).map_err(terminal::not_printed);
    }
    terminal::print(describe(&inspection).as_bytes())
}

fn describe(inspection: &Inspection) -> String {
    let mut sections = match inspection {
        Inspection::Model(info) => model::sections(info),
        Inspection::Btk(info) => j3d::btk_sections(info),
        Inspection::Animation(info) => j3d::animation_sections(info),
        Inspection::J3dModel(info) => j3d::model_sections(info),
        Inspection::Archive(info) => j3d::archive_sections(info),
    };
    sections.push(inspection.warnings().iter().map(|warning| format!("warning: {warning}\n")).collect());
    sections.push(inspection.notes().iter().map(|note| format!("note: {}\n", Printable(note))).collect());
    sections.retain(|section| !section.is_empty());
    sections.join("\n")
}
