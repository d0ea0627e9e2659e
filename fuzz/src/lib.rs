//! What must hold for any input: a refusal, or an output that is whole.

use std::sync::LazyLock;

use framekiln::btk::Btk;
use framekiln::{Bake, BakeOptions, BtkFormat, BtkOptions, Budget, ErrorCode, Inspection, Limits, NamedFile};
use framekiln::{PackOptions, Prepared, Result, Source, UnpackOptions};

/// Small limits, so that memory which escapes them meets the fuzzer's own cap.
fn budget() -> Budget {
    Budget::new(Limits { max_decoded: 16 << 20, max_output: 1 << 20, max_work: 4 << 20 })
}

fn write(prepared: Result<Prepared>) -> Option<Vec<u8>> {
    let prepared = prepared.ok()?;
    let mut bytes = Vec::new();
    prepared.write(&mut bytes).unwrap();
    if prepared.media_type() == "application/json" {
        serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).unwrap();
    }
    Some(bytes)
}

/// Inside a pool of one, a job never changes threads, and runs several times as often.
fn on_this_thread(job: impl FnOnce() + Send) {
    static POOL: LazyLock<rayon::ThreadPool> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap());
    POOL.install(job);
}

fn source(bytes: &[u8]) -> Option<Source> {
    Source::from_bytes("input", bytes.to_vec(), &budget()).ok()
}

pub fn bake(bytes: &[u8], options: &BakeOptions) {
    let Some(source) = source(bytes) else { return };
    on_this_thread(|| {
        write(Bake::new(&source, options, &budget()).map(Bake::into_prepared));
        write(framekiln::inspect(&source, options, &budget()).map(Inspection::into_prepared));
    });
}

fn convert_to(format: BtkFormat, speed: Option<f64>, bytes: &[u8]) -> Option<Vec<u8>> {
    let options = BtkOptions { format: Some(format), speed, ..BtkOptions::default() };
    write(framekiln::convert_btk(&source(bytes)?, &options, &budget()))
}

/// Every format is written, and a BTK that was written reads back and is written the same again.
pub fn convert(bytes: &[u8]) {
    convert_to(BtkFormat::Frames, None, bytes);
    convert_to(BtkFormat::Gltf, None, bytes).and_then(|glb| convert_to(BtkFormat::Btk, None, &glb));
    if let Some(binary) = convert_to(BtkFormat::Btk, None, bytes).filter(|binary| binary.starts_with(b"J3D1btk1")) {
        let json = Btk::from_bytes(&binary).unwrap().to_json(None).unwrap();
        assert_eq!(Btk::from_json(json.as_bytes()).unwrap().0.to_bytes().unwrap(), binary);
    }
}

/// An animation of any type plays the same as JSON and as a binary file, and can change its speed.
pub fn convert_animation(bytes: &[u8]) {
    let Some(json) = convert_to(BtkFormat::Json, None, bytes) else { return };
    convert_to(BtkFormat::Btk, Some(1.7), bytes);
    let frames = |bytes: &[u8]| convert_to(BtkFormat::Frames, None, bytes);
    let from_json = convert_to(BtkFormat::Btk, None, &json).and_then(|binary| frames(&binary));
    if let (Some(expected), Some(from_json)) = (frames(bytes), from_json) {
        assert!(from_json == expected);
    }
}

/// A J3D model is described, and the sample's animations are checked against it.
pub fn check_against(model: &[u8]) {
    static POND: LazyLock<Source> = LazyLock::new(|| source(include_bytes!("../../samples/pond.szs")).unwrap());
    let Some(model) = source(model) else { return };
    let inspect = |source: &Source| framekiln::inspect(source, &BakeOptions::default(), &budget());
    on_this_thread(|| {
        if write(inspect(&model).map(Inspection::into_prepared)).is_some() {
            let mut pond = POND.clone();
            pond.set_model(model);
            write(inspect(&pond).map(Inspection::into_prepared));
        }
    });
}

/// An archive takes back its own members without a change. With one replaced and one added, the others stay.
pub fn edit_archive(bytes: &[u8]) {
    on_this_thread(|| {
        let Some(archive) = source(bytes) else { return };
        let inspection = framekiln::inspect(&archive, &BakeOptions::default(), &budget());
        let Some(members) = inspection.ok().and_then(members_of) else { return };
        let all = UnpackOptions { all: true, ..UnpackOptions::default() };
        let Some(zip) = write(framekiln::unpack(&archive, &all, &budget())) else { return };
        if let Some(unchanged) = pack(bytes, &[("all.zip", &zip)]) {
            assert!(unchanged == bytes);
        }

        let (replaced_path, _) = &members[bytes.len() % members.len()];
        let Some(edited) = pack(bytes, &[(&format!("./{replaced_path}"), &[7; 41]), ("new/file", &[8; 3])]) else {
            return;
        };
        let after = match framekiln::inspect(&source(&edited).unwrap(), &BakeOptions::default(), &budget()) {
            Err(error) if error.code() == ErrorCode::LimitExceeded => return,
            inspection => members_of(inspection.unwrap()).unwrap(),
        };
        assert!(members.iter().filter(|member| !after.contains(member)).count() <= 2);
    });
}

/// Each member's path and size.
fn members_of(inspection: Inspection) -> Option<Vec<(String, usize)>> {
    let Inspection::Archive(archive) = inspection else { return None };
    Some(archive.members.into_iter().map(|member| (member.path, member.bytes)).collect())
}

fn pack(archive: &[u8], files: &[(&str, &[u8])]) -> Option<Vec<u8>> {
    let mut source = source(archive)?;
    let files = files.iter().map(|(name, bytes)| NamedFile { name: name.to_string(), bytes: bytes.to_vec().into() });
    source.add_replacements_from_files(files.collect(), &budget()).ok()?;
    write(framekiln::pack(&source, &PackOptions { add: true, strict: false }, &budget()))
}
