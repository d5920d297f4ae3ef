//! A command's files and exit code do not depend on who reads its output, and a write that fails
//! leaves nothing behind.

use std::io;
use std::process::{Command, Stdio};

use crate::support::{Scratch, assert_has, files_under};

const ECHO: &str = "input { n: int }\nrun { print n }\n";

/// The exit code of a command whose standard output and standard error are closed from the start.
fn with_no_reader(scratch: &Scratch, command: &str) -> Option<i32> {
    let (_, pipe) = io::pipe().unwrap();
    let mut program = Command::new(env!("CARGO_BIN_EXE_rulesim"));
    program.current_dir(scratch.path("")).args(command.split(' ')).stdin(Stdio::null());
    program.stdout(pipe.try_clone().unwrap()).stderr(pipe).status().unwrap().code()
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let scratch = Scratch::new();
    scratch.write("echo.rules", ECHO).write("echo/1.in", "1\n").write("echo/1.out", "2\n");
    scratch.write("bad.in", "one\n").write("typo.rules", "run  { print totl }\n");
    scratch.write("zero.rules", "var n = 1\nrule fall() { n -= 1 }\nrun { fall(); print 1 / n }\n");
    for command in [
        "test echo.rules",
        "validate echo.rules echo/1.in bad.in",
        "check --format json typo.rules",
        "check typo.rules",
        "fmt --check typo.rules",
        "trace zero.rules",
    ] {
        assert_eq!(with_no_reader(&scratch, command), Some(1), "{command}");
    }
    assert_eq!(with_no_reader(&scratch, "validate echo.rules echo/1.in"), Some(0));
}

#[test]
fn a_closed_pipe_cuts_no_writing_short() {
    let scratch = Scratch::new();
    scratch.write("echo.rules", ECHO);
    assert_eq!(with_no_reader(&scratch, "gen echo.rules --count 5 --out echo"), Some(0));
    assert_eq!(with_no_reader(&scratch, "test echo.rules --bless"), Some(0));
    assert_eq!(files_under(&scratch.path("echo"), "out").len(), 5);
    assert_eq!(scratch.run(&["test", "echo.rules"]).success(), "echo: 5 passed\n");
}

#[test]
fn new_prints_a_command_that_can_be_pasted() {
    let scratch = Scratch::new();
    assert_has(&scratch.run(&["new", "미로 하나"]).stderr, "rulesim test '미로 하나.rules'\n");
    let dashed = format!("rulesim test .{}-maze.rules\n", std::path::MAIN_SEPARATOR);
    assert_has(&scratch.run(&["new", "--", "-maze"]).stderr, &dashed);
}

#[cfg(unix)]
#[test]
fn a_command_that_cannot_write_a_file_leaves_none() {
    for command in ["new deep/cut --from forest", "gen forest --size max --count 2 --out deep/cut"]
    {
        let scratch = Scratch::new();
        let mut shell = assert_cmd::Command::new("sh");
        shell.arg("-c").arg(format!("trap '' XFSZ; ulimit -f 2; exec \"$0\" {command}"));
        shell.arg(env!("CARGO_BIN_EXE_rulesim")).current_dir(scratch.path(""));
        assert_has(&crate::support::Ran::of(&mut shell).failure(), "error[cannot-write]");
        assert_eq!(scratch.path("").read_dir().unwrap().count(), 0, "{command}");
    }
}

#[test]
fn a_page_is_not_written_under_the_name_of_another_format() {
    let scratch = Scratch::new();
    scratch.write("echo.rules", ECHO).write("1.in", "1\n");
    let replay = |page| scratch.run(&["replay", "echo.rules", "1.in", "-o", page]);
    for (name, message) in [
        ("a.svg", "an HTML page, not a .svg file; name it `a.html`, or use `rulesim draw`"),
        ("a.html.PNG", "not a .png file"),
        ("a.jpg", "and take a screenshot of it"),
        ("a.mp4", "record it"),
        ("a.json", "`rulesim trace --format json`"),
        ("a.txt", "`rulesim trace` for text"),
        ("a.zip", "name it `a.html`\n"),
    ] {
        let ran = replay(name);
        assert_has(&ran.stderr, message);
        assert_eq!((ran.code, scratch.path(name).exists()), (Some(2), false), "{name}");
    }
    for name in ["page", "svg", "a.HTM", "a.svg.html", "run.2", "forest.replay"] {
        replay(name).success();
        assert_has(&scratch.read(name), "<!doctype html>");
    }
}

#[cfg(unix)]
#[test]
fn a_page_is_written_through_links_to_a_file_that_is_not_there_yet() {
    let scratch = Scratch::new();
    scratch.write("sub/echo.rules", ECHO);
    for (link, target) in
        [("a.html", "sub/b.html"), ("sub/b.html", "pages/c.html"), ("loop.html", "loop.html")]
    {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    let replay = |page| scratch.run_on(&["replay", "sub/echo.rules", "-o", page], "1\n");
    replay("a.html").success();
    assert_has(&scratch.read("sub/pages/c.html"), "<html");
    assert_has(&replay("loop.html").failure(), "in a circle");
    assert!(scratch.path("a.html").is_symlink() && scratch.path("loop.html").is_symlink());
}
