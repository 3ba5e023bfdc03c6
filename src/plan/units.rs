//! Estimates in words.

/// A quantity: in full while it is short, then as a power of ten.
pub(crate) fn amount(value: f64) -> String {
    match value {
        // An empty sum of floats is -0.
        0.0 => "0".into(),
        ..1e12 => format!("{value:.0}"),
        ..1e300 => format!("{value:.2e}"),
        _ => "1e300 or more".into(),
    }
}

const YEAR: f64 = 31_557_600.0;

/// Each unit's seconds, its name, and the seconds from which it is used.
const TIME_UNITS: [(f64, &str, f64); 7] = [
    (1e-6, "µs", 0.0),
    (1e-3, "ms", 1e-3),
    (1.0, "s", 1.0),
    (60.0, "min", 120.0),
    (3600.0, "hours", 7200.0),
    (86400.0, "days", 172_800.0),
    (YEAR, "years", YEAR),
];

pub(crate) fn time(seconds: f64) -> String {
    let too_large = TIME_UNITS[1..].iter().filter(|&&(_, _, from)| seconds < from).count();
    let (unit, name, _) = TIME_UNITS[TIME_UNITS.len() - 1 - too_large];
    let count = seconds / unit;
    if count < 10.0 { format!("{count:.1} {name}") } else { format!("{} {name}", amount(count)) }
}

pub(crate) fn memory(bytes: f64) -> String {
    if bytes < 1e18 {
        bytesize::ByteSize(bytes as u64).display().si().to_string()
    } else {
        format!("{} bytes", amount(bytes))
    }
}

/// The seconds in a text from [`time`].
pub(super) fn read_time(text: &str) -> Option<f64> {
    let (unit, _, _) = TIME_UNITS.into_iter().find(|(_, name, _)| text.rsplit(' ').next() == Some(name))?;
    Some(leading_number(text)? * unit)
}

/// The bytes in a text from [`memory`].
pub(super) fn read_memory(text: &str) -> Option<f64> {
    if text.ends_with("bytes") { leading_number(text) } else { Some(text.parse::<bytesize::ByteSize>().ok()?.0 as f64) }
}

fn leading_number(text: &str) -> Option<f64> {
    text.split(' ').next()?.parse().ok()
}
