//! `--work-dir` and `--shard`, and what can go wrong with them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use tempfile::{TempDir, tempdir};

use crate::{Outcome, answer, command, run};

/// A problem for each way of splitting one, and its folder in `tests/fixtures/format-1`.
const STORED: [(&str, &str); 6] = [
    ("whole", "kings 3x3"),
    ("residues", "kings 16x16"),
    ("leading", "kings 16x16 -k max --boundary cylinder --hole 2,3"),
    ("values", "kings 16x16 -k each"),
    ("modes", "dominoes 64x64"),
    ("kasteleyn", "dominoes 64x64 --hole 1,1 --hole 2,1"),
];

fn stored(query: &str, folder: &TempDir) -> String {
    format!("count {query} --work-dir {}", folder.path().display())
}

/// Each file's content, and when it was written.
fn snapshot(folder: &Path) -> BTreeMap<PathBuf, (Vec<u8>, SystemTime)> {
    let state = |path: &Path| Some((fs::read(path).ok()?, fs::metadata(path).ok()?.modified().ok()?));
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.filter_map(|path| Some((path.clone(), state(&path)?))).collect()
}

fn parts(folder: &TempDir) -> Vec<PathBuf> {
    snapshot(folder.path()).into_keys().filter(|path| path.to_str().unwrap().contains("transmat-part-")).collect()
}

fn copy_into(folder: &TempDir, source: &Path) {
    for (path, (content, _)) in snapshot(source) {
        fs::write(folder.path().join(path.file_name().unwrap()), content).unwrap();
    }
}

fn fixture(name: &str) -> TempDir {
    let folder = tempdir().unwrap();
    copy_into(&folder, &Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name));
    folder
}

#[test]
fn verify_checks_the_stored_count() {
    let folder = tempdir().unwrap();
    let verify = format!("verify kings 16 --work-dir {}", folder.path().display());
    assert!(answer(&format!("{verify} --explain")).contains("method:") && parts(&folder).is_empty());
    run(&verify).fails(0, "a spare prime confirms");
    assert_eq!(parts(&folder).len(), 5);
}

#[test]
fn format_1_opens_whole_and_nothing_is_computed_again() {
    for (name, query) in STORED {
        let folder = fixture(name);
        let before = snapshot(folder.path());
        let outcome = run(&format!("{} --max-time 0s", stored(query, &folder)));
        assert_eq!(outcome.lines(0), answer(&format!("count {query}")));
        outcome.fails(0, "a spare prime confirms");
        assert_eq!(snapshot(folder.path()), before);
    }
}

#[test]
fn shards_in_folders_of_their_own_make_the_same_parts_on_any_machine() {
    let contents = |folder: &TempDir| snapshot(folder.path()).into_values().map(|file| file.0).collect::<Vec<_>>();
    for (name, query) in STORED {
        let together = tempdir().unwrap();
        for options in ["--shard 1/3", "--shard 2/3 --threads 1", "--shard 3/3 --max-memory 20M"] {
            let apart = tempdir().unwrap();
            assert_eq!(answer(&format!("{} {options}", stored(query, &apart))), "");
            copy_into(&together, apart.path());
        }
        assert_eq!(contents(&together), contents(&fixture(name)), "{query}");
    }
}

#[test]
fn a_killed_run_resumes_and_keeps_its_finished_parts() {
    let (query, folder) = ("kings 26", tempdir().unwrap());
    let mut finished = BTreeMap::new();
    for _ in 0..3 {
        let mut child = command(&stored(query, &folder)).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while parts(&folder).len() <= finished.len() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
        child.kill().and_then(|()| child.wait()).unwrap();
        let parts = parts(&folder);
        for (path, state) in snapshot(folder.path()).into_iter().filter(|(path, _)| parts.contains(path)) {
            finished.entry(path).or_insert(state);
        }
    }
    assert_eq!(answer(&stored(query, &folder)), answer(&format!("count {query}")));
    let after = snapshot(folder.path());
    assert!(!finished.is_empty() && finished.iter().all(|(path, state)| after[path] == *state));
}

