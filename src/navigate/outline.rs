//! `jg outline`: the declarations of a file, or the map of a directory.

use std::path::PathBuf;
use std::slice;

use rayon::prelude::*;

use super::map;
use super::passages::OpenFile;
use super::prominence::ImportScan;
use super::visit::{Access, Visit, Walked};
use crate::cancel::Cancel;
use crate::report::{Notice, NoticeKind, OutlineReport, Passage};
use crate::syntax::MAX_PARSED_BYTES;

/// With no `paths`, it maps the roots.
pub fn outline(access: &Access, paths: &[PathBuf], cancel: &Cancel) -> OutlineReport {
    let mut visit = Visit::new(access, cancel);
    let paths = match (paths, &access.roots[..]) {
        ([], []) => vec![".".into()],
        ([], roots) => roots.to_vec(),
        _ => visit.locate_all(paths),
    };
    let (directories, files): (Vec<_>, Vec<_>) = paths.into_iter().partition(|it| it.is_dir());
    let mut passages = outline_files(&mut visit, &files);
    let mut maps = Vec::new();
    for directory in &directories {
        if let Some(walked) = visit.walk(slice::from_ref(directory), ImportScan::default) {
            let (map, main_files) = map::map(&walked, cancel);
            let is_empty = walked.summaries.is_empty();
            visit.note_skips(&walked.corpus, !is_empty);
            maps.extend((!is_empty).then_some(map));
            passages.extend(main_files);
        }
    }
    OutlineReport {
        reading: visit.finish(passages),
        directories: maps,
    }
}

fn outline_files(visit: &mut Visit, files: &[PathBuf]) -> Vec<Passage> {
    let walked = (!files.is_empty()).then(|| visit.walk(files, || ()));
    let Some(Walked { corpus, .. }) = walked.flatten() else {
        return Vec::new();
    };
    let ids: Vec<_> = corpus.inventory.top().files().collect();
    let passages = (ids.into_par_iter().with_max_len(1))
        .filter_map(|id| Some(OpenFile::whole(&corpus, id, visit.cancel)?.list_symbols(|_| true)))
        .collect();
    let unparsed = corpus.inventory.top().files().filter(|&id| {
        let is_large = corpus.inventory[id].bytes > MAX_PARSED_BYTES as u64;
        is_large
            && corpus
                .open(id)
                .is_some_and(|file| file.rough_outline().symbols().next().is_none())
    });
    let unparsed: Vec<_> = unparsed.map(|id| corpus.display(id)).collect();
    if let Some(warning) = Notice::about_paths(
        NoticeKind::FileTooLarge,
        &format!("Not parsed, as over {} MiB", MAX_PARSED_BYTES >> 20),
        &unparsed,
    ) {
        visit.warn(warning);
    }
    visit.note_lost_files(&corpus);
    passages
}
