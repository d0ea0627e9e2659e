//! The service's settings. Each is a flag of `serve` and a `FRAMEKILN_*` variable.

use std::fmt;
use std::path::PathBuf;

use bytesize::ByteSize;
use humantime::Duration;

use super::Gzip;
use crate::Limits;

const fn seconds(count: u64) -> Duration {
    Duration::new(std::time::Duration::from_secs(count))
}

/// How the service listens, and how much it takes on.
#[derive(Clone)]
#[cfg_attr(feature = "cli", derive(clap::Args), command(about = None, long_about = None))]
pub struct Settings {
    /// Where to listen. Port 0 takes any free one.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_ADDRESS", default_value_t = Settings::default().address))]
    pub address: String,
    /// The largest request body.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_UPLOAD", value_name = "SIZE", default_value_t = Settings::default().max_upload))]
    pub max_upload: ByteSize,
    /// The most files and fields in a request.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_PARTS", value_name = "N", default_value_t = Settings::default().max_parts))]
    pub max_parts: usize,
    /// The memory of all uploads and jobs together. One upload may take half of it, and so may one job.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_MEMORY", value_name = "SIZE", default_value_t = Settings::default().max_memory))]
    pub max_memory: ByteSize,
    /// The most requests in each queue for memory.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_MAX_WAITING", value_name = "N", default_value_t = Settings::default().max_waiting))]
    pub max_waiting: usize,
    /// How long a request waits in a queue that does not move.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_WAIT_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().wait_timeout))]
    pub wait_timeout: Duration,
    /// How long a connection may take to send a request's headers.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_HEADER_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().header_timeout))]
    pub header_timeout: Duration,
    /// How long a connection may stay idle between requests. Keep it above that of a balancer in front.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_IDLE_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().idle_timeout))]
    pub idle_timeout: Duration,
    /// How long an upload or a reader may stall.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_STALL_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().stall_timeout))]
    pub stall_timeout: Duration,
    /// How long a whole request may take.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_REQUEST_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().request_timeout))]
    pub request_timeout: Duration,
    /// How long work is still taken after SIGTERM, so that balancers can notice /readyz.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_DRAIN_DELAY", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().drain_delay))]
    pub drain_delay: Duration,
    /// How long after SIGTERM what still runs is broken off.
    #[cfg_attr(feature = "cli", arg(long, env = "FRAMEKILN_DRAIN_TIMEOUT", value_name = "TIME", value_parser = parse_time, default_value_t = Settings::default().drain_timeout))]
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
            address: "127.0.0.1:8080".into(),
            max_upload: ByteSize::mib(256),
            max_parts: 1000,
            max_memory: ByteSize::gib(2),
            max_waiting: 128,
            wait_timeout: seconds(30),
            header_timeout: seconds(10),
            idle_timeout: seconds(75),
            stall_timeout: seconds(30),
            request_timeout: seconds(600),
            drain_delay: seconds(5),
            drain_timeout: seconds(25),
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
