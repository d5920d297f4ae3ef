//! Puts the player and a trace together in one page.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use include_dir::{Dir, File, include_dir};
use serde_json::{Map, json};

static PLAYER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/trace/player");

/// Higher levels take much longer, and save little.
const COMPRESSION_LEVEL: u8 = 4;

/// A page with a `verdict`, which is JSON as `player/verdict.js` defines it, opens on that.
pub(crate) fn page(json_lines: &str, verdict: Option<&str>) -> String {
    let text = |file: &'static File| file.contents_utf8().expect("the player is in UTF-8");
    text(PLAYER.get_file("page.html").expect("the player is embedded"))
        .replace("{{style}}", &files("css").map(text).collect::<String>())
        .replace("{{modules}}", &import_map())
        .replace("{{verdict}}", &verdict.map(packed).unwrap_or_default())
        .replace("{{trace}}", &packed(json_lines))
}

/// In Base64, nothing that a user wrote is ever parsed as markup.
pub(crate) fn packed(text: &str) -> String {
    BASE64.encode(miniz_oxide::deflate::compress_to_vec_zlib(text.as_bytes(), COMPRESSION_LEVEL))
}

/// The player's files of one type, in the order of their names.
fn files(extension: &str) -> impl Iterator<Item = &'static File<'static>> {
    PLAYER.files().filter(move |file| file.path().extension().is_some_and(|it| it == extension))
}

/// An import map of `data:` addresses, so that the scripts can import one another unchanged
/// although the page is a single file.
fn import_map() -> String {
    let imports: Map<_, _> = files("js")
        .map(|file| {
            let address = format!("data:text/javascript;base64,{}", BASE64.encode(file.contents()));
            (format!("player/{}", file.path().display()), address.into())
        })
        .collect();
    json!({ "imports": imports }).to_string()
}
