//! The service's settings. Each is a flag of `serve` and a `FRAMEKILN_*` variable.

use std::fmt;
use std::path::PathBuf;

use bytesize::ByteSize;
use humantime::Duration;

use super::Gzip;
use crate::Limits;

// The defaults, which clap and `Default` share.
const ADDRESS: &str = "127.0.0.1:8080";
const MAX_UPLOAD: ByteSize = ByteSize::mib(256);
const MAX_PARTS: usize = 1000;
const MAX_MEMORY: ByteSize = ByteSize::gib(2);
const MAX_WAITING: usize = 128;
const WAIT_TIMEOUT: Duration = seconds(30);
const HEADER_TIMEOUT: Duration = seconds(10);
const IDLE_TIMEOUT: Duration = seconds(75);
const STALL_TIMEOUT: Duration = seconds(30);
const REQUEST_TIMEOUT: Duration = seconds(600);
const DRAIN_DELAY: Duration = seconds(5);
const DRAIN_TIMEOUT: Duration = seconds(25);

const fn seconds(count: u64) -> Duration {
    Duration::new(std::time::Duration::from_secs(count))
}

/// How the service listens, and how much it takes on.
#[derive(Clone)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Settings {
    /// Where to listen. Port 0 takes any free one.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_ADDRESS", default_value = ADDRESS))]
    pub address: String,
    /// The largest request body.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_UPLOAD", value_name = "SIZE", default_value_t = MAX_UPLOAD))]
    pub max_upload: ByteSize,
    /// The most files and fields in a request.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_PARTS", value_name = "N", default_value_t = MAX_PARTS))]
    pub max_parts: usize,
    /// The memory of all uploads and jobs together. One upload may take half of it, and so may one job.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_MEMORY", value_name = "SIZE", default_value_t = MAX_MEMORY))]
    pub max_memory: ByteSize,
    /// The most requests in each queue for memory.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_WAITING", value_name = "N", default_value_t = MAX_WAITING))]
    pub max_waiting: usize,
    /// How long a request waits in a queue that does not move.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_WAIT_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = WAIT_TIMEOUT))]
    pub wait_timeout: Duration,
    /// How long a connection may take to send a request's headers.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_HEADER_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = HEADER_TIMEOUT))]
    pub header_timeout: Duration,
    /// How long a connection may stay idle between requests. Keep it above that of a balancer in front.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_IDLE_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = IDLE_TIMEOUT))]
    pub idle_timeout: Duration,
    /// How long an upload or a reader may stall.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_STALL_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = STALL_TIMEOUT))]
    pub stall_timeout: Duration,
    /// How long a whole request may take.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_REQUEST_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = REQUEST_TIMEOUT))]
    pub request_timeout: Duration,
    /// How long work is still taken after SIGTERM, so that balancers can notice /readyz.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_DRAIN_DELAY", value_name = "TIME", value_parser = parse_time, default_value_t = DRAIN_DELAY))]
    pub drain_delay: Duration,
    /// How long after SIGTERM what still runs is broken off.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_DRAIN_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = DRAIN_TIMEOUT))]
    pub drain_timeout: Duration,
    /// When a client that accepts gzip gets it.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_GZIP", value_name = "WHEN", value_enum, default_value_t))]
    pub gzip: Gzip,
    /// The bearer token that the POST routes need. Prefer the variable or the file: others can see a command line.
    #[cfg_attr(
        feature = "cli",
        arg(long, env = "FRAMEKILN_TOKEN", hide_env_values = true, conflicts_with = "token_file")
    )]
    pub token: Option<String>,
    /// A file that holds the token.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_TOKEN_FILE", value_name = "FILE"))]
    pub token_file: Option<PathBuf>,
    /// The origins whose pages may call the service, or `*`.
    #[cfg_attr(
        feature = "cli",
        arg(long, env = "FRAMEKILN_CORS_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')
    )]
    pub cors_origin: Vec<String>,
    /// The limits of each job.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub limits: Limits,
}

/// Written by hand, so that the token cannot reach a log.
impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Settings").field("address", &self.address).field("limits", &self.limits).finish_non_exhaustive()
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            address: ADDRESS.into(),
            max_upload: MAX_UPLOAD,
            max_parts: MAX_PARTS,
            max_memory: MAX_MEMORY,
            max_waiting: MAX_WAITING,
            wait_timeout: WAIT_TIMEOUT,
            header_timeout: HEADER_TIMEOUT,
            idle_timeout: IDLE_TIMEOUT,
            stall_timeout: STALL_TIMEOUT,
            request_timeout: REQUEST_TIMEOUT,
            drain_delay: DRAIN_DELAY,
            drain_timeout: DRAIN_TIMEOUT,
            gzip: Gzip::default(),
            token: None,
            token_file: None,
            cors_origin: Vec::new(),
            limits: Limits::default(),
        }
    }
}

/// Reads a time such as `30s`, `10min` or `250ms`. A bare number is seconds.
#[cfg(feature = "cli")]
fn parse_time(text: &str) -> Result<Duration, humantime::DurationError> {
    /// Longer times are cut to a year, so that adding one to the clock cannot overflow.
    const LONGEST: Duration = seconds(365 * 24 * 60 * 60);

    let given = match text.parse::<u64>() {
        Ok(count) => seconds(count),
        Err(_) => text.parse()?,
    };
    Ok(if *given < *LONGEST { given } else { LONGEST })
}
