//! The answers fit what an editor says that it can do.

use serde_json::{Value, json};

use super::editor::{Editor, URI};
use super::{BOARD, each, range};

fn plain_editor() -> Editor {
    Editor::with(json!({}))
}

#[test]
fn a_hover_is_markdown_only_if_that_is_preferred() {
    let markdown = json!({ "kind": "markdown", "value": "```rulesim\nn: int\n```\n\nA count." });
    let plain = json!({ "kind": "plaintext", "value": "n: int\n\nA count." });
    for (formats, contents) in [
        (json!(["html", "markdown", "plaintext"]), &markdown),
        (json!(["plaintext", "markdown"]), &plain),
        (json!(7), &plain),
        (Value::Null, &plain),
    ] {
        let hover = json!({ "textDocument": { "hover": { "contentFormat": formats } } });
        let text = "run { print ‸n }\n## A count.\nlet n = 1";
        assert_eq!(&Editor::with(hover).ask("hover", text)["contents"], contents);
    }
}

#[test]
fn completions_keep_to_the_formats_and_kinds_that_are_known() {
    let offered = |mut editor: Editor| {
        let items = editor.ask("completion", &format!("{BOARD}run {{ print ‸ }}"));
        let item = |label| items.as_array().unwrap().iter().find(|it| it["label"] == label);
        (item("room").unwrap()["documentation"].clone(), item("Wall").unwrap()["kind"].clone())
    };
    let doc = "What lies under foot.";
    assert_eq!(offered(Editor::start()), (json!({ "kind": "markdown", "value": doc }), json!(20)));
    assert_eq!(offered(plain_editor()), (json!(doc), json!(12)));
}

#[test]
fn an_outline_is_flat_for_an_editor_without_trees() {
    let outline = plain_editor().ask("documentSymbol", "record Order { n: int }\ntiles T { A }");
    assert_eq!(each(&outline, "name"), ["Order", "n", "T", "A"]);
    assert_eq!(each(&outline, "kind"), [5, 8, 10, 14]);
    let location = json!({ "uri": URI, "range": range(1, 10, 11) });
    let tile = json!({ "name": "A", "kind": 14, "containerName": "T", "location": location });
    assert_eq!(outline[3], tile);
}

#[test]
fn related_places_go_in_the_message_for_an_editor_that_cannot_show_them() {
    let text = "run {\n  print [1,\n  2)\n}";
    let (rich, plain) = (Editor::start().write(text), plain_editor().write(text));
    let [message, related] = [&rich[0]["message"], &rich[0]["relatedInformation"][0]["message"]]
        .map(|it| it.as_str().unwrap());
    assert_eq!(plain[0]["message"], format!("{message}\nline 2: {related}"));
    assert_eq!(plain[0].get("relatedInformation"), None);
}

#[test]
fn columns_count_in_the_first_encoding_that_both_sides_know() {
    for (offered, agreed, column) in [
        (json!(["utf-7", "utf-8", "utf-16"]), "utf-8", 23),
        (json!(["utf-32", "utf-8"]), "utf-32", 18),
        (json!(["utf-7"]), "utf-16", 19),
        (Value::Null, "utf-16", 19),
    ] {
        let mut editor = Editor::with(json!({ "general": { "positionEncodings": offered } }));
        assert_eq!(editor.capabilities["positionEncoding"], agreed);
        editor.write("run { print \"가😀\", n }\nlet n = 1");
        let position = json!({ "line": 0, "character": column });
        let at = json!({ "textDocument": { "uri": URI }, "position": position });
        let hover = editor.request("textDocument/hover", at).unwrap();
        assert_eq!(hover["range"], range(0, column, column + 1), "{agreed}");
    }
}
