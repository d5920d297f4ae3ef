//! `rulesim lsp`, over the protocol. In the texts, `‸` is the cursor.

mod capabilities;
mod editor;

use std::fs;

use serde_json::{Value, json};

use self::editor::{Editor, URI};
use crate::support::{assert_has, project};

const BOARD: &str = "\
world 3 x 3
tiles Ground { Open, Wall }
## What lies under foot.
layer room: Ground
piece Crate { weight: int = 1 }
";

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn a_session_ends_well_only_after_a_shutdown() {
    let mut editor = Editor::start();
    assert_eq!(editor.capabilities["textDocumentSync"]["change"], 1);
    assert_eq!(editor.request("shutdown", Value::Null).unwrap(), Value::Null);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), Some(0));

    let mut editor = Editor::start();
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), Some(1));
}

#[test]
fn a_request_out_of_turn_is_refused() {
    let introduction = json!({ "capabilities": {} });
    let mut editor = Editor::uninitialized();
    assert_eq!(editor.request("shutdown", Value::Null).unwrap_err().code, -32002);
    assert!(editor.request("initialize", introduction.clone()).is_ok());
    assert_eq!(editor.request("initialize", introduction).unwrap_err().code, -32600);
    assert!(editor.request("shutdown", Value::Null).is_ok());

    // This would have diagnostics come before the next answer, if it were not dropped.
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    for method in ["textDocument/hover", "shutdown"] {
        assert_eq!(editor.request(method, json!({})).unwrap_err().code, -32600);
    }
    editor.notify("exit", Value::Null);
    assert_eq!(editor.exit_code(), Some(0));
}

#[test]
fn a_lone_surrogate_takes_one_column() {
    let mut editor = Editor::start();
    let text = "run { print \"HALF\", totel }";
    let document = json!({ "uri": URI, "languageId": "rulesim", "version": 1, "text": text });
    let open = json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } });
    editor.send_raw(&open.to_string().replace("HALF", r"\ud83d"));
    assert_eq!(each(&editor.diagnostics(), "range"), [&range(0, 17, 22)]);
}

