//! `--work-dir` and `--shard`, and what can go wrong with them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use tempfile::{TempDir, tempdir};

use crate::{Outcome, answer, command, run};

/// A problem for each way of splitting one, and the name of its folder of each format in `tests/fixtures`.
const STORED: [(&str, &str); 6] = [
    ("whole", "kings 3x3"),
    ("residues", "kings 16x16"),
    ("leading", "kings 16x16 -k max --boundary cylinder --hole 2,3"),
    ("values", "kings 16x16 -k each"),
    ("modes", "dominoes 64x64"),
    ("kasteleyn", "dominoes 64x64 --hole 1,1 --hole 2,1"),
];

/// The splits that only format 2 has.
const STORED_IN_FORMAT_2: [(&str, &str); 7] = [
    ("weighted", "kings 16x16 --weight 3/2"),
    ("signed", "kings 16x16 --weight -2"),
    ("weighted-modes", "dominoes 64x64 --weight 2/3,-5"),
    ("weighted-values", "1x1+2x2 8x8 -k each --weight 2,1/3"),
    ("particles", "dominoes 40x90 --boundary cylinder --hole 1,1 --hole 2,41"),
    ("leading-terms", "kings 14x14 -k max-2 --boundary cylinder --weight 2"),
    ("whole-fraction", "kings 3x100 --weight 1/3"),
];

/// Folders of format 2 that no spare prime confirms.
const UNCONFIRMED: [(&str, &str); 3] = [
    ("known", "dominoes 3x3"),
    ("modulus", "kings 16x16 --mod 1000003"),
    ("variable", "dominoes+L3 3x8 --weight x,-1/2"),
];

const LABEL: &str = "transmat-problem.txt";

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

