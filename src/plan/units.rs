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

pub(crate) fn time(seconds: f64) -> String {
    const YEAR: f64 = 31_557_600.0;
    let (unit, name) = match seconds {
        ..1e-3 => (1e-6, "µs"),
        ..1.0 => (1e-3, "ms"),
        ..120.0 => (1.0, "s"),
        ..7200.0 => (60.0, "min"),
        ..172_800.0 => (3600.0, "hours"),
        ..YEAR => (86400.0, "days"),
        _ => (YEAR, "years"),
    };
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
