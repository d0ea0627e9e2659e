//! The files that a model takes further clips from: single ones, zips of them and folders.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashSet;

use super::zip::Zip;
use super::{Kind, NamedFile, Names, SideFiles, Source, disk, walk};
use crate::text::quoted_list;
use crate::{Budget, Error, ErrorCode, Result};

const EXTENSIONS: [&str; 5] = ["glb", "gltf", "vrm", "vrma", "zip"];

impl Source {
    /// Adds the clips of a glTF, a `.vrma`, or all those in a zip or a folder. They follow the model's own.
    ///
    /// Side files may lie under `root`, which by default is each file's own folder.
    ///
    /// ```
    /// use framekiln::{Bake, BakeOptions, Budget, Source};
    ///
    /// let budget = Budget::default();
    /// let mut source = Source::from_bytes("hero.glb", std::fs::read("samples/ember.glb")?, &budget)?;
    /// source.add_clips_from_path("samples/ember.glb".as_ref(), None, &budget)?;
    /// let bake = Bake::new(&source, &BakeOptions::default(), &budget)?;
    /// assert!(bake.clips().any(|(name, _)| name == "Walk_2"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_clips_from_path(&mut self, path: &Path, root: Option<&Path>, budget: &Budget) -> Result<()> {
        if !path.is_dir() {
            let found = read_path(path, root, budget)?;
            return self.add_clips(found, &[&path.display().to_string()]);
        }
        // The model may lie among its clips.
        let mut seen: HashSet<_> = self.path.iter().filter_map(|own| own.canonicalize().ok()).collect();
        let mut is_new = |path: &Path| path.canonicalize().is_ok_and(|real| seen.insert(real));
        let mut found = Vec::new();
        for path in walk::files_under(path)?.into_iter().filter(|path| may_have_clips(path) && is_new(path)) {
            found.extend(read_path(&path, root, budget)?);
        }
        self.add_clips(found, &[&path.display().to_string()])
    }

    /// Adds the clips of the glTFs and zips among `files`, after the model's own. The other files are their side files.
    pub fn add_clips_from_files(&mut self, files: Vec<NamedFile>, budget: &Budget) -> Result<()> {
        let names = Names::new(files.iter().map(|file| file.name.clone()).collect());
        let kinds = names.kinds(|index| Ok(Kind::of(&files[index].bytes)))?;
        let contents = files.iter().map(|file| file.bytes.clone()).collect();
        let side_files = Arc::new(SideFiles::Given { names, contents });
        let mut found = Vec::new();
        for (file, kind) in files.iter().zip(kinds) {
            // A lone file is meant as clips, whatever it is, and its reader will say what is wrong with it.
            if kind.is_model() || kind == Kind::Zip || files.len() == 1 {
                found.extend(Self::new(file.clone(), kind, Arc::clone(&side_files), None).models(budget)?);
            }
        }
        self.add_clips(found, &files.iter().map(|file| file.name.as_str()).collect::<Vec<_>>())
    }

    fn add_clips(&mut self, found: Vec<Self>, searched: &[&str]) -> Result<()> {
        if found.is_empty() {
            let cause = format!("`clips_from` finds no glTF in {}", quoted_list(searched.iter().copied()));
            return Err(Error::new(ErrorCode::WrongFiles, cause));
        }
        self.clip_sources.extend(found);
        Ok(())
    }

    pub(crate) fn clip_sources(&self) -> &[Self] {
        &self.clip_sources
    }

    /// The models in this source, in the order of their names, if it is a zip; otherwise the source itself.
    fn models(self, budget: &Budget) -> Result<Vec<Self>> {
        if self.kind != Kind::Zip {
            return Ok(vec![self]);
        }
        let open = || {
            let zip = Zip::open(self.main.bytes.clone(), budget)?;
            let mut files = Vec::new();
            for (index, kind) in zip.kinds(budget)?.into_iter().enumerate().filter(|(_, kind)| kind.is_model()) {
                files.push((NamedFile { name: zip.names().get(index).into(), bytes: zip.read(index, budget)? }, kind));
            }
            files.sort_by(|(a, _), (b, _)| a.name.cmp(&b.name));
            let side_files = Arc::new(SideFiles::Zip(zip));
            let source = |(file, kind)| Self::new(file, kind, Arc::clone(&side_files), self.path.clone());
            Ok(files.into_iter().map(source).collect())
        };
        open().map_err(|error: Error| error.in_file(self.name()))
    }
}

fn read_path(path: &Path, root: Option<&Path>, budget: &Budget) -> Result<Vec<Source>> {
    let content = disk::read_path(path, budget).map_err(|error| error.in_file(path.display()))?;
    Source::in_folder(path, content, root).models(budget)
}

fn may_have_clips(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
