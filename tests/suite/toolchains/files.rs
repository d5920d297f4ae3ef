//! Solutions that take their input from a file, or give their answer in one.

use super::{passes, with_files};
use crate::support::{Ran, assert_has, rulesim};

/// The user's own input, whose answer is 3.
const OWN: &str = "2\n1 2\n";
const PYTHON_SUM: &str = "def solve(text): return sum(map(int, text.split()[1:]))\n";
const CPP_SUM: &str = "#include <bits/stdc++.h>\nusing namespace std;
    int solve(istream &&in) { int n, x, s = 0; for (in >> n; in >> x;) s += x; return s; }\n";
const JAVA_SUM: &str = "static int solve(java.io.InputStream file) {
    java.util.Scanner in = new java.util.Scanner(file);
    int sum = 0;
    for (int n = in.nextInt(); n > 0; n--) sum += in.nextInt();
    return sum;
}";

#[test]
#[ignore = "needs Python and a C compiler"]
fn the_input_is_served_under_the_name_that_the_source_opens() {
    for file in ["right.py", "right.c", "beside.py"] {
        let source = format!("tests/solutions/named-input-file/{file}");
        let out = tempfile::tempdir().unwrap();
        let mut command = rulesim();
        command.args(["stress", "wall-break", &source, "--no-golden", "--runs", "20", "--out"]);
        let report = Ran::of(command.arg(out.path())).success();
        assert_has(&report, "No difference on 20 inputs");
        assert_has(&report, "input.txt`, so it got each input there");
    }
}

#[test]
#[ignore = "needs Python"]
fn python_finds_the_input_wherever_it_looks() {
    for text in [
        "open('../inputs/day%02d' % 6).read()",
        r"open('C:\\Users\\me\\입력.txt').read()",
        "open('/Users/me/aoc/input.txt').read()",
        "open('/dev/stdin').read()",
        "open('sample.txt').read()",
        "os.path.exists('in/6.txt') and open('in/6.txt').read()",
        "pathlib.Path(__file__).with_name('input.txt').read_text()",
        "os.chdir(os.path.dirname(__file__)) or open('input.txt').read()",
        "open(os.path.join(os.getcwd(), 'res', '1.in')).read()",
    ] {
        let source = format!("import os, pathlib\n{PYTHON_SUM}print(solve({text}))");
        let scratch =
            with_files(&[("a/mine.py", &source), ("a/input.txt", OWN), ("a/sample.txt", OWN)]);
        passes(&scratch, &["a/mine.py"]);
        assert_eq!([scratch.read("a/input.txt"), scratch.read("a/sample.txt")], [OWN; 2]);
    }
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn a_solution_that_checks_itself_first_keeps_its_own_sample() {
    let python =
        "assert solve(open('test.txt').read()) == 3\nprint(solve(open('maze.txt').read()))";
    let cpp = r#"int main() {
        assert(solve(ifstream("test.txt")) == 3);
        cout << solve(ifstream("maze.txt"));
    }"#;
    let scratch = with_files(&[("test.txt", OWN), ("maze.txt", OWN)]);
    scratch
        .write("mine.py", [PYTHON_SUM, python].concat())
        .write("mine.cpp", [CPP_SUM, cpp].concat());
    passes(&scratch, &["mine.py"]);
    passes(&scratch, &["mine.cpp"]);
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn an_answer_in_a_file_is_the_output_and_the_users_file_is_kept() {
    let python = "import sys\nsys.stdout = open(sys.path[0] + '/output.txt', 'w')\n\
                  print(solve(sys.stdin.read()))";
    let scratch = with_files(&[("output.txt", "mine")]);
    let cpp = r#"int main() { ofstream("res/out.txt") << solve(move(cin)); }"#;
    scratch
        .write("mine.py", [PYTHON_SUM, python].concat())
        .write("mine.cpp", [CPP_SUM, cpp].concat());
    passes(&scratch, &["mine.py"]);
    passes(&scratch, &["mine.cpp"]);
    assert_eq!(scratch.read("output.txt"), "mine");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn cpp_finds_the_input_wherever_it_looks() {
    let scratch = with_files(&[("a/input.txt", OWN)]);
    let paths = [
        format!("{:?}", scratch.path("a/input.txt")),
        r#""day" + to_string(day) + ".txt""#.into(),
        r#""D:\\swea\\input.txt""#.into(),
        r#"string("../../data/") + "6.txt""#.into(),
        r#"filesystem::path(__FILE__).parent_path() / "input.txt""#.into(),
    ];
    // The answers agree, and so add up to the right one, only if every path has the input.
    let each = paths.map(|path| format!("solve(ifstream({path}))"));
    let main = format!("int main() {{ int day = 6; cout << ({}) / 5.0; }}", each.join(" + "));
    passes(scratch.write("a/mine.cpp", [CPP_SUM, &main].concat()), &["a/mine.cpp"]);
    assert_eq!(scratch.read("a/input.txt"), OWN);
}

#[test]
#[ignore = "needs a JDK"]
fn java_finds_the_input_in_a_file_or_a_resource() {
    let source = format!(
        r#"package week1;
        class Main {{
            {JAVA_SUM}
            public static void main(String[] args) throws Exception {{
                int sum = solve(new java.io.FileInputStream("res/5656.txt"))
                    + solve(new java.io.FileInputStream("/Users/me/5656.txt"))
                    - solve(Main.class.getResourceAsStream("/top.txt"));
                System.out.println(2 * sum - solve(Main.class.getResourceAsStream("near.txt")));
            }}
        }}"#
    );
    passes(&with_files(&[("Main.java", &source)]), &["Main.java"]);
}

#[test]
#[ignore = "needs a JDK"]
fn a_computed_name_is_learned_from_the_error() {
    let source = format!(
        r#"class Main {{
            {JAVA_SUM}
            static int day(String end) throws Exception {{
                return solve(new java.io.FileInputStream("../inputs/day" + 2 * 3 + end + ".txt"));
            }}
            public static void main(String[] args) throws Exception {{
                System.out.println(day("_test") == 3 ? day("") : -1);
            }}
        }}"#
    );
    let scratch = with_files(&[("src/Main.java", &source), ("inputs/day6_test.txt", OWN)]);
    assert_has(&passes(&scratch, &["src/Main.java"]), "opens `../inputs/day6.txt`");
}

