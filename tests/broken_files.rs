//! However a file is broken, in any language, outlining it neither panics nor loses a word.

use std::fs;
use std::path::Path;

use fastrand::Rng;
use jg::cancel::Cancel;
use jg::code::SourceFile;
use jg::workspace::FileId;

#[rustfmt::skip]
const DEBRIS: &[&str] = &[
    "{", "}", "(", ")", "[", "\"", "'", "`", "\\", ":", ": ", "=", "\n", "\n\n", "\t", "é", "語", "#",
    "- ", "\n-X: 1", "/*", "<script", "$$", ";", "@", "", "define ", "FROM ", "CREATE TABLE ", "A_B(", "operator ",
];

fn damage(text: &mut String, random: &mut Rng) {
    let start = text.floor_char_boundary(random.usize(..=text.len()));
    let length = *random.choice(&[0, 0, 1, 9, 1000]).unwrap();
    let end = text.floor_char_boundary(start + length);
    text.replace_range(start..end, random.choice(DEBRIS).unwrap());
}

#[test]
fn every_word_of_a_damaged_fixture_is_in_exactly_one_unit() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/languages");
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        if path.extension() == Some("expected".as_ref()) {
            continue;
        }
        let whole = fs::read_to_string(&path).unwrap();
        let mut random = Rng::with_seed(whole.len() as u64);
        for _ in 0..120 {
            let mut text = whole.clone();
            (0..random.usize(1..5)).for_each(|_| damage(&mut text, &mut random));
            let file = SourceFile::new(FileId(0), path.clone(), text.clone(), true);
            let outline = file.outline(&Cancel::default()).unwrap();
            for (_, symbol) in outline.symbols() {
                assert!(
                    text.get(symbol.signature(&file.text)).is_some(),
                    "{path:?}: {text}"
                );
            }
            let mut done = 0;
            let ends = outline.units().iter().map(|unit| unit.span.clone());
            for span in ends.chain(std::iter::once(text.len()..text.len())) {
                let between = &text[done..span.start];
                let mut lines = between.lines().filter(|line| line.trim() != "end");
                assert!(
                    !lines.any(|line| line.contains(char::is_alphanumeric)),
                    "{path:?}: {between} of {text}"
                );
                done = span.end;
            }
        }
    }
}
