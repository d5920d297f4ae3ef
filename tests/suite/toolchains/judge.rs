//! A solution is built and run as a judge would do it.

use super::{passes, with_files};
use crate::support::{Scratch, assert_has, project};

#[test]
#[ignore = "needs Node.js and a C++ compiler"]
fn a_deep_recursion_has_stack_enough() {
    let scratch = Scratch::new();
    scratch.write(
        "land.in",
        format!("500 500\n{}", format!("{}\n", ["1"; 500].join(" ")).repeat(500)),
    );
    let path = |file| project("tests/solutions/deep-recursion").join(file).display().to_string();
    for source in ["right.cpp", "right.js"] {
        let ran =
            scratch.run(&["stress", &path("islands.rules"), &path(source), "--input", "land.in"]);
        assert_has(&ran.success(), "No difference on 1 input");
    }
}

#[test]
#[ignore = "needs a C compiler and a JDK"]
fn a_solution_can_tell_that_it_is_on_the_judge() {
    let c = r#"#include <stdio.h>
        #if defined ONLINE_JUDGE && defined BOJ
        int main() { int x, s = 0; scanf("%*d"); while (scanf("%d", &x) > 0) s += x; printf("%d", s); }
        #endif"#;
    let java = r#"class Main { public static void main(String[] args) {
        if (System.getProperty("ONLINE_JUDGE") == null || System.getProperty("BOJ") == null) return;
        System.out.println(new java.util.Scanner(System.in).tokens().skip(1).mapToInt(Integer::parseInt).sum());
    }}"#;
    let scratch = with_files(&[("mine.c", c), ("Main.java", java)]);
    passes(&scratch, &["mine.c"]);
    passes(&scratch, &["Main.java"]);
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::PermissionsExt;

    use super::*;
    use crate::support::{Ran, rulesim};

    /// Where the stack cannot be enlarged, as on Windows, the solution gets a thread with its own.
    #[test]
    #[ignore = "needs Python"]
    fn python_recurses_as_deep_as_it_allows_itself() {
        let source = "import functools, sys\nsys.setrecursionlimit(10**6)\n\
                      @functools.lru_cache(None)\ndef down(n): return n and down(n - 1)\n\
                      input()\nprint(down(50000) + sum(map(int, input().split())))\nsys.exit()\n";
        let scratch = with_files(&[("mine.py", source)]);
        passes(&scratch, &["mine.py"]);
        let mut limited = assert_cmd::Command::new("sh");
        let line = "ulimit -s 4096 && exec \"$0\" stress sum.rules mine.py --runs 2";
        limited.current_dir(scratch.path("")).args(["-c", line, env!("CARGO_BIN_EXE_rulesim")]);
        assert_has(&Ran::of(&mut limited).success(), "No difference");
    }

    /// What a stand-in for a compiler is asked to do, when only those of `names` are installed.
    fn asked_of(names: &[&str], target: &str) -> String {
        let scratch = with_files(&[("mine.cpp", "")]);
        for name in names {
            let script = format!(
                "#!/bin/sh\n[ \"$1\" = -dumpmachine ] && echo {target} && exit\n\
                 printf '%s\\n' {name} \"$@\" > asked\nexit 1\n"
            );
            scratch.write(name, script);
            fs::set_permissions(scratch.path(name), Permissions::from_mode(0o755)).unwrap();
        }
        let mut command = rulesim();
        command.current_dir(scratch.path("")).env("PATH", scratch.path("")).env_remove("CXX");
        Ran::of(command.args(["stress", "sum.rules", "mine.cpp"])).failure();
        scratch.read("asked")
    }

    #[test]
    fn each_system_has_its_compiler_and_its_flag_for_the_stack() {
        let homebrew = asked_of(&["g++-9", "g++-14", "clang++"], "aarch64-apple-darwin24");
        assert!(homebrew.starts_with("g++-14\n"), "{homebrew}");
        assert_has(&homebrew, "\n-Wl,-stack_size,0x10000000\n");
        assert_has(&asked_of(&["g++"], "x86_64-w64-mingw32"), "\n-Wl,--stack,268435456\n-static\n");
        if !cfg!(target_os = "macos") {
            assert_has(&asked_of(&["cl"], ""), "\n-F268435456\n");
        }
    }
}
