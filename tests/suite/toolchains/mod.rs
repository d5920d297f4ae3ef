//! `rulesim stress` on a source in each language but Rust. These need that language's tools, so
//! they run only when asked for: `cargo test --test suite toolchains -- --ignored`.

mod differences;
mod files;
mod habits;
mod judge;
mod output;

use crate::stress::{SMALLEST, with_sum_rules};
use crate::support::{Ran, Scratch, assert_has, rulesim};

/// A folder with `sum.rules` and these files.
fn with_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = with_sum_rules();
    files.iter().for_each(|(name, content)| _ = scratch.write(name, content));
    scratch
}

/// All that is printed about a solution of `sum.rules`, which must be found right.
#[track_caller]
fn passes(scratch: &Scratch, solution: &[&str]) -> String {
    let ran =
        scratch.run(&[&["stress", "sum.rules", "--runs", "4", "--seed", "1"], solution].concat());
    let errors = ran.stderr.clone();
    let report = ran.success();
    assert_has(&report, "No difference on 4 inputs");
    report + &errors
}

/// A solution of `sum.rules`, with `FAULT` where it meets a number of 500 or more.
struct Language {
    file: &'static str,
    source: &'static str,
    crash: &'static str,
}

fn try_out(Language { file, source, crash }: Language) {
    for (fault, headline) in [("sum += 1", "Wrong answer\n"), (crash, "Crash: ")] {
        let scratch = with_sum_rules();
        scratch.write(file, source.replace("FAULT", fault));
        let ran = scratch.run(&["stress", "sum.rules", file, "--seed", "1"]);
        assert!(ran.stdout.starts_with(headline), "{ran:?}");
        assert_eq!(scratch.read("counterexample.in"), SMALLEST);
    }
    let scratch = with_sum_rules();
    let args = ["stress", "sum.rules", file, "--runs", "10"];
    scratch.write(file, source.replace("FAULT", "sum += 0"));
    assert_has(&scratch.run(&args).success(), "No difference on 10 inputs");
    scratch.write(file, source.replace("FAULT", "sum +* ("));
    assert_has(&scratch.run(&args).failure(), "error[build-failed]");
}

#[test]
#[ignore = "needs Python"]
fn python() {
    try_out(Language {
        file: "합 구하기.py",
        source: "import sys\nsys.stdin = open('input.txt')\ninput()\nsum = 0\n\
                 for x in map(int, input().split()):\n  sum += x\n  if x >= 500: FAULT\nprint(sum)\n",
        crash: "[][0]",
    });
}

#[test]
#[ignore = "needs a C compiler"]
fn c() {
    try_out(Language {
        file: "mine.c",
        source: r#"#include <stdio.h>
            #include <stdlib.h>
            int main(void) {
                int x, sum = 0;
                scanf("%*d");
                while (scanf("%d", &x) == 1) { sum += x; if (x >= 500) FAULT; }
                printf("%d\n", sum);
            }"#,
        crash: "abort()",
    });
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp() {
    try_out(Language {
        file: "mine.cpp",
        source: r#"#include <iostream>
            int main() {
                int n, x, sum = 0;
                for (std::cin >> n; n-- && std::cin >> x; sum += x) if (x >= 500) FAULT;
                std::cout << sum;
            }"#,
        crash: "throw 1",
    });
}

#[test]
#[ignore = "needs a JDK"]
fn java() {
    try_out(Language {
        file: "mine.java",
        source: r#"package week1;
            public class Solution { // 풀이
                public static void main(String[] args) {
                    java.util.Scanner in = new java.util.Scanner(System.in);
                    int sum = 0;
                    for (int n = in.nextInt(); n > 0; n--) {
                        int x = in.nextInt();
                        sum += x;
                        if (x >= 500) FAULT;
                    }
                    System.out.println(sum);
                }
            }"#,
        crash: "throw new Error()",
    });
}

#[test]
#[ignore = "needs Node.js"]
fn javascript() {
    try_out(Language {
        file: "mine.js",
        source: r#"const text = require("fs").readFileSync(0, "utf8");
            let sum = 0;
            for (const x of text.trim().split(/\s+/).slice(1)) { sum += +x; if (x >= 500) FAULT; }
            console.log(sum);"#,
        crash: "throw new Error()",
    });
}

#[test]
#[ignore = "needs Go"]
fn go() {
    try_out(Language {
        file: "합_test.go",
        source: r#"package main
            import "fmt"
            func main() {
                var n, x, sum int
                for fmt.Scan(&n); n > 0; n-- { fmt.Scan(&x); sum += x; if x >= 500 { FAULT } }
                fmt.Println(sum)
            }"#,
        crash: "panic(x)",
    });
}

#[test]
#[ignore = "needs Kotlin"]
fn kotlin() {
    try_out(Language {
        file: "1 합.kt",
        source: r#"package week1
            fun main() {
                readln()
                var sum = 0
                for (x in readln().split(" ").map { it.toInt() }) { sum += x; if (x >= 500) FAULT }
                println(sum)
            }"#,
        crash: "throw Error()",
    });
}

const CSHARP: Language = Language {
    file: "mine.cs",
    source: r#"using System;
        class Program {
            static void Main() {
                Console.ReadLine();
                int sum = 0;
                foreach (int x in Array.ConvertAll(Console.ReadLine().Split(), int.Parse)) {
                    sum += x;
                    if (x >= 500) FAULT;
                }
                Console.WriteLine(sum);
            }
        }"#,
    crash: "throw new Exception()",
};

#[test]
#[ignore = "needs the .NET SDK"]
fn csharp() {
    try_out(CSHARP);
}

#[test]
#[ignore = "needs Mono"]
fn csharp_on_mono() {
    let scratch = with_files(&[(CSHARP.file, &CSHARP.source.replace("FAULT", "sum += 0"))]);
    let mut command = rulesim();
    command.current_dir(scratch.path("")).env("CSC", "mcs");
    command.args(["stress", "sum.rules", CSHARP.file, "--runs", "4"]);
    assert_has(&Ran::of(&mut command).success(), "No difference");
}