#[test]
fn a_malformed_message_is_refused_and_the_session_goes_on() {
    let mut editor = Editor::start();
    for (body, code) in [(r#"{"id": 1, "meth"#, -32700), ("", -32700), ("[1]", -32600)] {
        editor.send_raw(body);
        let reply = editor.receive_raw();
        assert_eq!((reply.get("id"), &reply["error"]["code"]), (Some(&Value::Null), &json!(code)));
    }
    assert_eq!(editor.write("run {}"), json!([]));
}

#[test]
fn a_request_that_makes_no_sense_is_refused_and_the_session_goes_on() {
    let mut editor = Editor::start();
    assert_eq!(editor.request("textDocument/moniker", json!({})).unwrap_err().code, -32601);
    assert_eq!(editor.request("textDocument/hover", json!({})).unwrap_err().code, -32602);
    editor.notify("textDocument/didOpen", json!({}));
    let far = json!({ "textDocument": { "uri": URI }, "position": { "line": 9, "character": 9 } });
    assert_eq!(editor.request("textDocument/hover", far.clone()).unwrap(), Value::Null);
    editor.write("run {}");
    assert_eq!(editor.request("textDocument/hover", far).unwrap(), Value::Null);
}

#[test]
fn diagnostics_follow_the_typing_with_columns_in_utf16() {
    let mut editor = Editor::start();
    let found = editor.write("let total = 1\r\nrun { print \"합계😀\", totel, total }");
    assert_eq!(each(&found, "range"), [&range(1, 20, 25)]);
    assert_eq!((&found[0]["code"], &found[0]["severity"]), (&json!("unknown-name"), &json!(1)));
    assert_has(found[0]["message"].as_str().unwrap(), "`total`");

    let found = editor.write("run { print [1, 2) }");
    assert_eq!(found[0]["relatedInformation"][0]["location"]["range"], range(0, 12, 13));
    assert_eq!(editor.write("run { print 1 }"), json!([]));

    assert_ne!(editor.write("run {"), json!([]));
    editor.notify("textDocument/didClose", json!({ "textDocument": { "uri": URI } }));
    assert_eq!(editor.diagnostics(), json!([]));
}

#[test]
fn hover_shows_types_and_docs() {
    let mut editor = Editor::start();
    for (code, parts) in [
        ("print ro‸om", ["room: Ground", "What lies under foot."]),
        ("for 칸 in world { print ‸칸 }", ["칸", "cell"]),
        ("print neigh‸bors(cell(0, 0))", ["neighbors(c: cell", "one step away"]),
        ("print first(Crate).wei‸ght", ["weight", "int"]),
        ("rep‸eat { when false }", ["`repeat S`", "until stable"]),
    ] {
        let hover = editor.ask("hover", &format!("{BOARD}run {{ {code} }}"));
        parts
            .iter()
            .for_each(|part| assert_has(hover["contents"]["value"].as_str().unwrap(), part));
    }
    assert_eq!(editor.ask("hover", "run {} # rep‸eat"), Value::Null);
}

#[test]
fn a_name_leads_to_its_own_definition_and_uses() {
    let mut editor = Editor::start();
    let text = "let 값 = 1\ndef 두배(값: int) = 값 + ‸값\nrun { print 두배(값) }";
    assert_eq!(editor.ask("definition", text), json!({ "uri": URI, "range": range(1, 7, 8) }));
    let uses = [range(1, 7, 8), range(1, 17, 18), range(1, 21, 22)];
    assert_eq!(each(&editor.ask("references", text), "range"), uses.each_ref());
    assert_eq!(editor.ask("definition", "run { print a‸bs(1) }"), Value::Null);
}

#[test]
fn completion_fits_the_place_even_in_an_unfinished_line() {
    let mut editor = Editor::start();
    let in_rule =
        |line: &str| format!("rule go(crate: Crate) {{\n  let 칸 = crate.at\n  {line}\n}}");
    for (code, offered, withheld) in [
        (in_rule("print crate.‸"), "weight", "room"),
        (in_rule("print crate.we‸ight + 1"), "facing", "row"),
        (in_rule("if room[칸.‸"), "row", "weight"),
        (in_rule("if room[칸.‸ {\n  }"), "row", "weight"),
        (in_rule("move crate by crate.facing.‸"), "left", "weight"),
        (in_rule("move cr‸"), "crate", "when"),
        (in_rule("print sum(other.‸ for other in Crate)"), "weight", "row"),
        (in_rule("for c in world { if c.‸"), "col", "weight"),
        (in_rule("print \"{crate.‸}\""), "weight", "row"),
        (in_rule("1 +* ) Crate[칸].‸"), "weight", "row"),
        (in_rule("for i in 1..‸"), "칸", "row"),
        (in_rule("wh‸"), "when", "layer"),
        (in_rule("let a = ‸\n  let later = 1"), "Wall", "later"),
        ("rule go(crate: Crate) {\n  if true {\n    crate.‸\n\nrun {}".into(), "weight", "row"),
        ("search s() {\n  from cell(0, 0)\n  step a -> b when b.‸\n}".into(), "row", "room"),
        ("search s() {\n  ‸\n}".into(), "carry", "print"),
        ("def f(n: int) = max(‸".into(), "n", "print"),
        ("legend { Wall: ‸ }".into(), "red", "room"),
        ("legend { ‸ }".into(), "Wall", "print"),
        ("la‸".into(), "layer", "room"),
    ] {
        let items = editor.ask("completion", &format!("{BOARD}{code}"));
        let has = |label: &str| each(&items, "label").contains(&&json!(label));
        assert_eq!((has(offered), has(withheld)), (true, false), "{code}");
    }
    for code in
        ["run { # cr‸\n}", "run { print \"cr‸\" }", "run { print \"a.‸", "shape S { | # ‸ }"]
    {
        assert_eq!(editor.ask("completion", &format!("{BOARD}{code}")), json!([]), "{code}");
    }
}

#[test]
fn a_file_can_be_typed_from_start_to_end() {
    let mut editor = Editor::start();
    let text = fs::read_to_string(project("tests/format/constructs.rules")).unwrap();
    for (offset, _) in text.char_indices().step_by(97) {
        let typed = &text[..offset];
        assert!(editor.ask("completion", typed).is_array(), "{typed}");
        assert!(editor.ask("documentSymbol", typed).is_array(), "{typed}");
    }
}

#[test]
fn the_outline_lists_declarations_and_their_parts() {
    let text = format!("{BOARD}rule half() {{ if }}\npriority act() {{ rest: {{}} }}\nrun {{}}");
    let outline = Editor::start().ask("documentSymbol", &text);
    assert_eq!(each(&outline, "name"), ["world", "Ground", "room", "Crate", "half", "act", "run"]);
    assert_eq!(each(&outline[1]["children"], "name"), ["Open", "Wall"]);
    assert_eq!(each(&outline[5]["children"], "name"), ["rest"]);
    assert_eq!(outline[2]["selectionRange"], range(3, 6, 10));
}

#[test]
fn formatting_replaces_the_text_only_if_it_parses_and_changes() {
    let mut editor = Editor::start();
    let edit = json!({ "range": range(0, 0, 14), "newText": "run { print '가' }\n" });
    assert_eq!(editor.ask("formatting", "run{print '가'}"), json!([edit]));
    assert_eq!(editor.ask("formatting", "run {}\n"), json!([]));
    assert_eq!(editor.ask("formatting", "run {"), Value::Null);
}

#[test]
fn both_editors_colour_every_keyword_that_completion_offers() {
    let mut editor = Editor::start();
    let places = ["‸", "run { ‸ }", "piece P { ‸ }", "search s() { ‸ }", "plan p() { ‸ }"];
    let offered = places.map(|text| editor.ask("completion", text));
    let items = offered.iter().flat_map(|items| items.as_array().unwrap());
    let keywords: Vec<_> = items.filter(|item| item["kind"] == 14).map(|it| &it["label"]).collect();
    assert!(keywords.len() > 40);
    for file in ["editors/vscode/rulesim.tmLanguage.json", "editors/neovim/syntax/rulesim.vim"] {
        let grammar = fs::read_to_string(project(file)).unwrap();
        let words: Vec<_> = grammar.split(|letter: char| !letter.is_alphabetic()).collect();
        for keyword in &keywords {
            assert!(words.contains(&keyword.as_str().unwrap()), "{file} lacks {keyword}");
        }
    }
}
