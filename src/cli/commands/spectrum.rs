//! `spectrum`: the largest eigenvalues of a strip's matrix, and what follows from them.

use num_bigint::BigUint;
use serde_json::{Value, json};

use super::widths;
use crate::analysis::{Spectrum, SpectrumPlan};
use crate::cli::args::{Format, SpectrumArgs};
use crate::cli::console::Console;
use crate::problem::{Problem, Result};
use crate::solver::Solver;

/// Text has this many significant digits, or decimals where the error is absolute.
const DIGITS: usize = 10;
/// The error is taken to be at least this share of the largest eigenvalue, however small the residual is.
const LEAST_ERROR: f64 = 1e-14;

pub(super) fn run(args: &SpectrumArgs, solver: &Solver, console: &Console) -> Result<()> {
    let planner = solver.planner.settled();
    let cost = |width: &BigUint| Ok(SpectrumPlan::new(&planner, &args.piece.problem(width)?, args.eigenvalues)?.cost);
    SpectrumPlan::admit(&planner, widths::total_cost(&args.widths, cost)?)?;

    let mut has_header = false;
    widths::each(&args.widths, console, |width| {
        let problem = args.piece.problem(width)?;
        let spectrum = solver.spectrum(&problem, args.eigenvalues)?;
        let is_first = !std::mem::replace(&mut has_header, true);
        match args.format {
            Format::Json | Format::Csv => console.record(args.format, &object(&problem, &spectrum, args.format)),
            _ if args.widths.is_range => RoundedSpectrum::new(&spectrum).as_row(width, is_first, console),
            _ => RoundedSpectrum::new(&spectrum).as_lines(console),
        }
    })
}

fn object(problem: &Problem, spectrum: &Spectrum, format: Format) -> Value {
    let eigenvalues = match format {
        Format::Csv => {
            json!(Vec::from_iter(spectrum.eigenvalues().iter().map(|value| json!(value).to_string())).join(" "))
        }
        _ => json!(spectrum.eigenvalues()),
    };
    let correlation_length = match spectrum.correlation_length() {
        Some(f64::INFINITY) => json!(unresolved_length()),
        length => json!(length),
    };
    json!({
        "model": problem.model.to_string(),
        "width": problem.width.to_string(),
        "boundary": problem.boundary.to_string(),
        "eigenvalues": eigenvalues,
        "free_energy_per_site": spectrum.free_energy_per_site(),
        "density": spectrum.density(),
        "correlation_length": correlation_length,
        "residual": spectrum.residual(),
    })
}

/// What stands for a correlation length that is too long for floats to resolve.
fn unresolved_length() -> String {
    format!("over {:e}", Spectrum::LONG_CORRELATION)
}

/// The numbers, rounded to the digits that can be trusted.
struct RoundedSpectrum {
    eigenvalues: Vec<String>,
    free_energy: String,
    density: String,
    correlation_length: String,
    residual: String,
}

impl RoundedSpectrum {
    fn new(spectrum: &Spectrum) -> Self {
        let sound_digits =
            |share_of_largest: f64| (share_of_largest / spectrum.residual().max(LEAST_ERROR)).log10() as usize;
        let eigenvalue = |&value: &f64| significant(value, sound_digits(value / spectrum.eigenvalues()[0]));
        let length = |length: f64| {
            if length.is_infinite() {
                return unresolved_length();
            }
            // A long correlation length comes from a small difference of two eigenvalues, and a short one from a small
            // eigenvalue. Either loses digits.
            let share_of_largest = length.recip().min((-length.recip()).exp());
            significant(length, sound_digits(share_of_largest))
        };
        Self {
            eigenvalues: spectrum.eigenvalues().iter().map(eigenvalue).collect(),
            free_energy: decimals(spectrum.free_energy_per_site()),
            density: decimals(spectrum.density()),
            correlation_length: spectrum.correlation_length().map_or("none".into(), length),
            residual: format!("{:.0e}", spectrum.residual()),
        }
    }

    fn as_lines(&self, console: &Console) -> Result<()> {
        console.line(format!("eigenvalues: {}", self.eigenvalues.join(", ")))?;
        console.line(format!("free energy per site: {}", self.free_energy))?;
        console.line(format!("density: {}", self.density))?;
        console.line(format!("correlation length: {}", self.correlation_length))?;
        console.line(format!("approximate, in floating point, with residual {}", self.residual))
    }

    fn as_row(&self, width: &BigUint, with_header: bool, console: &Console) -> Result<()> {
        if with_header {
            console.line(
                "# approximate, in floating point: width, free energy per site, density, correlation length, residual, \
                 eigenvalues",
            )?;
        }
        let Self { eigenvalues, free_energy, density, correlation_length, residual } = self;
        // Blanks separate the columns, so a column cannot hold one.
        let correlation_length = correlation_length.replace("over ", ">");
        console
            .line(format!("{width} {free_energy} {density} {correlation_length} {residual} {}", eigenvalues.join(" ")))
    }
}

/// A number with [`DIGITS`] decimals, and without a sign if it rounds to 0.
fn decimals(number: f64) -> String {
    let is_zero = number.abs() < 0.5 * 0.1f64.powi(DIGITS as i32);
    format!("{:.DIGITS$}", if is_zero { 0.0 } else { number })
}

/// A number with this many significant digits. It has an exponent if they would end before the point, or start long
/// after it.
fn significant(number: f64, digits: usize) -> String {
    const MOST_LEADING_ZEROS: i32 = 4;
    if number == 0.0 {
        return "0".into();
    }
    let after_first = digits.clamp(1, DIGITS) - 1;
    let scientific = format!("{number:.after_first$e}");
    match scientific.split_once('e').and_then(|(_, exponent)| exponent.parse::<i32>().ok()) {
        Some(exponent) if (-MOST_LEADING_ZEROS..=after_first as i32).contains(&exponent) => {
            format!("{number:.*}", (after_first as i32 - exponent) as usize)
        }
        _ => scientific,
    }
}
