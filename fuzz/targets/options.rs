//! Bake options as a query string, on the sample.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| if let Ok(options) = serde_html_form::from_bytes(bytes) {
    framekiln_fuzz::bake(include_bytes!("../../samples/ember.glb"), &options)
});
