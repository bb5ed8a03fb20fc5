//! Awkward labels, as Graphviz itself draws them. Without its `dot` command these are skipped.

use std::io::{ErrorKind, Seek, Write};
use std::process::Command;

use fewest::Search;

/// The lines of text in the SVG of a lone state with this label.
fn drawn(label: &str) -> Option<Vec<String>> {
    let puzzle = fewest::from_fn((), |_| [((), ())], |_| true);
    let space = Search::new(&puzzle).solve_space().unwrap();
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(space.to_dot(|_| label.into(), |_| String::new()).as_bytes()).unwrap();
    file.rewind().unwrap();
    let output = match Command::new("dot").arg("-Tsvg").stdin(file).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            eprintln!("skipped: Graphviz is not installed");
            return None;
        }
        output => output.unwrap(),
    };
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let svg = String::from_utf8(output.stdout).unwrap();
    let texts = svg.lines().filter_map(|line| line.strip_suffix("</text>")?.rsplit_once('>'));
    Some(texts.map(|(_, text)| text.to_owned()).collect())
}

#[test]
fn a_long_label_is_drawn_whole() {
    for (character, shown) in [("x", "x"), ("🧩", "🧩"), ("\\", "\\"), ("\u{ffff}", r"\u{ffff}")]
    {
        let Some(lines) = drawn(&character.repeat(20_000)) else { return };
        assert!(lines == [shown.repeat(20_000)], "{shown}");
    }
}

#[test]
fn a_tall_label_is_cut_short() {
    let Some(lines) = drawn(&"x\n".repeat(10_000)) else { return };
    assert_eq!((lines.len(), lines[1999].as_str()), (2000, "x…"));
}

#[test]
fn no_label_holds_what_xml_forbids() {
    // The `Char` production of XML 1.0.
    let is_allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
    let forbidden: String = ('\0'..=char::MAX).filter(|&c| !is_allowed(c)).collect();
    let Some(lines) = drawn(&forbidden) else { return };
    assert!(lines.len() == 1 && lines[0].chars().all(is_allowed), "{lines:?}");
}
