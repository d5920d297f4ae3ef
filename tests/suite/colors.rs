//! Colour follows the environment, and never changes what is said.

use crate::support::{Ran, Scratch, rulesim};

const FORCED: (&str, &str) = ("CLICOLOR_FORCE", "1");

fn run(rules: &str, environment: &[(&str, &str)]) -> Ran {
    let scratch = Scratch::new();
    scratch.write("a.rules", rules);
    let mut command = rulesim();
    command.current_dir(scratch.path("")).env_remove("NO_COLOR").envs(environment.iter().copied());
    Ran::of(command.args(["run", "a.rules"]).write_stdin(""))
}

#[test]
fn a_pipe_gets_colour_only_if_it_is_forced_and_not_refused() {
    let rules = "def share(n: int) = 1 / n\nrun { print share(0) }\n";
    let plain = run(rules, &[]).failure();
    assert!(!plain.contains('\x1b'), "{plain}");
    assert_eq!(run(rules, &[FORCED, ("NO_COLOR", "1")]).failure(), plain);

    let colored = run(rules, &[FORCED]).failure();
    assert_ne!(colored, plain);
    let stripped = anstream::adapter::strip_str(&colored).to_string();
    assert!(stripped.lines().map(str::trim_end).eq(plain.lines()), "{stripped}");
}

#[test]
fn an_answer_keeps_its_own_control_characters() {
    for environment in [&[][..], &[FORCED]] {
        let answer = run("run { print chr(27) + \"[1m\" + chr(7) }", environment).success();
        assert_eq!(answer, "\x1b[1m\x07\n");
    }
}
