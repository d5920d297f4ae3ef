//! Sources as editors save them, and as they sit in their projects.

use super::{passes, with_files};
use crate::support::{Ran, assert_has, rulesim};

const PYTHON: &str = "# 합\ninput()\nprint(sum(map(int, input().split())))\n";
const C: &str = "#include <stdio.h> // 합
    int main() { int x, s = 0; scanf(\"%*d\"); while (scanf(\"%d\", &x) > 0) s += x; printf(\"%d\", s); }";
const JAVASCRIPT: &str = "const 합 = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/);
    console.log(합.slice(1).reduce((a, b) => +a + +b, 0))";

#[test]
#[ignore = "needs Python"]
fn python_in_cp949_runs() {
    let out = tempfile::tempdir().unwrap();
    let mut command = rulesim();
    command.args(["stress", "wall-break", "tests/solutions/cp949-python/right.py", "--no-golden"]);
    command.args(["--runs", "10", "--out"]).arg(out.path());
    assert_has(&Ran::of(&mut command).success(), "No difference on 10 inputs");
}

#[test]
#[ignore = "needs Python, Node.js and a C compiler"]
fn a_source_may_be_saved_in_any_encoding() {
    for (file, source) in [("mine.py", PYTHON), ("mine.c", C), ("mine.js", JAVASCRIPT)] {
        let marked = format!("\u{feff}{source}");
        let utf16 = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let cp949 = encoding_rs::EUC_KR.encode(source).0.into_owned();
        for bytes in [utf16, cp949, marked.into_bytes()] {
            passes(with_files(&[]).write(file, bytes), &[file]);
        }
    }
}

#[test]
#[ignore = "needs Python, a C compiler and a JDK"]
fn errors_name_the_users_file_and_line() {
    let java = "import gone.\nClass1;\npublic class Main { public static void main(String[] a) {
        var in = new java.util.Scanner(System.in); int sum = 0;
        for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
        System.out.println(sum + (new int[500])[sum]); }}";
    let python =
        PYTHON.replace("print(sum(", "print(list(range(500))[sum(").replace(")))\n", "))])\n");
    let scratch =
        with_files(&[("a.py", &python), ("b.java", java), ("c.c", "\nint main() { x; }")]);
    scratch.write("small.in", "1\n1\n").write("large.in", "1\n500\n");
    for (file, place) in [("a.py", "a.py\", line 3"), ("b.java", "(b.java:6)"), ("c.c", " c.c:2:")]
    {
        let ran = scratch.run(&[
            "stress",
            "sum.rules",
            file,
            "--input",
            "small.in",
            "--input",
            "large.in",
        ]);
        let said = ran.stdout + &ran.stderr;
        assert_has(&said, place);
        assert!(!said.contains("rulesim-"), "{said}");
    }
}

#[test]
#[ignore = "needs Python"]
fn python_imports_from_its_project_and_past_stray_imports() {
    let source = "from no_such_module import total\nimport no_such_package.part\n\
                  from tools import numbers\nfrom ..shared import add\n\
                  total = add(numbers())\nprint(total)\n";
    let scratch = with_files(&[
        ("aoc/tools.py", "def numbers(): input(); return map(int, input().split())"),
        ("aoc/2024/shared.py", "add = sum"),
        ("aoc/2024/day1/mine.py", source),
    ]);
    passes(&scratch, &["aoc/2024/day1/mine.py"]);
    assert!(!scratch.path("aoc/__pycache__").exists());
}

#[test]
#[ignore = "needs a JDK"]
fn java_uses_the_classes_of_its_project_and_past_stray_imports() {
    let source = "package week1;
        import static tools.Input.next;
        import gone.Unused; import gone.too.*; import week0.Old.Point;
        public class 합 {
            static class Point {}
            public static void main(String[] args) {
                Total total = new Total();
                for (int n = next(); n > 0; n--) total.value += next();
                System.out.println(total.value);
            }
        }";
    let tools = "package tools; // 입력
        public class Input {
            static java.util.Scanner in = new java.util.Scanner(System.in);
            public static int next() { return in.nextInt(); }
        }";
    let scratch = with_files(&[
        ("src/week1/mine.java", source),
        ("src/week1/Other.java", "package week1; public class Other {} class Total { int value; }"),
        ("src/week1/Unfinished.java", "package week1; class {"),
    ]);
    scratch.write("src/tools/Input.java", encoding_rs::EUC_KR.encode(tools).0);
    passes(&scratch, &["src/week1/mine.java"]);
}

#[test]
#[ignore = "needs a C and a C++ compiler"]
fn visual_studios_dialect_builds() {
    let cpp = r#"#include "stdafx.h"
        #include <iostream>
        using namespace std;
        __int64 time; int y1, size[50];
        void main() {
            char word[9];
            scanf_s("%s %d", word, (unsigned)sizeof word, &size[0]);
            for (y1 = 1; y1 < atoi(word); y1++) scanf_s("%d", &size[y1]);
            for (int x : size) time += x;
            cout << time;
            return;
        }"#;
    let c = C.replace("int main", "void main");
    let scratch = with_files(&[("mine.cpp", cpp), ("mine.c", &c)]);
    assert_has(&passes(&scratch, &["mine.cpp"]), "a judge may refuse it");
    passes(&scratch, &["mine.c"]);
}
