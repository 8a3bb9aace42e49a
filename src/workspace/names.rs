//! What a name says of a file or directory: that it holds credentials, settings or build output.

use std::ffi::OsStr;
use std::path::Path;

#[rustfmt::skip]
const CREDENTIAL_FILES: &[&str] = &[
    ".netrc", "_netrc", ".npmrc", ".pypirc", ".pgpass", ".my.cnf", ".htpasswd", ".git-credentials",
    ".dockercfg", ".s3cfg", ".boto", ".vault-token", "credentials.json", "credentials.toml",
    "credentials.yml", "credentials.yaml", ".credentials.json", "secrets.json", "secrets.toml",
    "secrets.yml", "secrets.yaml", "kubeconfig", "application_default_credentials.json",
    "service-account.json", "service_account.json", "credentials",
];
#[rustfmt::skip]
const CREDENTIAL_ENDINGS: &[&str] = &[
    ".pem", ".key", ".p8", ".p12", ".pfx", ".ppk", ".jks", ".keystore", ".kdbx", ".env", ".tfvars",
    ".tfvars.json", ".tfstate", ".tfstate.backup",
];
const CREDENTIAL_DIRECTORIES: &[&str] = &[".ssh", ".aws", ".azure", ".gnupg", ".kube"];
/// People add to these names, as in `id_rsa_work`.
const SSH_KEYS: &[&str] = &["id_rsa", "id_dsa", "id_ecdsa", "id_ed25519"];

/// A `.env` file with one of these endings is written to be shared.
const EXAMPLE_ENDINGS: &[&str] = &[".example", ".sample", ".template", ".dist"];

/// Hidden names of CI and of common tools, without any extension: `.eslintrc` is `.eslintrc.js`.
#[rustfmt::skip]
const TOOL_SETTINGS: &[&str] = &[
    ".github", ".gitlab", ".gitlab-ci", ".gitea", ".forgejo", ".circleci", ".buildkite", ".ci",
    ".travis", ".drone", ".woodpecker", ".cirrus", ".appveyor", ".azure-pipelines", ".husky",
    ".pre-commit-config", ".readthedocs", ".goreleaser", ".codecov", ".editorconfig", ".eslintrc",
    ".prettierrc", ".stylelintrc", ".babelrc", ".swcrc", ".mocharc", ".markdownlint", ".yamllint",
    ".rubocop", ".flake8", ".pylintrc", ".ruff", ".mypy", ".isort", ".coveragerc", ".golangci",
    ".clang-format", ".clang-tidy", ".rustfmt", ".clippy", ".swiftlint", ".scalafmt", ".credo",
    ".formatter", ".php-cs-fixer", ".luacheckrc", ".shellcheckrc", ".hadolint",
];

/// With any other, as in `.github.token`, the file only borrows the tool's name.
#[rustfmt::skip]
const SETTINGS_EXTENSIONS: &[&str] = &[
    "yml", "yaml", "json", "jsonc", "json5", "toml", "ini", "cfg", "conf", "js", "cjs", "mjs", "ts",
    "exs", "php",
];

/// Other projects' code, wherever it stands.
const DEPENDENCIES: &[&str] = &[
    "node_modules",
    "bower_components",
    "__pycache__",
    "site-packages",
];
/// A directory that holds one of these is a cache or a virtual environment, whatever its name.
pub(super) const DEPENDENCY_MARKERS: &[&str] = &["CACHEDIR.TAG", "pyvenv.cfg", "conda-meta"];

/// Build output, wherever it stands.
#[rustfmt::skip]
const OUTPUT: &[&str] = &[
    "_build", "_site", "zig-out", "dist-newstyle", ".next", ".nuxt", ".output", ".svelte-kit",
    ".angular", ".turbo", ".parcel-cache", ".docusaurus", ".gradle", ".build", ".dart_tool",
    ".stack-work", ".zig-cache", ".terraform", ".tox",
];
/// Build output at the top of a project, and ordinary names for source further down.
const OUTPUT_AT_TOP: &[&str] = &["build", "dist", "target", "coverage"];
/// Of those, the ones that no tool copies a manifest into, as bundlers do into `dist`.
const SOURCE_IF_OWN_MANIFEST: &[&str] = &["target", "coverage"];
const SOURCE_PACKAGE_MARKERS: &[&str] = &["__init__.py", "mod.rs"];

#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "Cargo.toml", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts", "build.sbt", "composer.json", "Gemfile", "Package.swift",
    "pubspec.yaml", "mix.exs",
];
/// These stand in many directories of a project, so they show that there is one, but not its top.
const BUILD_FILES: &[&str] = &["Makefile", "CMakeLists.txt", "meson.build"];

/// What a directory holds, if it is not the project's own source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Foreign {
    Dependencies,
    Output,
}

