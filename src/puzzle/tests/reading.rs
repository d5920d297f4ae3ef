//! Cases with no count, blank lines and `distinct`, on every engine and in the reference.

use super::{MEMORY_LIMIT, outcome, output};

#[test]
fn cases_end_where_the_declaration_says() {
    for (cases, last_line) in [
        ("cases 2", ""),
        ("cases until end", "\n"),
        ("cases until \"0\"", "0\n"),
        ("cases 1..2 until \"the end\"", "the  end"),
    ] {
        let source = format!("{cases}\ninput {{ a: int, b: int }}\nrun {{ print case, a + b }}");
        assert_eq!(output(&source, &format!("0 5\n3 4\n{last_line}")), "1 5\n2 7\n", "{cases}");
    }
    assert_eq!(output("cases until \"0\"\ninput { a: int }\nrun { print a }", "0\n"), "");
}

#[test]
fn each_block_is_a_case_with_a_world_of_its_own() {
    let source = "cases until end\ninput { lit: packed grid }\nworld as read\nlayer lit: int\n\
                  run { print world.rows, world.cols }";
    assert_eq!(output(source, "01\n10\n11\n\n101\n"), "3 2\n1 3\n");
    assert_eq!(output(source, "0\n\n11\n\n101\n"), "1 1\n1 2\n1 3\n");
}

#[test]
fn a_declared_blank_line_does_not_end_its_list() {
    let source = "input { blocks: lines { a: int; blank line }; last: int }\n\
                  run { print count(blocks), last }";
    assert_eq!(output(source, "1\n\n2\n\n\n9\n"), "2 9\n");
}

#[test]
fn distinct_compares_within_the_nearest_list_or_grid() {
    for (items, fine, repeated) in [
        ("xs: 3 distinct values of -9..9", "1 -1 0", "1 2 1"),
        ("xs: values of distinct -9..9", "1 -1 0", "-2 -2"),
        ("xs: distinct values of word", "a ab b", "ab c ab"),
        ("xs: rest of distinct char", "a\nb", "a\na"),
        ("xs: 2 lines of distinct values of int", "1 2\n1 2", "1 2\n3 3"),
        ("xs: distinct lines of values of int", "1 2\n1\n1 2 1", "1 1\n2\n1 1"),
        ("xs: 2 distinct lines { a: int, _: int }", "1 2\n1 3", "1 2\n1 2"),
        ("xs: 2 lines { a: distinct int, b: distinct int }", "1 2\n2 1", "1 2\n3 2"),
        ("Ant: 2 lines { at: distinct cell }", "0 1\n1 0", "1 1\n1 1"),
        ("Ant: 2 distinct lines of cell", "0 1\n1 0", "1 1\n1 1"),
        ("heat: grid of distinct 1..4", "1 2\n4 3", "1 2\n3 1"),
    ] {
        let source = format!(
            "cases 2\ninput {{ {items} }}\nworld 2 x 2\nlayer heat: int\npiece Ant {{}}\nrun {{}}"
        );
        let (source, fine) = match items.contains("rest") {
            true => (source.replace("cases 2", ""), fine.into()),
            false => (source, format!("{fine}\n\n{fine}")),
        };
        assert_eq!(output(&source, &fine), "", "{items}");
        assert_eq!(outcome(&source, repeated, MEMORY_LIMIT).unwrap_err().code(), "repeated-value");
    }
}

#[test]
fn the_new_words_of_the_input_are_still_names() {
    for (declarations, input, printed) in [
        ("input { distinct: int, xs: distinct values of int }", "2 7 7", "7 7"),
        ("input { distinct: int; xs: distinct lines of int }", "2\n7\n7", "7 7"),
        ("input { distinct: int, xs: distinct - 1 values of distinct -1..9 }", "3 7 7", "7 7"),
        ("input { distinct: int, xs: distinct distinct values of int }", "2 7 8", "7 8"),
        ("input { xs: lines { distinct: int, ys: distinct values of int } }", "2 7 7", "2 7 7"),
        ("input { xs: distinct { until: int, end: int } }", "7 7", "7 7"),
        (
            "input { xs: values of distinct separated by \",\" }\ntiles distinct { A = 7 }",
            "7,7",
            "7 7",
        ),
        (
            "input { xs: grid of distinct placing { 1: blank } }\ntiles distinct { A = 7 }\n\
             world 1 x 2\nlayer xs: distinct\npiece blank {}",
            "7 1",
            "7 7",
        ),
        ("cases until: 1..9\ninput { blank: int, line: int }\nlet xs = until", "1\n7 7", "1"),
        ("let until = 1\ncases until\ninput { xs: end }\ntiles end { A = 7 }", "7", "7"),
    ] {
        let source = format!("{declarations}\nrun {{ print xs }}");
        assert_eq!(output(&source, input).trim_end(), printed, "{declarations}");
    }
}
