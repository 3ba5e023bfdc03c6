//! The modules of `src/cli` import each other in one direction.

use std::fs;
use std::path::Path;

/// A module imports only those after it.
const ORDER: &[&str] = &[
    "commands", "gallery", "bench", "printer", "rows", "request", "drawing", "args", "judges", "runner", "input",
    "notation", "console", "status",
];

#[test]
fn no_imports_run_in_a_circle() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/cli");
    for (place, module) in ORDER.iter().enumerate() {
        let (files, prefix) = match fs::read_dir(folder.join(module)) {
            Ok(entries) => (entries.map(|entry| entry.unwrap().path()).collect(), "crate::cli::"),
            Err(_) => (vec![folder.join(module).with_extension("rs")], "super::"),
        };
        for file in files {
            let source = fs::read_to_string(&file).unwrap();
            for earlier in &ORDER[..place] {
                let imports = [prefix, "crate::cli::"].map(|prefix| format!("{prefix}{earlier}"));
                assert!(!imports.iter().any(|import| source.contains(import)), "{} imports {earlier}", file.display());
            }
        }
    }
}
