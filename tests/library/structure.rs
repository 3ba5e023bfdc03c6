//! Rules about the source itself.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top. A module imports only from the layers after its own.
const LAYERS: &[&[&str]] = &[
    &["python"],
    &["cli"],
    &["text"],
    &["analysis", "verify"],
    &["table", "arrangements"],
    &["solver"],
    &["plan"],
    &["methods"],
    &["model"],
    &["profile_dp"],
    &["arith"],
    &["runtime"],
    &["problem"],
];

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => Vec::from_iter(Some(path.with_extension("rs")).filter(|path| path.exists())),
    }
}

/// The first name after each `prefix` in the module's source.
fn names_after(prefix: &str, module: &str) -> Vec<String> {
    let files = rust_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(module));
    assert!(!files.is_empty(), "{module}");
    let source: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
    let name = |rest: &str| rest.chars().take_while(|letter| letter.is_alphanumeric() || *letter == '_').collect();
    source.split(prefix).skip(1).map(name).collect()
}

#[test]
fn imports_point_one_way() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for module in *layer {
            // Capitalised names are the crate's public types, which doc comments link to.
            for import in names_after("crate::", module).into_iter().filter(|name| name.starts_with(char::is_lowercase))
            {
                let is_below = LAYERS[depth + 1..].concat().contains(&import.as_str());
                assert!(is_below || import == *module, "{module} imports {import}");
            }
        }
    }
}

#[test]
fn the_profile_dp_uses_no_library_but_num_bigint() {
    for import in names_after("\nuse ", "profile_dp") {
        assert!(["std", "num_bigint", "crate"].contains(&import.as_str()), "{import}");
    }
    for import in names_after("crate::", "profile_dp") {
        assert!(["runtime", "problem"].contains(&import.as_str()), "{import}");
    }
}

/// The files of its own folder that a file imports by name.
fn imported_siblings(file: &Path) -> Vec<PathBuf> {
    let source = fs::read_to_string(file).unwrap();
    let name = |rest: &str| rest.split([':', ';']).next().unwrap().to_owned();
    let siblings = source.split("\nuse super::").skip(1).map(|rest| file.with_file_name(name(rest) + ".rs"));
    siblings.filter(|sibling| sibling.exists() && !file.ends_with("mod.rs")).collect()
}

#[test]
fn no_files_import_one_another_in_a_circle() {
    fn visit(path: &mut Vec<PathBuf>) {
        for next in imported_siblings(&path[path.len() - 1]) {
            assert!(!path.contains(&next), "{path:#?} imports {next:?}");
            path.push(next);
            visit(path);
            path.pop();
        }
    }
    for file in rust_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")) {
        visit(&mut vec![file]);
    }
}
