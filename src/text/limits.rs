//! Limits of memory and time, as the command and Python take them.

use std::time::Duration;

pub(crate) fn bytes(text: &str) -> Result<u64, String> {
    let size = text.parse::<bytesize::ByteSize>().map_err(|_| "write a size like 500M, 2G or 2GiB")?;
    Ok(size.as_u64())
}

/// `None` is no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TimeLimit(pub Option<Duration>);

pub(crate) fn time_limit(text: &str) -> Result<TimeLimit, String> {
    let lower = text.to_ascii_lowercase();
    let seconds = lower.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    match seconds.or_else(|| humantime::parse_duration(&lower).ok()) {
        None if lower != "none" => Err("write a span like 90s, 10m or 3d, or none".into()),
        limit => Ok(TimeLimit(limit)),
    }
}
