//! What must hold for any input: a refusal, or an output that is whole.

use std::sync::LazyLock;

use framekiln::btk::Btk;
use framekiln::{Bake, BakeOptions, BtkFormat, BtkOptions, Budget, Limits, Prepared, Result, Source};

/// Small limits, so that memory which escapes them meets the fuzzer's own cap.
fn budget() -> Budget {
    Budget::new(Limits { max_decoded: 16 << 20, max_output: 1 << 20, max_work: 4 << 20 })
}

fn write(prepared: Result<Prepared>) -> Option<Vec<u8>> {
    let (prepared, mut bytes) = (prepared.ok()?, Vec::new());
    prepared.write(&mut bytes).unwrap();
    if prepared.media_type() == "application/json" {
        serde_json::from_slice::<serde::de::IgnoredAny>(&bytes).unwrap();
    }
    Some(bytes)
}

pub fn bake(bytes: &[u8], options: &BakeOptions) {
    // Inside a pool of one, a job never changes threads, and runs several times as often.
    static POOL: LazyLock<rayon::ThreadPool> =
        LazyLock::new(|| rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build().unwrap());
    let Ok(source) = Source::from_bytes("input", bytes.to_vec(), &budget()) else { return };
    POOL.install(|| {
        write(Bake::new(&source, options, &budget()).map(Bake::into_prepared));
        write(framekiln::inspect(&source, options, &budget()).map(framekiln::Inspection::into_prepared));
    });
}

/// Every format is written, and a BTK that was written reads back and is written the same again.
pub fn convert(bytes: &[u8]) {
    let to = |bytes: &[u8], format| {
        let source = Source::from_bytes("input", bytes.to_vec(), &budget()).ok()?;
        write(framekiln::convert_btk(&source, &BtkOptions { format: Some(format), ..BtkOptions::default() }, &budget()))
    };
    to(bytes, BtkFormat::Frames);
    to(bytes, BtkFormat::Gltf).and_then(|glb| to(&glb, BtkFormat::Btk));
    if let Some(binary) = to(bytes, BtkFormat::Btk) {
        let json = Btk::from_bytes(&binary).unwrap().to_json(None).unwrap();
        assert_eq!(Btk::from_json(json.as_bytes()).unwrap().0.to_bytes().unwrap(), binary);
    }
}
