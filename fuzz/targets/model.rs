//! A model's JSON, with the options that read the most of it, and as a texture animation.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let root_motion = Some("auto".into());
    let format = [framekiln::Format::Json, framekiln::Format::Raw, framekiln::Format::Vat][bytes.len() % 3];
    let options = framekiln::BakeOptions {
        format,
        normals: Some(true),
        uvs: true,
        weld: true,
        trim: true,
        root_motion,
        ..Default::default()
    };
    framekiln_fuzz::bake(bytes, &options);
    framekiln_fuzz::convert(bytes);
});
