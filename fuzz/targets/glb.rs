//! The container, accessors, decoders and zip, under default options.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| framekiln_fuzz::bake(bytes, &Default::default()));