#[test]
#[ignore = "needs a C++ compiler"]
fn a_file_that_cannot_be_served_is_no_counterexample() {
    let main = r#"int main() { cout << solve(ifstream("part" + to_string(70707) + ".txt")); }"#;
    let scratch = with_files(&[("mine.cpp", &[CPP_SUM, main].concat())]);
    let report = scratch.run(&["stress", "sum.rules", "mine.cpp"]).failure();
    assert_has(&report, "error[missing-file]: the solution opens a file whose name it computes");
    assert!(!scratch.path("counterexample.in").exists());
}

#[test]
#[ignore = "needs Node.js"]
fn node_finds_the_input_wherever_it_looks() {
    let print =
        "console.log(String(text).trim().split(/\\s+/).slice(1).reduce((a, b) => +a + +b, 0))";
    for (file, read) in [
        ("a.js", "const text = require('fs').readFileSync(__dirname + '/input.txt')"),
        (
            "b.js",
            "let text = ''; require('fs').createReadStream(`in/${6}.txt`).on('data', it => text += it);\
                  process.on('exit', () =>",
        ),
        (
            "c.mjs",
            "import { readFile } from 'fs/promises';\
                   const text = await readFile(new URL('input.txt', import.meta.url))",
        ),
    ] {
        let source = if read.ends_with("=>") {
            format!("{read} {print})")
        } else {
            format!("{read};{print}")
        };
        passes(&with_files(&[(file, &source), ("input.txt", OWN)]), &[file]);
    }
}

#[test]
#[ignore = "needs Go"]
fn go_embeds_the_input_and_finds_its_module() {
    let main = "package main\nimport (\n\t\"embed\"\n\t\"fmt\"\n\t\"aoc/tools\"\n)\n\
                //go:embed input.txt\nvar input string // all of it\n\
                //go:embed *.txt\nvar files embed.FS\n\
                func main() {\n\tagain, _ := files.ReadFile(\"input.txt\")\n\
                \tfmt.Println(half(tools.Sum(input) + tools.Sum(string(again))))\n}\n";
    let tools = "package tools\nimport (\"strconv\"; \"strings\")\nfunc Sum(text string) (sum int) {\n\
                 for _, it := range strings.Fields(text)[1:] { x, _ := strconv.Atoi(it); sum += x }\n\
                 return\n}\n";
    let scratch = with_files(&[
        ("go.mod", "module aoc\ngo 1.16\n"),
        ("tools/tools.go", tools),
        ("day1/main.go", main),
        ("day1/half.go", "package main\nfunc half(x int) int { return x / 2 }\n"),
        ("day1/input.txt", OWN),
    ]);
    passes(&scratch, &["day1/main.go"]);
}

#[test]
fn rust_includes_the_input_and_finds_its_modules() {
    let main = r#"mod tools;
        const INPUT: &'static str = include_str!("../input.txt");
        fn main() {
            assert_eq!(INPUT.as_bytes(), include_bytes!("../input.txt"));
            println!("{}", tools::sum(INPUT));
        }"#;
    let tools = "pub fn sum(text: &str) -> u32 {
        text.split_whitespace().skip(1).map(|it| it.parse::<u32>().unwrap()).sum()
    }";
    let files = [("src/main.rs", main), ("src/tools.rs", tools), ("input.txt", OWN)];
    passes(&with_files(&files), &["src/main.rs"]);
}

#[test]
#[ignore = "needs Python and a C++ compiler"]
fn a_command_is_served_too() {
    let python = format!("{PYTHON_SUM}print(solve(open(__file__[:-2] + 'txt').read()))");
    let cpp =
        [CPP_SUM, r#"int main() { cout << solve(ifstream("res/sample_input.txt")); }"#].concat();
    let scratch = with_files(&[("mine.py", &python), ("mine.txt", OWN), ("mine.cpp", &cpp)]);
    let mut compiler = std::process::Command::new("g++");
    compiler.current_dir(scratch.path("")).args(["mine.cpp", "-o", "mine"]);
    assert!(compiler.status().unwrap().success());
    passes(&scratch, &["--", "python3", "-O", "mine.py"]);
    passes(&scratch, &["--", "./mine"]);
}
