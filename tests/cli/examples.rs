//! Every `console` block of the README and the docs. The blocks of one page share a folder.
//!
//! In the output that a block shows, `…` stands for any text, such as a time.

use std::fs;
use std::path::Path;

use crate::shell;

/// Commands of other projects, which `.ci/run` installs.
const OTHER_TOOLS: [&str; 2] = ["parallel ", "gp "];

fn matches(shown: &str, output: &str) -> bool {
    let Some((start, rest)) = shown.split_once('…') else { return shown == output };
    let ends = |tail: &str| (0..=tail.len()).any(|at| tail.get(at..).is_some_and(|end| matches(rest, end)));
    output.strip_prefix(start).is_some_and(ends)
}

/// Returns how many commands it ran.
fn run_examples(with_other_tools: bool) -> usize {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut commands = 0;
    for page in pages.filter(|path| path.extension().is_some_and(|end| end == "md")).chain([root.join("README.md")]) {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), tempfile::tempdir().unwrap());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for block in blocks.filter(|block| OTHER_TOOLS.iter().any(|tool| block.contains(tool)) == with_other_tools) {
            for example in block.split("\n$ ").skip(1) {
                let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
                let output = shell(&format!("exec 2>&1; {command}"), folder.path()).out;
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
