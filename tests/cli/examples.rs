//! Every `console` block of the README and the docs. The blocks of one page share a folder.
//!
//! In the output that a block shows, `…` stands for any text, such as a time. A last line such as `[exit 3]` gives
//! the exit status, which must otherwise be 0.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell;

/// Commands of other projects, which `.ci/run` installs.
const OTHER_TOOLS: [&str; 2] = ["parallel ", "gp "];

fn matches(shown: &str, output: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == output };
    let ends = |tail: &str| (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|end| matches(rest, end)));
    output.strip_prefix(start).is_some_and(ends)
}

fn pages() -> impl Iterator<Item = PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([root.join("README.md")])
}

fn split_off_status(shown: &str) -> (&str, i32) {
    let split = shown.trim_end().strip_suffix(']').and_then(|text| text.rsplit_once("[exit "));
    split.map_or((shown, 0), |(text, status)| (text, status.parse().unwrap()))
}

/// Returns how many commands it ran.
fn run_examples(with_other_tools: bool) -> usize {
    let mut commands = 0;
    for page in pages() {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for block in blocks.filter(|block| OTHER_TOOLS.iter().any(|tool| block.contains(tool)) == with_other_tools) {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let (shown, status) = split_off_status(shown);
                let outcome = shell(&format!("exec 2>&1; set -o pipefail; {command}"), folder.path());
                let output = outcome.out;
                assert_eq!(outcome.status, Some(status), "{}: $ {command}\n{output}", page.display());
                assert!(matches(shown.trim_end(), output.trim_end()), "{}: $ {command}\n{output}", page.display());
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn the_examples_print_what_they_show() {
    assert!(run_examples(false) > 30);
}

#[test]
#[ignore = "needs GNU parallel and PARI/GP"]
fn so_do_those_that_use_other_tools() {
    assert!(run_examples(true) >= 4);
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let anchor =
        |heading: &str| heading.trim_start_matches(['#', ' ']).to_lowercase().replace(',', "").replace(' ', "-");
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for target in targets.filter(|target| !target.starts_with("http")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let path = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(path.exists(), "{}: {target}", page.display());
            let has_heading = || fs::read_to_string(&path).unwrap().lines().any(|line| anchor(line) == heading);
            assert!(heading.is_empty() || has_heading(), "{}: {target}", page.display());
        }
    }
}
