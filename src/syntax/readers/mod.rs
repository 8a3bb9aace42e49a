//! Small readers, for text whose grammar would be huge, unkept or beside the point. Each takes time
//! in proportion to its text, and makes what it can of a broken one.

mod blocks;
mod braces;
mod build_files;
mod headings;
mod json;
mod keys;
pub(super) mod notebook;
mod sql;
mod toml;
mod yaml;

pub(super) use blocks::{blocks, code_blocks};
pub(super) use braces::{schema, terraform};
pub(super) use build_files::{dockerfile, makefile};
pub(super) use headings::{markdown, underlined};
pub(super) use json::json;
pub(super) use sql::sql;
pub(super) use toml::toml;
pub(super) use yaml::yaml;
