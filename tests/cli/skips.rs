//! What is not searched is said, wherever it may hold the answer.

use crate::sandbox::{QUESTION, RETRY, Sandbox};

#[test]
fn a_skipped_path_that_is_named_like_the_question_is_named_with_its_option() {
    let project = Sandbox::project();
    assert!(project.search(&[QUESTION]).warnings().is_empty());
    project.write(".tools/notes.py", RETRY);
    assert!(project.search(&[QUESTION]).warnings().is_empty());

    project.write("src/.retry_delay.py", RETRY);
    assert_eq!(project.search(&[QUESTION]).warnings(), ["skipped_match"]);
    assert!(
        project
            .jg(&[QUESTION])
            .says("--hidden: src/.retry_delay.py")
    );
}

#[test]
fn source_that_looks_binary_is_named() {
    let project = Sandbox::project();
    let utf16: Vec<u8> = RETRY.encode_utf16().flat_map(u16::to_le_bytes).collect();
    project.write("src/wide.py", utf16);
    assert_eq!(project.search(&[QUESTION]).warnings(), ["source_as_binary"]);
}

#[test]
fn a_legacy_encoding_is_named_when_it_may_hide_a_word() {
    let project = Sandbox::project();
    project.write("src/old.py", encoding_rs::GBK.encode("# 重试次数\n").0);
    assert_eq!(project.search(&["重试次数"]).warnings(), ["not_utf8"]);
    assert!(project.search(&[QUESTION]).warnings().is_empty());
}

#[test]
fn a_walk_that_is_cut_short_does_not_say_that_a_word_is_nowhere() {
    let project = Sandbox::project();
    project.pad("pad", 400, 60);
    let question = "quokka zebra retry";
    assert!(
        project
            .jg(&[question])
            .says("Found nowhere: quokka, zebra.")
    );
    let cut_short = project.jg(&[question, "--timeout=0.000001"]).exits(2);
    assert!(!cut_short.says("Found nowhere"), "{cut_short:?}");
}

#[test]
fn a_file_has_one_class_whichever_path_leads_to_it() {
    let project = Sandbox::new(&[("tests/unit/retry.py", RETRY)]);
    for path in [".", "tests", "tests/unit", "tests/unit/retry.py"] {
        let report = project.search(&[QUESTION, path]);
        assert_eq!(report.0["files"][0]["class"], "test", "{path}");
    }
}
