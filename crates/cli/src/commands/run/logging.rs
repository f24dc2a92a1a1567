//! The operator's log, set up by Kubeflow Trainer's flags.

use std::io::{self, IsTerminal};
use std::num::NonZeroU8;
use std::{env, fmt};

use anyhow::{Context, Result};
use clap::{Args, ValueEnum};
use k8s_openapi::jiff::Timestamp;
use tracing::field::Field;
use tracing_subscriber::EnvFilter;
use tracing_subscriber::field::MakeExt;
use tracing_subscriber::fmt::format::{Writer, debug_fn};
use tracing_subscriber::fmt::time::FormatTime;

use crate::terminal::printable;

const OPERATOR_DEBUG: &str = "info,trainyard_operator=debug";

#[derive(Args)]
#[command(next_help_heading = "Logging")]
#[expect(clippy::struct_field_names, reason = "they are the flags' names")]
pub struct Logging {
    /// Short for --zap-log-level=debug
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    zap_devel: Option<bool>,
    /// The format
    #[arg(long, value_enum, value_name = "FORMAT", ignore_case = true, default_value_t = Encoder::Console)]
    zap_encoder: Encoder,
    /// debug, info, error, panic, or a verbosity from 1; `RUST_LOG` beats it
    #[arg(long, value_name = "LEVEL", value_parser = filter_for)]
    zap_log_level: Option<&'static str>,
    /// Accepted for Kubeflow Trainer's sake; Trainyard logs no stack traces
    #[arg(long, value_name = "LEVEL", ignore_case = true, value_parser = ["info", "error", "panic"])]
    zap_stacktrace_level: Option<String>,
    /// The form of each line's time
    #[arg(long, value_enum, value_name = "FORM", default_value_t = Clock::Iso8601)]
    zap_time_encoding: Clock,
}

#[derive(Clone, Copy, ValueEnum)]
enum Encoder {
    #[value(alias = "text")]
    Console,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Clock {
    Epoch,
    Millis,
    #[value(alias = "nanos")]
    Nano,
    Iso8601,
    Rfc3339,
    Rfc3339nano,
}

/// The filter for a `--zap-log-level`. Kubeflow Trainer's manifests set 2, so that counts as `info`.
fn filter_for(level: &str) -> Result<&'static str, &'static str> {
    match (level.to_lowercase().as_str(), level.parse().map(NonZeroU8::get)) {
        ("error" | "panic", _) => Ok("error"),
        ("info", _) | (_, Ok(..=2)) => Ok("info"),
        ("debug", _) | (_, Ok(3..=5)) => Ok(OPERATOR_DEBUG),
        (_, Ok(_)) => Ok("debug"),
        _ => Err("use debug, info, error, panic, or a number from 1"),
    }
}

impl FormatTime for Clock {
    fn format_time(&self, out: &mut Writer<'_>) -> fmt::Result {
        let now = Timestamp::now();
        match self {
            Self::Epoch => write!(out, "{}.{:06}", now.as_second(), now.subsec_microsecond()),
            Self::Millis => write!(out, "{}", now.as_millisecond()),
            Self::Nano => write!(out, "{}", now.as_nanosecond()),
            Self::Iso8601 => write!(out, "{now:.6}"),
            Self::Rfc3339 => write!(out, "{now:.0}"),
            Self::Rfc3339nano => write!(out, "{now:.9}"),
        }
    }
}

/// A field can quote a user's text. It is escaped, so that it can neither start a new line nor control a terminal.
fn write_field(out: &mut Writer<'_>, field: &Field, value: &dyn fmt::Debug) -> fmt::Result {
    if field.name() != "message" {
        write!(out, "{field}=")?;
    }
    out.write_str(&printable(&format!("{value:?}")).replace('\n', r"\n"))
}

impl Logging {
    pub fn start(&self) -> Result<()> {
        let by_flags = self.zap_log_level.unwrap_or(if self.zap_devel == Some(true) { OPERATOR_DEBUG } else { "info" });
        let filter = env::var(EnvFilter::DEFAULT_ENV).ok().filter(|it| !it.is_empty());
        let filter = EnvFilter::try_new(filter.as_deref().unwrap_or(by_flags)).context("RUST_LOG does not parse")?;
        // The controller's own span would name the job a second time on each line.
        let filter = filter.add_directive("kube_runtime::controller=warn".parse()?);
        let log = tracing_subscriber::fmt().with_env_filter(filter).with_writer(io::stderr);
        let log = log.with_timer(self.zap_time_encoding);
        match self.zap_encoder {
            Encoder::Console => {
                log.with_ansi(io::stderr().is_terminal()).fmt_fields(debug_fn(write_field).delimited(" ")).init();
            }
            Encoder::Json => log.json().flatten_event(true).with_span_list(false).init(),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn no_field_can_start_a_line_or_steer_a_terminal() {
        let (file, text) = (tempfile::NamedTempFile::new().unwrap(), "é\nERROR \u{1b}[2J\u{9b}\u{202e}");
        let log = tracing_subscriber::fmt().with_writer(file.reopen().unwrap()).with_ansi(false);
        tracing::subscriber::with_default(log.fmt_fields(debug_fn(write_field).delimited(" ")).finish(), || {
            tracing::info_span!("span", job = %text)
                .in_scope(|| tracing::info!(shown = %text, quoted = text, "{text}"));
        });
        let line = fs::read_to_string(file).unwrap();
        assert_eq!(line.matches(r"é\nERROR \u{1b}[2J\u{9b}\u{202e}").count(), 4, "{line}");
    }
}
