//! Runs the shorthands and conversions that the checker spells out in other constructs.

use rulesim::Puzzle;

const BOARD: &str = "
world 3 x 3
tiles Ground { Open, Wall, Key = 1..3 }
layer room: Ground
layer heat: int
record Scent { owner: int; left: int = 2 }
layer scent: Scent?
piece Cart { solid; fuel: int = 2 }
piece Rock { solid; sizes: [int] = [n * n for n in 1..3] }
let c = cell(0, 0)
";

fn output(source: &str, input: &str) -> String {
    let puzzle = Puzzle::compile(source).unwrap_or_else(|mistakes| panic!("{mistakes:?}"));
    puzzle.run(input).unwrap().output.trim_end().replace('\n', " / ")
}

fn on_board(statements: &str) -> String {
    output(&format!("{BOARD}run {{\n{statements}\n}}"), "")
}

#[test]
fn many_cells_are_read_and_written_at_once() {
    assert_eq!(
        on_board("heat[world] = 1..5; heat[ring(world)] *= 2; print heat"),
        "2 4 6 / 8 5 0 / 0 0 0"
    );
    assert_eq!(on_board("heat[c] = 9; heat[world] = sum(heat[world]); print heat[world][8]"), "9");
    assert_eq!(
        on_board("room[neighbors(c)] = [Key(2), Key(3)]; print count(find_all(Key)), find(Key(3))"),
        "2 1 0"
    );
}

#[test]
fn a_tuple_is_worked_out_before_its_parts_are_assigned() {
    assert_eq!(on_board("var (a, b) = (1, 2); (a, b) = (b, a + b); print a, b"), "2 3");
    assert_eq!(on_board("var a = 1; (a, heat[c], _) = (5, a, 0); print a, heat[c]"), "5 1");
}

#[test]
fn a_part_of_an_optional_can_be_assigned_if_it_is_there() {
    assert_eq!(on_board("scent[c] = Scent(7); scent[c].left -= 1; print scent[c]"), "7 1");
    assert_eq!(on_board("var xs: [int]? = [1, 2]; xs[1] += 5; print xs"), "1 7");
    assert_eq!(
        on_board(
            "scent[c] = Scent(7); try { scent[c].left = 0; ensure false }; print scent[c].left"
        ),
        "2"
    );
    assert_eq!(
        on_board(
            "scent[c] = Scent(7); together for _ in 1..3 { scent[c].left += 1 }; print scent[c].left"
        ),
        "5"
    );
    let absent = Puzzle::compile(&format!("{BOARD}run {{ scent[c].left = 1 }}")).unwrap().run("");
    assert!(absent.unwrap_err().message().contains("none"));
}

#[test]
fn a_match_takes_constants_ranges_tiles_and_tuples_of_them() {
    let arms = "{ (0, _): 1, (1..2, Key): 2, (_, Wall), (9, Open): 3, _: 4 }";
    let subjects = "[(0, Wall), (2, Key(3)), (2, Wall), (9, Open), (3, Key(1))]";
    assert_eq!(on_board(&format!("print [match pair {arms} for pair in {subjects}]")), "1 2 3 3 4");
    assert_eq!(
        on_board("match Cart[c] { Cart: print 1; none: print 2 }; match 5 { 1: print 3 }"),
        "2"
    );
}

#[test]
fn pieces_of_several_kinds_share_a_list() {
    let statements = "let cart = place Cart at c; let rock = place Rock at c + east
        let moved = push cart by east
        for p in moved { if p is Cart { print p.fuel } else { print p.sizes } }
        print rock in moved, moved[0] == cart, moved[1] in Cart";
    assert_eq!(on_board(statements), "2 / 1 4 9 / true true false");
}

#[test]
fn a_variable_does_not_hide_a_function_and_comparisons_chain() {
    assert_eq!(
        on_board(
            "let count = count(world); print 0 < count + 1 <= 10 != count(sides), min(7, count, 8)"
        ),
        "true 7"
    );
}

#[test]
fn the_input_places_pieces_and_fills_records_by_their_fields() {
    let source = "input {
          Cart as cart: cell
          Rock: 2 lines { col: int, row: int }
          scents: lines of Scent { owner: int }
        }"
    .to_owned()
        + BOARD
        + "run { print cart.at; print Rock.all[1].at; for (owner, left) in scents { print owner, left } }";
    assert_eq!(output(&source, "2 1\n0 0\n2 0\n5\n"), "2 1 / 0 2 / 5 2");
}

#[test]
fn what_a_search_carries_takes_its_type_from_its_steps() {
    let source = "world 1 x 3
        search there_and_back() {
          from cell(0, 0)
          carry seen = {}
          step a -> b { seen += {b} }
          goal c when count(seen) == 3
        }
        run { print there_and_back().length }";
    assert_eq!(output(source, ""), "4");
}

#[test]
fn true_after_an_action_tests_whether_it_would_fire() {
    let statements = "let cart = place Cart at c
        print [d == east for d in [north, east] if true after { move cart by d }], cart.at";
    assert_eq!(on_board(statements), "true 0 0");
}
