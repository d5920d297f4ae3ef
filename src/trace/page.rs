//! Puts the player and a trace together in one page.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD as BASE64;
use include_dir::{Dir, include_dir};
use serde_json::{Map, json};

static PLAYER: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/trace/player");

/// Higher levels take much longer, and save little.
const COMPRESSION_LEVEL: u8 = 4;

/// The events go in as Base64, so nothing that a user wrote is ever parsed as markup.
pub(super) fn page(json_lines: &str) -> String {
    let text = |name| {
        PLAYER.get_file(name).and_then(|file| file.contents_utf8()).expect("the player is embedded")
    };
    let trace =
        miniz_oxide::deflate::compress_to_vec_zlib(json_lines.as_bytes(), COMPRESSION_LEVEL);
    text("page.html")
        .replace("{{style}}", &{
            let mut sheets: Vec<_> = PLAYER
                .files()
                .filter(|it| it.path().extension().is_some_and(|it| it == "css"))
                .collect();
            sheets.sort_by_key(|it| it.path());
            sheets.iter().filter_map(|it| it.contents_utf8()).collect::<String>()
        })
        .replace("{{modules}}", &import_map())
        .replace("{{trace}}", &BASE64.encode(trace))
}

/// An import map of `data:` addresses, so that the scripts can import one another unchanged
/// although the page is a single file.
fn import_map() -> String {
    let scripts =
        PLAYER.files().filter(|file| file.path().extension().is_some_and(|it| it == "js"));
    let imports: Map<_, _> = scripts
        .map(|file| {
            let address = format!("data:text/javascript;base64,{}", BASE64.encode(file.contents()));
            (format!("player/{}", file.path().display()), address.into())
        })
        .collect();
    json!({ "imports": imports }).to_string()
}
