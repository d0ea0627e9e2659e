//! A request's files, and the source that they make.

use crate::{Budget, Error, ErrorCode, Kind, NamedFile, Result, Source};

/// What a file is for, by its field.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The file to work on, its side files, or what goes into an archive.
    Main,
    /// A file with clips for the model.
    Clips,
    /// The file that J3D animations are checked against.
    Model,
}

impl Role {
    pub fn of_field(field: &str) -> Self {
        match field {
            "clips_from" => Self::Clips,
            "model" => Self::Model,
            _ => Self::Main,
        }
    }
}

#[derive(Clone, Default)]
pub struct Files {
    main: Vec<NamedFile>,
    clips: Vec<NamedFile>,
    model: Vec<NamedFile>,
}

impl Files {
    pub fn add(&mut self, role: Role, file: NamedFile) {
        match role {
            Role::Main => self.main.push(file),
            Role::Clips => self.clips.push(file),
            Role::Model => self.model.push(file),
        }
    }

    pub fn into_source(mut self, budget: &Budget) -> Result<Source> {
        // Any field may hold the file to work on, and `model` is a natural name for a glTF's.
        let is_gltf_or_zip = |file: &NamedFile| matches!(Kind::of(&file.bytes), Kind::Glb | Kind::Gltf | Kind::Zip);
        if self.main.is_empty() || self.model.iter().any(is_gltf_or_zip) {
            self.main.append(&mut self.model);
        }
        let mut source = Source::from_files(self.main, budget)?;
        if !self.clips.is_empty() {
            source.add_clips_from_files(self.clips, budget)?;
        }
        if !self.model.is_empty() {
            source.set_model(Source::from_files(self.model, budget)?);
        }
        Ok(source)
    }

    /// Makes a source of the first archive among the files, with all the other files as its replacements.
    pub fn into_archive_with_replacements(mut self, budget: &Budget) -> Result<Source> {
        let is_archive = |file: &NamedFile| Kind::by_unpacked_signature(&file.bytes) == Some(Kind::Rarc);
        let Some(index) = self.main.iter().position(is_archive) else {
            let cause = "none of the files is a RARC archive; send one, and the files that go into it";
            return Err(Error::new(ErrorCode::WrongFiles, cause));
        };
        let archive = self.main.remove(index);
        let replacements = std::mem::replace(&mut self.main, vec![archive]);
        let mut source = self.into_source(budget)?;
        source.add_replacements_from_files(replacements, budget)?;
        Ok(source)
    }
}
