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

/// Each unit's seconds, its name, and the seconds from which it is used. What rounds to 1000 takes the next unit.
const TIME_UNITS: [(f64, &str, f64); 7] = [
    (1e-6, "µs", 0.0),
    (1e-3, "ms", 0.9995e-3),
    (1.0, "s", 0.9995),
    (60.0, "min", 120.0),
    (3600.0, "hours", 7200.0),
    (86400.0, "days", 172_800.0),
    (YEAR, "years", YEAR),
];

pub(crate) fn time(seconds: f64) -> String {
    let too_large = TIME_UNITS[1..].iter().filter(|&&(_, _, from)| seconds < from).count();
    let (unit, name, _) = TIME_UNITS[TIME_UNITS.len() - 1 - too_large];
    let count = seconds / unit;
    // From 9.95 on, one decimal would round to 10.0.
    if count < 9.95 { format!("{count:.1} {name}") } else { format!("{} {name}", amount(count)) }
}

pub(crate) fn memory(bytes: f64) -> String {
    if bytes < 1e18 {
        bytesize::ByteSize(bytes as u64).display().si().to_string()
    } else {
        format!("{} bytes", amount(bytes))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn rounding_up_makes_no_time_longer() {
        let times = [9.94e-3, 9.96e-3, 999.6e-6, 0.9994, 0.9996].map(super::time);
        assert_eq!(times, ["9.9 ms", "10 ms", "1.0 ms", "999 ms", "1.0 s"]);
    }
}