fn fixture_of_format(format: u32, name: &str) -> TempDir {
    let folder = tempdir().unwrap();
    copy_into(&folder, &Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/fixtures/format-{format}/{name}")));
    folder
}

fn fixture(name: &str) -> TempDir {
    fixture_of_format(1, name)
}

/// A copy of every stored folder, with its query.
fn fixtures() -> impl Iterator<Item = (TempDir, &'static str)> {
    let in_both = [1, 2].into_iter().flat_map(|format| STORED.map(|(name, query)| (format, name, query)));
    let all = in_both.chain(STORED_IN_FORMAT_2.map(|(name, query)| (2, name, query)));
    all.map(|(format, name, query)| (fixture_of_format(format, name), query))
}

fn contents(folder: &TempDir) -> Vec<String> {
    let text =
        |(path, (content, _)): (PathBuf, _)| format!("{:?} {}", path.file_name(), String::from_utf8(content).unwrap());
    snapshot(folder.path()).into_iter().map(text).collect()
}

/// Changes a file's lines, and gives it a right checksum.
fn forge(file: &Path, change: impl FnOnce(&mut Vec<String>)) {
    let mut lines: Vec<_> = fs::read_to_string(file).unwrap().lines().map(String::from).collect();
    lines.pop();
    change(&mut lines);
    let content = lines.join("\n") + "\n";
    fs::write(file, format!("{content}crc32 {:08x}\n", crc32fast::hash(content.as_bytes()))).unwrap();
}

fn raise_first(file: &Path) {
    forge(file, |lines| {
        let line = lines.iter_mut().find(|line| line.starts_with("first ")).unwrap();
        *line = format!("first {}", line["first ".len()..].parse::<u64>().unwrap() + 1);
    });
}

#[test]
fn verify_checks_the_stored_count() {
    let folder = tempdir().unwrap();
    let verify = format!("verify kings 16 --work-dir {}", folder.path().display());
    assert!(answer(&format!("{verify} --explain")).contains("method:") && parts(&folder).is_empty());
    run(&verify).fails(0, "a spare prime confirms");
    assert!(parts(&folder).len() > 2);
}

#[test]
fn every_format_opens_whole_and_nothing_is_computed_again() {
    for (folder, query) in fixtures() {
        let before = snapshot(folder.path());
        let outcome = run(&format!("{} --max-time 0s", stored(query, &folder)));
        assert_eq!(outcome.lines(0), answer(&format!("count {query}")));
        outcome.fails(0, "a spare prime confirms");
        assert_eq!(snapshot(folder.path()), before);
    }
}

#[test]
fn a_folder_without_a_real_check_opens_whole_and_claims_none() {
    for (name, query) in UNCONFIRMED {
        let (old, new) = (fixture_of_format(2, name), tempdir().unwrap());
        let before = snapshot(old.path());
        for outcome in [run(&format!("{} --max-time 0s", stored(query, &old))), run(&stored(query, &new))] {
            assert_eq!(outcome.lines(0), answer(&format!("count {query}")));
            assert_eq!(outcome.err, "");
        }
        assert_eq!(snapshot(old.path()), before);
    }
}

/// A program that used release 0.1.0 wrote these folders, after it had counted a board with a hole in row 2.
#[test]
fn a_count_from_the_cache_of_another_board_is_mended_once() {
    let queries = [
        ("wrong-residue", "kings 8x1e18 --hole 1,1 --hole 2,1e18 --mod 1e9+7"),
        ("wrong-exact", "kings 3x200 --hole 1,1 --hole 2,200"),
    ];
    for (name, query) in queries {
        let (folder, right) = (fixture_of_format(2, name), answer(&format!("count {query}")));
        let whole = folder.path().join("transmat-part-whole.txt");
        let wrong_text = fs::read_to_string(&whole).unwrap();
        assert!(!wrong_text.contains(&right));
        let outcome = run(&stored(query, &folder));
        assert_eq!(outcome.lines(0), right);
        outcome.fails(0, "held a wrong count");
        assert!(fs::read_to_string(&whole).unwrap().contains(&right));
        assert_eq!(fs::read_to_string(whole.with_extension("txt.set-aside-1")).unwrap(), wrong_text);
        assert_eq!(answer(&format!("{} --max-time 0s", stored(query, &folder))), right);
    }
}

#[test]
fn a_folder_that_was_copied_with_other_line_ends_opens_whole() {
    for (folder, query) in fixtures() {
        for (path, (content, _)) in snapshot(folder.path()) {
            fs::write(path, String::from_utf8(content).unwrap().replace('\n', "\r\n")).unwrap();
        }
        let before = snapshot(folder.path());
        assert_eq!(answer(&format!("{} --max-time 0s", stored(query, &folder))), answer(&format!("count {query}")));
        run(&stored("kings 5", &folder)).fails(2, "another problem");
        assert_eq!(snapshot(folder.path()), before);
    }
}

#[test]
fn a_folder_with_no_whole_file_serves_only_the_problem_that_it_names() {
    let folder = fixture_of_format(2, "residues");
    for (path, (content, _)) in snapshot(folder.path()) {
        fs::write(path, &content[..content.len() - 3]).unwrap();
    }
    let before = snapshot(folder.path());
    run(&stored("kings 5", &folder)).fails(2, "may belong to another problem");
    assert_eq!(snapshot(folder.path()), before);
    assert_eq!(answer(&stored("kings 16", &folder)), answer("count kings 16"));
    let after = snapshot(folder.path());
    assert!(before.iter().all(|(path, (content, _))| after[&path.with_extension("txt.set-aside-1")].0 == *content));
}

#[test]
fn a_folder_is_finished_as_it_was_begun_from_its_label_or_from_any_part() {
    for (folder, query) in fixtures() {
        let (finished, all) = (contents(&folder), parts(&folder));
        all.iter().for_each(|part| fs::remove_file(part).unwrap());
        for options in ["--shard 1/3", "--shard 2/3 --threads 1", "--shard 3/3 --max-memory 20M"] {
            assert_eq!(answer(&format!("{} {options}", stored(query, &folder))), "");
        }
        assert_eq!(contents(&folder), finished, "{query}");

        all[1..].iter().chain([&folder.path().join(LABEL)]).for_each(|file| fs::remove_file(file).unwrap());
        assert_eq!(answer(&stored(query, &folder)), answer(&format!("count {query}")));
        assert_eq!(contents(&folder), finished, "{query}");
    }
}

#[test]
fn shards_in_folders_of_their_own_make_the_same_parts_on_any_machine() {
    let others =
        ["kings 16 -k 30 --mod 101", "kings 12 --mod 1e18", "dominoes 10 -k max", "kings 30 -k 4", "dominoes 3"];
    for query in STORED.map(|(_, query)| query).into_iter().chain(others) {
        let (together, alone) = (tempdir().unwrap(), tempdir().unwrap());
        for options in ["--shard 1/3", "--shard 2/3 --threads 1", "--shard 3/3 --max-memory 20M"] {
            let apart = tempdir().unwrap();
            assert_eq!(answer(&format!("{} {options}", stored(query, &apart))), "");
            copy_into(&together, apart.path());
        }
        assert_eq!(answer(&stored(query, &alone)), answer(&format!("count {query}")));
        assert_eq!(contents(&together), contents(&alone), "{query}");
    }
}

#[test]
fn a_folder_keeps_the_split_that_it_recorded() {
    let folder = fixture_of_format(2, "residues");
    parts(&folder).iter().for_each(|part| fs::remove_file(part).unwrap());
    let record = |split: &str| forge(&folder.path().join(LABEL), |lines| lines[2] = format!("split {split}"));
    record("in halves");
    run(&stored("kings 16", &folder)).fails(2, "does not know");
    record("sweep, leading 1, natural, primes 9 bits 31 order 1, group 4 block 32");
    run(&stored("kings 16", &folder)).fails(2, "is not one of this count");
    record("sweep, total, natural, primes 9 bits 31 order 1, group 4 block 32");
    let outcome = run(&stored("kings 16", &folder));
    assert_eq!(outcome.lines(0), answer("count kings 16"));
    outcome.fails(0, "combined 4 parts");
}

#[test]
fn a_mixture_of_splits_is_refused_and_left_alone() {
    let formats = fixture("residues");
    copy_into(&formats, fixture_of_format(2, "residues").path());
    let splits = fixture_of_format(2, "residues");
    forge(&parts(&splits)[1], |lines| lines[2] = lines[2].replace("group 1", "group 2"));
    for folder in [formats, splits] {
        let before = snapshot(folder.path());
        run(&stored("kings 16", &folder)).fails(2, "mixes two ways of splitting");
        assert_eq!(snapshot(folder.path()), before);
    }
}

#[test]
#[cfg(unix)]
fn millions_of_primes_are_not_listed_to_refuse_or_to_find_a_shards_parts() {
    let folder = tempdir().unwrap();
    // The list alone would take over 200 MB.
    let within =
        |words: &str| crate::shell(&format!("ulimit -v 150000; transmat count {words} --work-dir d"), folder.path());
    within("dominoes 65536 --max-time 2s").fails(3, "parts that this run has to compute");
    within("dominoes 65536 --shard 9000/9000").lines(0);
    assert!(!folder.path().join("d").exists());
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
    let originals = [1, 2, 3, 4].map(text);
    fs::write(&parts[1], &text(1)[..70]).unwrap();
    fs::write(&parts[2], text(2).replace("first 0\n", "first 0\n1")).unwrap();
    fs::write(&parts[3], text(0)).unwrap();
    fs::write(&parts[4], text(4).replace("format 1", "format 3")).unwrap();
    let outcome = run(&stored("kings 16", &folder));
    assert_eq!(outcome.lines(0), answer("count kings 16"));
    parts[1..].iter().for_each(|part| outcome.fails(0, &format!("{} is damaged", part.display())));
    assert_eq!([1, 2, 3, 4].map(text), originals);
    assert_eq!(fs::read_to_string(parts[1].with_extension("txt.set-aside-1")).unwrap(), originals[0][..70]);
}

#[test]
fn the_spare_prime_catches_a_wrong_part_with_a_right_checksum() {
    for (folder, query) in fixtures() {
        forge(&parts(&folder).pop().unwrap(), |lines| *lines.last_mut().unwrap() = "12345".into());
        let outcome = run(&stored(query, &folder));
        outcome.fails(1, "spare prime");
        assert_eq!(outcome.out, "");
    }
}

#[test]
fn a_wrong_number_of_pieces_is_caught_in_any_part() {
    for (folder, query) in fixtures() {
        let parts = parts(&folder);
        for part in [&parts[0], &parts[parts.len() - 1]] {
            let original = fs::read(part).unwrap();
            raise_first(part);
            assert_eq!(run(&stored(query, &folder)).lines(1), "", "{}", part.display());
            fs::write(part, original).unwrap();
        }
    }
}

#[test]
fn parts_that_are_all_wrong_alike_are_held_against_the_question() {
    let queries = ["kings 16 -k max", "kings 16 -k max --mod 7", "kings 8x1e9 --mod 7", "kings 30 -k 4", "dominoes 3"];
    let with_a_hole = fixture("leading");
    parts(&with_a_hole).iter().for_each(|part| forge(part, |lines| lines[3] = "first 62".into()));
    run(&stored(STORED[2].1, &with_a_hole)).fails(1, "do not hold an answer");

    let drop_the_count = |part: &Path| forge(part, |lines| drop(lines.pop()));
    for query in queries {
        for fault in [raise_first, drop_the_count] {
            let folder = tempdir().unwrap();
            answer(&stored(query, &folder));
            parts(&folder).iter().for_each(|part| fault(part));
            assert_eq!(run(&stored(query, &folder)).lines(1), "", "{query}");
        }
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

    fs::write(folder.path().join(LABEL), "transmat work folder, format 3\n").unwrap();
    let newer_part = fixture("residues");
    forge(&parts(&newer_part)[1], |lines| lines[0] = "transmat work folder, format 3".into());
    for folder in [folder, newer_part] {
        let before = snapshot(folder.path());
        run(&stored("kings 16", &folder)).fails(2, "newer format 3");
        assert_eq!(snapshot(folder.path()), before);
    }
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

#[test]
#[ignore = "slow"]
fn finished_parts_are_combined_within_the_memory_limit() {
    let folder = tempdir().unwrap();
    let words = stored("dominoes 2x2e6", &folder);
    let count = answer(&words);
    run(&format!("{words} --max-memory 9M")).fails(3, "combining the finished parts");
    assert!(answer(&format!("{words} --max-time 0s")) == count);
}
