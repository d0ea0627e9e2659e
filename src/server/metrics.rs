//! What `/metrics` reports.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;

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
}

/// Counts as a running job while it lives, through a panic too.
pub struct Running<'a>(&'a Gauge);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.dec();
    }
}

impl Metrics {
    pub fn new() -> Self {
        let ([broken_off, received, sent], [running, waiting, reserved]): ([Counter; 3], [Gauge; 3]) =
            Default::default();
        let durations =
            Family::new_with_constructor((|| Histogram::new(exponential_buckets(0.001, 4.0, 10))) as fn() -> Histogram);
        let (mut registry, requests) = (Registry::with_prefix("framekiln"), Family::default());
        registry.register("requests", "Requests by route and status; 499 if the client left first", requests.clone());
        registry.register("request_duration_seconds", "From the headers to the last byte", durations.clone());
        registry.register("responses_broken_off", "Results that began but did not end", broken_off.clone());
        registry.register("received_bytes", "Of uploads", received.clone());
        registry.register("sent_bytes", "Of results, after compression", sent.clone());
        registry.register("jobs_running", "Jobs that are preparing or writing", running.clone());
        registry.register("jobs_waiting", "Requests that wait for room", waiting.clone());
        registry.register("memory_reserved_bytes", "By uploads and jobs", reserved.clone());
        Self { registry, requests, durations, broken_off, received, sent, running, waiting, reserved }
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
        let mut text = String::new();
        // A string takes every byte.
        let _ = prometheus_client::encoding::text::encode(&mut text, &self.registry);
        text
    }
}