/// `is_code` tells `id_rsa_parser.py` from a key.
pub(super) fn is_credential_file(name: &OsStr, is_code: fn(&Path) -> bool) -> bool {
    is_any(name, CREDENTIAL_FILES)
        || starts_with(name, ".env") && !is_example_environment(name)
        || SSH_KEYS.iter().any(|key| starts_with(name, key)) && !is_code(name.as_ref())
        || CREDENTIAL_ENDINGS
            .iter()
            .any(|ending| ends_with(name, ending))
}

pub(super) fn is_credential_directory(name: &OsStr) -> bool {
    is_any(name, CREDENTIAL_DIRECTORIES)
}

/// Whether a folder of this name holds other projects' code, wherever it stands.
pub fn is_dependency_folder(name: &str) -> bool {
    DEPENDENCIES.contains(&name)
}

/// Many hidden files hold credentials, so only well-known settings are let through.
pub(super) fn is_hidden(name: &OsStr) -> bool {
    if !starts_with(name, ".") {
        return false;
    }
    let path = Path::new(name);
    let is_settings = is_any(path.file_stem().unwrap_or(name), TOOL_SETTINGS)
        && (path.extension()).is_none_or(|extension| is_any(extension, SETTINGS_EXTENSIONS));
    !is_settings && !is_example_environment(name)
}

/// What `directory` holds, if its name and its neighbours say that it is not source.
///
/// `caller` is the current directory. If it is in no project, it is taken for the top of one.
pub(super) fn foreign_contents(directory: &Path, caller: &Path) -> Option<Foreign> {
    let name = directory.file_name()?;
    let parent = directory.parent()?;
    if is_exactly_any(name, DEPENDENCIES) {
        return Some(Foreign::Dependencies);
    }
    let is_at_top = || is_project_top(parent) || parent == caller && !is_inside_project(parent);
    let contents = if name == "vendor" && is_at_top() {
        Foreign::Dependencies
    } else if is_exactly_any(name, OUTPUT)
        || is_exactly_any(name, OUTPUT_AT_TOP)
            && (is_at_top() || holds_any(directory, &["CMakeCache.txt"]))
    {
        Foreign::Output
    } else {
        return None;
    };
    let is_source = holds_any(directory, SOURCE_PACKAGE_MARKERS)
        || is_exactly_any(name, SOURCE_IF_OWN_MANIFEST) && holds_any(directory, MANIFESTS);
    (!is_source).then_some(contents)
}

fn is_project_top(directory: &Path) -> bool {
    holds_any(directory, &[".git"]) || holds_any(directory, MANIFESTS)
}

fn is_inside_project(directory: &Path) -> bool {
    let mut above = directory.ancestors().skip(1);
    above.any(|above| is_project_top(above) || holds_any(above, BUILD_FILES))
}

fn holds_any(directory: &Path, names: &[&str]) -> bool {
    names.iter().any(|name| directory.join(name).exists())
}

fn is_example_environment(name: &OsStr) -> bool {
    starts_with(name, ".env") && EXAMPLE_ENDINGS.iter().any(|end| ends_with(name, end))
}

fn is_exactly_any(name: &OsStr, known: &[&str]) -> bool {
    known.iter().any(|known| name == *known)
}

fn is_any(name: &OsStr, known: &[&str]) -> bool {
    known.iter().any(|known| name.eq_ignore_ascii_case(known))
}

fn starts_with(name: &OsStr, start: &str) -> bool {
    let head = name.as_encoded_bytes().get(..start.len());
    head.is_some_and(|head| head.eq_ignore_ascii_case(start.as_bytes()))
}

fn ends_with(name: &OsStr, ending: &str) -> bool {
    let name = name.as_encoded_bytes();
    name[name.len().saturating_sub(ending.len())..].eq_ignore_ascii_case(ending.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_credential(name: &str) -> bool {
        is_credential_file(name.as_ref(), |path| {
            path.extension() == Some("py".as_ref())
        })
    }

    #[test]
    fn credential_files_are_told_from_source_and_examples_of_like_names() {
        for name in [
            "id_rsa",
            "id_rsa_work",
            ".env",
            ".env.local",
            "TLS.PEM",
            "a.tfvars.json",
        ] {
            assert!(is_credential(name), "{name}");
        }
        for name in ["id_rsa_parser.py", ".env.example", "keys.py"] {
            assert!(!is_credential(name), "{name}");
        }
    }

    #[test]
    fn only_well_known_settings_are_not_hidden() {
        for name in [".github", ".gitlab-ci.yml", ".eslintrc", ".eslintrc.js"] {
            assert!(!is_hidden(name.as_ref()), "{name}");
        }
        for name in [
            ".vault_pass",
            ".github_token",
            ".github.token",
            ".idea",
            ".ci.env.local",
        ] {
            assert!(is_hidden(name.as_ref()), "{name}");
        }
    }
}
