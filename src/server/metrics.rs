//! What `/metrics` reports.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry};

use super::admission::Admission;

type Labels<const N: usize> = [(&'static str, String); N];

pub struct Metrics {
    registry: Registry,
    requests: Family<Labels<2>, Counter>,
    durations: Family<Labels<1>, Histogram, fn() -> Histogram>,
    pub broken_off: Counter,
    pub received: Counter,
    pub sent: Counter,
    running: Gauge,
    waiting: Gauge,
    reserved: Gauge,
    dropped_log_lines: Counter,
    /// Asks the log, which belongs to the program and not to the service, how many lines it has dropped.
    pub count_dropped_log_lines: OnceLock<Box<dyn Fn() -> usize + Send + Sync>>,
}

/// Counts one running job until it is dropped, which also happens in a panic.
pub struct Running<'a>(&'a Gauge);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new() -> Self {
        // From 1 ms to 4 minutes.
        let histogram: fn() -> Histogram = || Histogram::new(exponential_buckets(0.001, 4.0, 10));
        let mut registry = Registry::with_prefix("framekiln");
        let all = &mut registry;
        let dropped_log_lines = register(all, "log_lines_dropped", "Because standard error was not read in time");
        let durations = Family::new_with_constructor(histogram);
        all.register("request_duration_seconds", "From the headers to the last byte", durations.clone());
        Self {
            requests: register(all, "requests", "Requests by route and status; 499 if the client left first"),
            durations,
            broken_off: register(all, "responses_broken_off", "Results that began but did not end"),
            received: register(all, "received_bytes", "Of uploads"),
            sent: register(all, "sent_bytes", "Of results, after compression"),
            running: register(all, "jobs_running", "Jobs that are preparing or writing"),
            waiting: register(all, "jobs_waiting", "Requests that wait for memory"),
            reserved: register(all, "memory_reserved_bytes", "By uploads and jobs"),
            dropped_log_lines,
            count_dropped_log_lines: OnceLock::new(),
            registry,
        }
    }

    pub fn count_request(&self, route: &str, status: u16, duration: Duration) {
        self.requests.get_or_create(&[("route", route.into()), ("status", status.to_string())]).inc();
        self.durations.get_or_create(&[("route", route.into())]).observe(duration.as_secs_f64());
    }

    pub fn job_running(&self) -> Running<'_> {
        self.running.inc();
        Running(&self.running)
    }

    pub fn text(&self, admission: &Admission) -> String {
        self.waiting.set(admission.waiting() as i64);
        self.reserved.set(admission.reserved() as i64);
        if let Some(count) = self.count_dropped_log_lines.get() {
            self.dropped_log_lines.inner().store(count() as u64, Relaxed);
        }
        let mut text = String::new();
        // Writing to a string cannot fail.
        prometheus_client::encoding::text::encode(&mut text, &self.registry).unwrap_or(());
        text
    }
}

fn register<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}
