//! What a bake can do while its textures are decoded: all that owes nothing to colours.

use std::path::Path;
use std::sync::Arc;

use super::load::{Decoding, plan_surfaces};
use super::settings::Settings;
use crate::bake::Baked;
use crate::export::{ExportJob, Opening};
use crate::model::{Model, Surface};
use crate::{Budget, Result};

/// A head start lists the vertices twice, which pays only if the textures have so many pixels for each.
const LEAST_PIXELS_PER_VERTEX: u64 = 16;

pub struct HeadStart {
    /// Its vertices are white, and it has no faces.
    pub baked: Baked,
    pub opening: Opening,
}

impl HeadStart {
    /// `None` if the bake must wait for its colours, or would gain nothing.
    pub fn make(
        model: &Arc<Model>,
        settings: &Settings,
        output: Option<&Path>,
        decoding: &Decoding,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let of_parts = (0..model.parts.len()).map(|part| model.geometry_of(part).vertex_count() as u64);
        let vertex_count = of_parts.fold(0, u64::saturating_add);
        let is_long_wait = decoding.cost.pixels > vertex_count.saturating_mul(LEAST_PIXELS_PER_VERTEX);
        if !is_long_wait || settings.vertices_depend_on_colors() || !budget.has_spare(decoding.cost.memory) {
            return Ok(None);
        }

        let surfaces = model.geometries.iter().map(|geometry| Surface::of_vertices(geometry, budget));
        let plan = plan_surfaces(model, surfaces.collect::<Result<_>>()?, settings, budget)?;
        let job = ExportJob { stem: "", warnings: Arc::default(), budget };
        // The size that such a refusal states must include the faces, so it is left to the whole plan.
        if settings.check_size(&plan, &job).is_err() {
            return Ok(None);
        }
        let baked = settings.preflight(plan, budget)?;
        let opening = Opening::make(&*settings.exporter, &baked, &job, output, || !decoding.is_done())?;
        Ok(Some(Self { baked, opening }))
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;
    use std::fs;

    use super::*;
    use crate::{BakeOptions, LoadedModel, Prepared, Source, export};

    fn prepare_sample(turns: usize, output: Option<&Path>) -> Prepared {
        prepare_sample_within(turns, output, &Budget::default())
    }

    /// The sample, with an opening that is told `turns` times that there is time left.
    fn prepare_sample_within(turns: usize, output: Option<&Path>, budget: &Budget) -> Prepared {
        let options = BakeOptions { fps: 60.0, ..BakeOptions::default() };
        let settings = Settings::new(&options).unwrap();
        let source = Source::from_path("samples/ember.glb".as_ref(), None, budget).unwrap();
        let model = LoadedModel::load(&source, &options, budget).unwrap();
        let baked = settings.preflight(model.plan(&settings, budget).unwrap(), budget).unwrap();
        let job = model.export_job(&baked.plan, &*settings.exporter, budget);

        let asked = Cell::new(0);
        let has_time = || asked.replace(asked.get() + 1) < turns;
        let opening = Opening::make(&*settings.exporter, &baked, &job, output, has_time).unwrap();
        assert!(asked.get() > turns.min(4), "the sample's frames fill too few batches");
        export::into_prepared(&*settings.exporter, &Arc::new(baked), opening, &job).unwrap()
    }

    fn bytes_of(prepared: &Prepared) -> Vec<u8> {
        let mut bytes = Vec::new();
        prepared.write(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn an_opening_of_any_length_changes_no_byte() {
        let without = bytes_of(&prepare_sample(0, None));
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("baked.json");
        for turns in [1, 2, 3, usize::MAX] {
            let prepared = prepare_sample(turns, None);
            assert!(bytes_of(&prepared) == without, "in memory, after {turns} turns");
            assert!(bytes_of(&prepared) == without, "written again, after {turns} turns");

            prepare_sample(turns, Some(&path)).save(&path).unwrap();
            assert!(fs::read(&path).unwrap() == without, "in a file, after {turns} turns");
        }
    }

    #[test]
    fn an_opening_holds_no_more_memory_than_its_text() {
        let [without, with_all_frames] = [0, usize::MAX].map(|turns| {
            let budget = Budget::default();
            let _prepared = prepare_sample_within(turns, None, &budget);
            budget.memory_held() as usize
        });
        let text = String::from_utf8(bytes_of(&prepare_sample(0, None))).unwrap();
        let frames_bytes = text.find(r#""faces""#).unwrap();
        assert!((frames_bytes / 2..=frames_bytes).contains(&(with_all_frames - without)));
    }

    #[test]
    fn a_file_that_was_begun_goes_if_the_output_is_dropped_or_written_elsewhere() {
        let without = bytes_of(&prepare_sample(0, None));
        let [begun_in, saved_in] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let file_count = || begun_in.path().read_dir().unwrap().count();
        let begin = || prepare_sample(3, Some(&begun_in.path().join("baked.json")));

        let prepared = begin();
        assert_eq!(file_count(), 1);
        drop(prepared);
        assert!(bytes_of(&begin()) == without);
        let elsewhere = saved_in.path().join("baked.json");
        begin().save(&elsewhere).unwrap();
        assert!(fs::read(elsewhere).unwrap() == without);
        assert_eq!(file_count(), 0);
    }
}
