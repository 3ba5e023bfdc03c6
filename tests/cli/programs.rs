//! `judge --run` and `--generate`. The programs are shell scripts.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::Value;

use crate::{BINARY, Outcome, answer, feed, run, shell};

fn test_in(folder: &Path, options: &str, script: &str) -> Outcome {
    std::fs::write(folder.join("mine.sh"), script).unwrap();
    shell(&format!("transmat judge {options} --run bash -e mine.sh"), folder)
}

fn test(options: &str, script: &str) -> Outcome {
    test_in(tempfile::tempdir().unwrap().path(), options, script)
}

/// Right, unless `fault` changes the count `b` of 3×n.
fn three_rows(fault: &str) -> String {
    format!(
        "while read n; ((n >= 0)); do
            a=1 b=1
            for ((i = 0; i < n; i += 2)); do ((c = 4 * b - a, a = b, b = c)); done
            b=$((n % 2 ? 0 : b))
            {fault}
            echo $b
        done"
    )
}

/// Whether any of the processes whose ids a script has written down is still there.
pub fn any_is_left(folder: &Path) -> bool {
    let ids = std::fs::read_to_string(folder.join("ids")).unwrap();
    assert!(!ids.trim().is_empty());
    ids.split_whitespace().any(|id| Path::new("/proc").join(id).exists())
}

#[test]
fn a_right_program_passes() {
    let verdict = test("poj2663", &three_rows("echo debugging >&2")).lines(0);
    assert_eq!(verdict, "all 34 inputs pass, with every case within the judge's limits");
    assert!(test("gny07h", "transmat judge gny07h").lines(0).starts_with("all 24 inputs pass"));
}

#[test]
fn the_smallest_failing_input_is_shown_with_its_diagnosis() {
    let verdict = test("poj2663", &three_rows("b=$((b % 65536))")).lines(1);
    assert!(verdict.starts_with("the program fails on this input: / 18 / -1 / expected 110771, but"), "{verdict}");

    let overflowing = "read n m; echo $(($(transmat count dominoes ${n}x$m) % 2**32))";
    let verdict: Value = test("cses2181 --format json", overflowing).lines(1).parse().unwrap();
    assert_eq!((verdict["agrees"].as_bool(), verdict["input"].as_str()), (Some(false), Some("8 10\n")));

    assert!(test("gny07h", "echo 0 1").lines(1).contains("expected the case's number, 1"));
    assert!(test("p1896", "echo 1 1").lines(1).contains("more than the 1 answers"));
    assert!(test("p1896", "").lines(1).ends_with("1 0 / expected 1, but the output has ended"));
}

#[test]
fn what_a_program_keeps_between_cases_is_found_with_two() {
    let verdict = test("poj2663", &three_rows("b=$((b + kept)); kept=1")).lines(1);
    assert!(verdict.starts_with("the program fails on this input: / 0 / 0 / -1 / case 2: expected 1,"), "{verdict}");
}

#[test]
fn a_crash_a_flood_and_a_hang_are_named_and_leave_nothing_running() {
    for (options, script, verdict) in [
        (
            "",
            "echo 1; printf 'no \\033luck\\n\\n' >&2; exit 3",
            "crashes (exit status: 3), after it said: no \\u{1b}luck",
        ),
        ("", "ulimit -c 0; kill -SEGV $$", "SIGSEGV"),
        ("", "yes", "floods its output"),
        ("", "yes >&2", "floods its standard error"),
        ("--timeout 1s", "trap '' TERM; wait", "hangs or is too slow, and was stopped after 1.0 s"),
        ("", "echo 7", "expected 1"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let children = "sleep 60 & echo $$ $! >> ids; setsid sleep 60 & echo $! >> ids";
        let found = test_in(folder.path(), &format!("sgu223 {options}"), &format!("{children}; {script}")).lines(1);
        assert!(found.contains(verdict), "{found}");
        assert!(!any_is_left(folder.path()), "{script}");
    }
}

#[test]
fn an_interrupt_ends_the_program_too() {
    use std::os::unix::process::ExitStatusExt;

    let folder = tempfile::tempdir().unwrap();
    // A shell starts a background job with SIGINT ignored, and these tests may be one.
    let mut judge = Command::new("env");
    judge.args(["--default-signal=INT", BINARY]).args("judge sgu223 --timeout none --run bash -c".split(' '));
    let mut judge = judge.arg("sleep 60 & echo $$ $! > new; mv new ids; wait").current_dir(&folder).spawn().unwrap();
    while !folder.path().join("ids").exists() {
        assert_eq!(judge.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(5));
    }
    shell(&format!("kill -INT {}", judge.id()), folder.path());
    assert_eq!(judge.wait().unwrap().signal(), Some(2));
    assert!(!any_is_left(folder.path()));
}

#[test]
fn ignored_signals_stay_ignored_and_lose_no_exit_status() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine.sh"), three_rows("")).unwrap();
    for line in [
        "nohup transmat judge poj2663 --run bash -c 'kill -HUP $PPID; . mine.sh; true'",
        "env --ignore-signal=CHLD transmat judge poj2663 --run bash -c '. mine.sh; true'",
    ] {
        assert!(shell(line, folder.path()).lines(0).starts_with("all 34 inputs pass"), "{line}");
    }
}

#[test]
fn a_program_may_open_its_streams_again() {
    let script = three_rows("echo debugging > /dev/stderr").replace("echo $b", "echo $b > /dev/stdout");
    assert!(test("poj2663", &format!("exec < /dev/stdin; {script}")).lines(0).starts_with("all 34 inputs pass"));
}

#[test]
fn a_process_that_the_shell_left_us_is_spared() {
    let folder = tempfile::tempdir().unwrap();
    let outcome = shell("exec transmat judge sgu223 --run true > >(cat)", folder.path());
    assert!(outcome.lines(1).contains("the output has ended"));
}

#[test]
fn a_program_that_cannot_start_is_bad_input() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("mine"), "").unwrap();
    for (program, cause) in [
        ("./absent", "cannot be started"),
        ("mine", "write ./mine"),
        ("./mine", "interpreter"),
        ("'sh mine'", "no shell"),
        ("$(echo 'echo 1' > text; chmod +x text; echo ./text)", "interpreter"),
    ] {
        shell(&format!("transmat judge sgu223 --run {program}"), folder.path()).fails(2, cause);
    }
    for options in [
        "--run",
        "--seed 1",
        "--seed 1 --against x",
        "--timeout 1s",
        "--generate --run true",
        "file --generate",
        "--generate --seed -1",
    ] {
        run(&format!("judge sgu223 {options}")).fails(2, "--help");
    }
}

#[test]
fn a_generated_input_follows_its_seed_and_can_be_answered() {
    let drawn = run("judge poj3420 --generate");
    let seed = drawn.err.strip_prefix("seed: ").unwrap();
    assert_eq!(answer(&format!("judge poj3420 --generate --seed {seed}")), drawn.lines(0));
    assert_ne!(answer("judge poj3420 --generate --seed 1"), answer("judge poj3420 --generate --seed 2"));
    let answers = feed("judge poj3420", &drawn.out).out;
    assert_eq!(answers.lines().count(), drawn.out.lines().count() - 1);
}