#[test]
fn a_damaged_part_is_named_and_computed_again() {
    let folder = fixture("residues");
    let parts = parts(&folder);
    let text = |index: usize| fs::read_to_string(&parts[index]).unwrap();
    let originals = [1, 2, 3].map(text);
    fs::write(&parts[1], &text(1)[..70]).unwrap();
    fs::write(&parts[2], text(2).replace("first 0\n", "first 0\n1")).unwrap();
    fs::write(&parts[3], text(0)).unwrap();
    let outcome = run(&stored("kings 16", &folder));
    assert_eq!(outcome.lines(0), answer("count kings 16"));
    parts[1..4].iter().for_each(|part| outcome.fails(0, &format!("{} is damaged", part.display())));
    assert_eq!([1, 2, 3].map(text), originals);
}

#[test]
fn the_spare_prime_catches_a_wrong_part_with_a_right_checksum() {
    for (name, query) in STORED {
        let folder = fixture(name);
        let part = parts(&folder).pop().unwrap();
        let text = fs::read_to_string(&part).unwrap();
        let mut lines: Vec<_> = text.lines().collect();
        lines.pop();
        *lines.last_mut().unwrap() = "12345";
        let content = lines.join("\n") + "\n";
        fs::write(part, format!("{content}crc32 {:08x}\n", crc32fast::hash(content.as_bytes()))).unwrap();
        let outcome = run(&stored(query, &folder));
        outcome.fails(1, "spare prime");
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn another_problems_or_a_newer_folder_is_refused_and_left_alone() {
    let folder = fixture("residues");
    let before = snapshot(folder.path());
    for query in ["kings 17", "kings 16 --mod 7", "kings 16 -k max", "kings 16 --hole 1,1", "dominoes 16"] {
        run(&stored(query, &folder)).fails(2, "another problem");
    }
    assert_eq!(snapshot(folder.path()), before);

    fs::write(folder.path().join("transmat-problem.txt"), "transmat work folder, format 2\n").unwrap();
    let before = snapshot(folder.path());
    run(&stored("kings 16", &folder)).fails(2, "newer format 2");
    assert_eq!(snapshot(folder.path()), before);
}

#[test]
fn two_processes_share_a_folder_with_somebody_elses_files() {
    let folder = tempdir().unwrap();
    for name in ["notes.txt", "part-1", ".hidden.tmp"] {
        fs::write(folder.path().join(name), name).unwrap();
    }
    let before = snapshot(folder.path());
    let start = |_| command(&stored("kings 22", &folder)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    for child in [1, 2].map(start) {
        assert_eq!(Outcome::from(child.unwrap().wait_with_output().unwrap()).lines(0), answer("count kings 22"));
    }
    let after = snapshot(folder.path());
    assert!(before.iter().all(|(path, state)| after[path] == *state));
}

#[test]
#[cfg(unix)]
fn a_disk_that_takes_no_more_loses_no_finished_part() {
    let folder = fixture("values");
    fs::remove_file(parts(&folder).pop().unwrap()).unwrap();
    let before = snapshot(folder.path());
    let words = stored("kings 16 -k each", &folder);
    crate::shell(&format!("trap '' XFSZ; ulimit -f 0; transmat {words}"), folder.path()).fails(2, "File too large");
    assert_eq!(snapshot(folder.path()), before);
    assert_eq!(answer(&words), answer("count kings 16 -k each"));
    run("count kings 16 --work-dir /dev/null/parts").fails(2, "/dev/null/parts");
}

#[test]
fn the_time_limit_judges_what_this_run_has_left() {
    let folder = fixture("residues");
    fs::remove_file(parts(&folder).pop().unwrap()).unwrap();
    run(&format!("{} --max-time 0s", stored("kings 16", &folder))).fails(3, "the 1 of 5 parts");
}
