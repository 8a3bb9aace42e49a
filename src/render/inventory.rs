//! What `jg files` prints: the paths, if they were asked for, and otherwise the totals.

use super::style::{Page, count};
use crate::escape::escape_path;
use crate::report::InventoryReport;

pub fn text(report: &InventoryReport) -> String {
    if report.list.is_none() && report.skipped_list.is_none() {
        return totals(report);
    }
    let mut page = Page::default();
    for file in report.list.iter().flatten() {
        page.line(escape_path(&file.path.0));
    }
    for skipped in report.skipped_list.iter().flatten() {
        page.line(format!(
            "{}\t{}",
            escape_path(&skipped.path.0),
            skipped.reason.name()
        ));
    }
    page.0
}

fn totals(report: &InventoryReport) -> String {
    let mut page = Page::default();
    page.line(format!(
        "{}, {} bytes.",
        count(report.files, "eligible file"),
        report.bytes
    ));
    for total in &report.directories {
        page.line(format!(
            "{:>9} {:>12}  {}",
            total.files,
            total.bytes,
            escape_path(&total.path.0)
        ));
    }
    let skipped = count(report.skipped.values().sum(), "skipped path");
    page.line(format!("{skipped} (a directory counts once)."));
    for (reason, number) in &report.skipped {
        let option = reason.lifted_by().map(|option| format!(" (see {option})"));
        page.line(format!(
            "{number:>9}  {}{}",
            reason.name(),
            option.unwrap_or_default()
        ));
    }
    page.0
}
