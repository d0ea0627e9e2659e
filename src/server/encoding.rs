//! Decides whether a result is sent as gzip.
//!
//! Most clients accept gzip without being asked to. It saves two thirds of the time on a slow link, and on a fast one
//! it makes a bake several times slower. The peer's address says nothing of that behind a proxy, but how long its
//! upload kept the server waiting does.

use std::time::Duration;

use axum::http::{HeaderMap, header};

use crate::{Kind, Prepared};

/// Two cores compress about this fast, so a faster link gains nothing.
const FAST_BYTES_PER_SECOND: f64 = 200e6;
/// The bytes a second from which a browser's link counts as fast. Even to its own machine, where gzip makes it four
/// times slower, a browser uploads at little more than twice this rate.
const FAST_FOR_A_BROWSER: f64 = 60e6;
/// A header that only browsers send, and only to their own machine or over HTTPS.
const BROWSER_HEADER: &str = "sec-fetch-site";
/// The waiting that is allowed for any upload, since even a client on the same machine pauses for this long.
const USUAL_PAUSES: Duration = Duration::from_millis(5);

/// When a client that accepts gzip gets it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Gzip {
    /// If its upload came slowly, or if it prefers gzip to `identity`.
    #[default]
    Auto,
    /// Unless it prefers `identity`.
    Always,
    /// Never.
    Never,
}

/// Which results of a request are compressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compressed {
    Nothing,
    /// Every result but those that would hardly shrink, such as zips and pictures.
    Compressible,
    Everything,
}

impl Compressed {
    pub fn includes(self, prepared: &Prepared) -> bool {
        self == Self::Everything || (self == Self::Compressible && is_compressible(prepared))
    }
}

/// Whether gzip would repay its time. The floats in a bake's bundle shrink too little, and a picture not at all.
fn is_compressible(prepared: &Prepared) -> bool {
    if prepared.is_bundle() {
        return prepared.file_names().all(|name| name.ends_with(".json"));
    }
    let is_compressed = prepared.bytes().is_some_and(|bytes| Kind::of(bytes).is_compressed());
    !is_compressed && !prepared.media_type().starts_with("image/")
}

/// What a request's headers say of gzip.
#[derive(Clone, Copy)]
pub struct Accepted {
    /// The q-value of `gzip` in `Accept-Encoding`.
    gzip: f32,
    /// The q-value of `identity`. `None` if `identity` is not listed, which makes it acceptable.
    identity: Option<f32>,
    is_from_a_browser: bool,
}

impl Accepted {
    pub fn of(headers: &HeaderMap) -> Self {
        let weight = |coding| weight_of(coding, headers).or_else(|| weight_of("*", headers));
        Self {
            gzip: weight("gzip").unwrap_or(0.0),
            identity: weight("identity"),
            is_from_a_browser: headers.contains_key(BROWSER_HEADER),
        }
    }

    /// Decides which results to compress.
    /// `waited` is how long the server waited for the upload, from its first chunk on.
    pub fn choose(self, setting: Gzip, upload_bytes: u64, waited: Duration) -> Compressed {
        let fast = if self.is_from_a_browser { FAST_FOR_A_BROWSER } else { FAST_BYTES_PER_SECOND };
        let on_a_fast_link = USUAL_PAUSES + Duration::from_secs_f64(upload_bytes as f64 / fast);
        match self.identity {
            _ if setting == Gzip::Never || self.gzip <= 0.0 => Compressed::Nothing,
            Some(0.0) => Compressed::Everything,
            Some(identity) if identity > self.gzip => Compressed::Nothing,
            Some(identity) if identity < self.gzip => Compressed::Compressible,
            _ if setting == Gzip::Always || waited > on_a_fast_link => Compressed::Compressible,
            _ => Compressed::Nothing,
        }
    }
}

/// The q-value that `Accept-Encoding` gives a coding, if it lists it.
fn weight_of(coding: &str, headers: &HeaderMap) -> Option<f32> {
    let lists = headers.get_all(header::ACCEPT_ENCODING).iter().filter_map(|value| value.to_str().ok());
    let mut offers =
        lists.flat_map(|list| list.split(',')).map(|offer| offer.split_once(';').unwrap_or((offer, "q=1")));
    let (_, parameter) = offers.find(|(name, _)| name.trim().eq_ignore_ascii_case(coding))?;
    let (_, weight) = parameter.split_once('=')?;
    weight.trim().parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_compressed(accept_encoding: &str, setting: Gzip, megabytes_per_second: f64) -> bool {
        let headers = HeaderMap::from_iter([(header::ACCEPT_ENCODING, accept_encoding.parse().unwrap())]);
        let waited = Duration::from_secs_f64(4.0 / megabytes_per_second);
        Accepted::of(&headers).choose(setting, 4_000_000, waited) != Compressed::Nothing
    }

    #[test]
    fn a_client_without_a_preference_gets_gzip_only_on_a_slow_link() {
        for accepted in ["gzip, deflate", "*", "identity, GZIP", "br;q=1, gzip;q=0.5"] {
            assert!(is_compressed(accepted, Gzip::Auto, 12.5), "{accepted}");
            assert!(is_compressed(accepted, Gzip::Auto, 110.0), "{accepted}");
            assert!(!is_compressed(accepted, Gzip::Auto, 500.0), "{accepted}");
            assert!(is_compressed(accepted, Gzip::Always, 500.0), "{accepted}");
        }
    }

    #[test]
    fn a_browsers_own_slowness_is_not_taken_for_a_slow_link() {
        let mut headers = HeaderMap::from_iter([(header::ACCEPT_ENCODING, "gzip, br".parse().unwrap())]);
        headers.insert("Sec-Fetch-Site", "same-origin".parse().unwrap());
        let choose = |waited_ms| Accepted::of(&headers).choose(Gzip::Auto, 4_000_000, Duration::from_millis(waited_ms));
        assert!(choose(35) == Compressed::Nothing);
        assert!(choose(320) == Compressed::Compressible);
    }

    #[test]
    fn a_preference_counts_on_any_link_unless_gzip_is_switched_off() {
        for accepted in ["gzip, identity;q=0", "gzip, *;q=0", "gzip;q=0.9, identity;q=0.1"] {
            assert!(is_compressed(accepted, Gzip::Auto, 500.0), "{accepted}");
            assert!(!is_compressed(accepted, Gzip::Never, 12.5), "{accepted}");
        }
        for accepted in ["", "identity", "br", "gzip;q=0", "*, gzip;q=0", "gzip;q=0.5, identity"] {
            assert!(!is_compressed(accepted, Gzip::Always, 12.5), "{accepted}");
        }
    }
}
