//! Seeded source that reads like a project's, so that the benchmarks need no download.

use std::fs;
use std::sync::Arc;

use jg::code::default_policy;
use jg::workspace::Workspace;
use tempfile::TempDir;

pub const QUESTION: &str = "where is the retry delay of a failed request computed";

const COMMON_WORDS: &str = "retry delay request failed compute value name key token result item list index user path \
    file read write open close parse format error state config cache queue send size limit count field model query";

/// At least `bytes` of Python. A third of its words are common ones, and the rest are made up.
pub fn python(seed: u64, bytes: usize) -> String {
    let (mut random, common) = (
        fastrand::Rng::with_seed(seed),
        COMMON_WORDS.split_whitespace().collect::<Vec<_>>(),
    );
    let mut word = move || {
        let mut letters = fastrand::Rng::with_seed(random.u64(..2_000));
        let made_up = (0..letters.usize(3..10))
            .map(|_| letters.lowercase())
            .collect();
        if random.u8(..3) == 0 {
            common[random.usize(..common.len())].to_owned()
        } else {
            made_up
        }
    };
    let mut text =
        String::from("# 重试\ndef retry_delay(request):\n    return 1\n\n\nclass Client:\n");
    while text.len() < bytes {
        let [a, b, c, d, e, f] = [(); 6].map(|()| word());
        text += &format!(
            "    def {a}_{b}(self, {c}_):\n        \"\"\"The {d} of a {e}.\"\"\"\n        if self.{d}_{f} is None:\n"
        );
        text += &format!(
            "            raise Error(\"no {e} for %s\" % {c}_)\n        return self.{f}_{a}({c}_, {e}_=1)\n\n"
        );
    }
    text
}

pub struct Tree {
    pub workspace: Arc<Workspace>,
    pub folder: TempDir,
}

impl Tree {
    pub fn new(files: usize, bytes_each: usize) -> Self {
        let folder = TempDir::new().unwrap();
        for n in 0..files {
            let directory = folder.path().join(format!("src/m{}", n / 20));
            fs::create_dir_all(&directory).unwrap();
            fs::write(
                directory.join(format!("f{n}.py")),
                python(n as u64, bytes_each),
            )
            .unwrap();
        }
        Self {
            workspace: Arc::new(
                Workspace::open(&[folder.path().into()], default_policy()).unwrap(),
            ),
            folder,
        }
    }
}
