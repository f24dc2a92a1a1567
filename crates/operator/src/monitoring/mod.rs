//! The health probes, the metrics endpoint, and the gauges that count jobs.

pub mod health;
pub mod job_gauges;
pub mod scrape;
mod scrape_auth;
