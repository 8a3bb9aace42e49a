//! `jg grep`.

use fastrand::Rng;
use regex::RegexBuilder;

use crate::sandbox::Sandbox;

fn project() -> Sandbox {
    Sandbox::new(&[
        ("a_test.py", "def test_wait():\n    assert wait(1)\n"),
        (
            "app.py",
            "import wait\n\ndef run():\n    a()\n    wait(2)\n    b()\n    Wait(waited)\n",
        ),
        (
            "z.py",
            "def later():\n    wait(3)\n\ndef wait(n):\n    sleep(n)\n",
        ),
        ("README.md", "# Use\n\nCall wait.\n"),
    ])
}

#[test]
fn matches_stand_under_their_declarations_and_the_definition_comes_first() {
    let expected = "jg: 6 matching lines in 4 files.
z.py
 4-5 wait | 4: def wait(n):
 1-2 later | 2: wait(3)
app.py
 1: import wait
 3-7 run | 5: wait(2)
a_test.py (test)
 1-2 test_wait | 2: assert wait(1)
README.md (docs)
 1-3 Use | 3: Call wait.
";
    assert_eq!(
        project().jg(&["grep", "-nw", "wait"]).exits(0).stdout,
        expected
    );
}

#[test]
fn it_takes_the_flags_that_ripgrep_does() {
    let project = project();
    let count = |flags: &[&str]| {
        project
            .jg(&[&["grep", "-c"], flags, &["app.py"]].concat())
            .stdout
    };
    assert_eq!(count(&["wait"]), "app.py:3\n");
    assert_eq!(count(&["-w", "wait"]), "app.py:2\n");
    assert_eq!(count(&["-iw", "WAIT"]), "app.py:3\n");
    assert_eq!(count(&["-Sw", "Wait"]), "app.py:1\n");
    assert_eq!(count(&["-Sw", "wait"]), "app.py:3\n");
    assert_eq!(count(&["-F", "()"]), "app.py:3\n");
    assert_eq!(count(&["-e", "^import", "-e", r"b\("]), "app.py:2\n");
    let paths = project.jg(&["grep", "-l", "wait", "-t", "py", "-g", "!a*"]);
    assert_eq!(paths.exits(0).stdout, "z.py\n");
}

#[test]
fn context_and_whole_declarations_are_verbatim() {
    let project = project();
    let after = project.jg(&["grep", "-A1", r"wait\(2", "app.py"]).stdout;
    assert!(
        after.ends_with(" 3-7 run\n  5:    wait(2)\n  6-    b()\n"),
        "{after}"
    );
    let around = project.read_json(&["grep", "-C1", "-B2", r"wait\(2"]);
    assert_eq!(around.source(), "def run():\n    a()\n    wait(2)\n    b()");
    let whole = project.read_json(&["grep", "-W", "sleep"]);
    assert_eq!(whole.source(), "def wait(n):\n    sleep(n)");
}

#[test]
fn a_bad_pattern_exits_1_and_no_match_exits_3_with_what_was_skipped() {
    let project = project();
    project.jg(&["grep", "wait("]).refuses("unclosed group");
    project.jg(&["grep", r"a\nb"]).refuses("not allowed");
    project.write(".tools/x.py", "quokka = 1\n");
    assert!(
        project
            .jg(&["grep", "quokka"])
            .exits(3)
            .says("1 hidden (--hidden)")
    );
    let partly = project
        .jg(&["grep", "-l", "sleep", "gone", "z.py"])
        .exits(2);
    assert!(partly.stdout == "z.py\n" && partly.stderr.contains("gone does not exist"));
}

#[test]
fn under_a_cap_every_match_is_counted_and_the_files_left_out_are_named() {
    let project = Sandbox::new(&[]);
    for file in 0..12 {
        project.write(
            format!("f{file:02}.py"),
            "needle(with_some_arguments)\n".repeat(20),
        );
    }
    let run = project
        .jg(&["grep", "needle", "--max-output-bytes=2000"])
        .exits(0);
    let printed = run.stdout.matches(": needle(").count();
    assert!(run.stdout.len() <= 2000 && printed > 20);
    assert!(
        run.stdout
            .starts_with("jg: 240 matching lines in 12 files.\n")
    );
    assert!(
        run.says(&format!("Left out: {} lines in ", 240 - printed)) && run.says("f11.py (20).")
    );
    assert_eq!(
        project
            .jg(&["grep", "needle", "--vimgrep"])
            .stdout
            .lines()
            .count(),
        240
    );
}

#[test]
fn a_secret_is_masked_in_every_format() {
    let project = Sandbox::new(&[("db.py", "password = 'Tr0ub4dor6xyz'\n")]);
    for format in ["-n", "--json", "--vimgrep"] {
        let run = project.jg(&["grep", format, "password"]).exits(0);
        assert!(run.says("__MASKED__") && !run.says("Tr0ub"), "{run:?}");
    }
}

fn generated_lines(random: &mut Rng) -> Vec<String> {
    let words = [
        "foo", "Foo", "foobar", "é", "def ", "(", " ", " ", "\t", "_", "9",
    ];
    let mut lines = Vec::new();
    for _ in 0..random.usize(1..30) {
        // Now and then a line is longer than the pieces that a file is read in.
        let padding = "-".repeat(if random.u8(..60) == 0 { 70_000 } else { 0 });
        let line: String = (0..random.usize(..6))
            .map(|_| *random.choice(&words).unwrap())
            .collect();
        lines.push(line.replacen(' ', &padding, usize::from(!padding.is_empty())));
    }
    lines.push("last foo".into());
    lines
}

fn saved(lines: &[String], random: &mut Rng) -> Vec<u8> {
    let end = *random.choice(&["\n", "\r\n"]).unwrap();
    let text = lines.join(end) + if random.bool() { end } else { "" };
    let marked = format!("\u{feff}{text}");
    match random.u8(..4) {
        0 => marked.into_bytes(),
        1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.into_bytes(),
    }
}

#[test]
fn it_gives_the_lines_that_a_plain_search_of_each_line_gives() {
    let mut random = Rng::with_seed(7);
    let project = Sandbox::new(&[]);
    let files: Vec<Vec<String>> = (0..12).map(|_| generated_lines(&mut random)).collect();
    for (number, lines) in files.iter().enumerate() {
        project.write(format!("{number}.py"), saved(lines, &mut random));
    }
    let atoms = [
        "foo", "^", "$", r"\s", r"\w+", ".", "é", r"\b", "[^o]", "x*", "(9|_)", "-",
    ];
    let mut total = 0;
    for _ in 0..60 {
        let pattern: String = (0..random.usize(1..4))
            .map(|_| *random.choice(&atoms).unwrap())
            .collect();
        let ignores_case = random.bool();
        let regex = RegexBuilder::new(&pattern)
            .case_insensitive(ignores_case)
            .build()
            .unwrap();
        let mut expected = Vec::new();
        let mut counts = Vec::new();
        for (number, lines) in files.iter().enumerate() {
            let matching = (1..).zip(lines).filter(|(_, line)| regex.is_match(line));
            let places: Vec<_> = matching
                .map(|(line, _)| format!("{number}.py:{line}"))
                .collect();
            counts.extend((!places.is_empty()).then(|| format!("{number}.py:{}", places.len())));
            expected.extend(places);
        }
        total += expected.len();
        let case = if ignores_case { "-i" } else { "-n" };
        // On a line of 70,000 dashes, a pattern that matches each would print megabytes.
        let formats = [("-c", counts), ("--vimgrep", expected)];
        let is_everywhere = regex.find_iter(&"-".repeat(9)).count() > 2;
        for (format, mut expected) in formats.into_iter().take(2 - usize::from(is_everywhere)) {
            let run = project.jg(&["grep", case, format, "-e", &pattern]);
            let places = run
                .stdout
                .lines()
                .map(|it| it.splitn(3, ':').take(2).collect::<Vec<_>>().join(":"));
            let mut found: Vec<String> = places.collect();
            found.sort();
            found.dedup();
            expected.sort();
            assert_eq!(found, expected, "{case} {format} {pattern}");
        }
    }
    assert!(total > 1000, "{total}");
}

#[test]
fn context_is_not_repeated_and_never_crowds_out_its_match() {
    let long = format!("def a():\n{}    needle\n", "    step()\n".repeat(3000));
    let project = Sandbox::new(&[
        ("a.py", &long),
        ("b.py", "def b():\n    pin\ndef c():\n    pin\n"),
    ]);
    assert!(
        project
            .jg(&["grep", "-W", "needle"])
            .says("3002:    needle")
    );
    let fitting = format!("def d():\n{}    late\n", "    step(argument)\n".repeat(300));
    project.write("d.py", &fitting);
    assert_eq!(
        project.read_json(&["grep", "-W", "late"]).source() + "\n",
        fitting
    );
    let near = project.jg(&["grep", "-C2", "pin"]).stdout;
    assert_eq!(
        (near.matches("pin").count(), near.matches("def c").count()),
        (2, 1),
        "{near}"
    );
}

#[test]
fn the_room_that_small_files_leave_goes_to_a_large_one() {
    let project = Sandbox::new(&[("big.py", &"log(1)\n".repeat(300))]);
    (0..40).for_each(|n| project.write(format!("small{n}.py"), "log(2)\n"));
    assert!(!project.jg(&["grep", "log"]).exits(0).says("Left out"));

    let cut = ["grep", "log", "-C1", "--max-output-bytes=1500"];
    let text = project.jg(&cut).exits(0);
    assert!(text.says("Left out") && !text.says("-log(1)"), "{text:?}");
    assert_eq!(
        project.read_json(&cut).file("big.py")["source_omitted"],
        true
    );
}

#[test]
fn a_type_that_is_printed_whole_holds_the_matches_of_its_members() {
    let class =
        "class A:\n    tok = 1\n    def f(self):\n        tok()\n    other = tok\n    last = 2\n";
    let project = Sandbox::new(&[("a.py", class)]);
    let expected = "jg: 3 matching lines in 1 file.
a.py
 1-6 A
  1-class A:
  2:    tok = 1
  3-    def f(self):
  4:        tok()
  5:    other = tok
  6-    last = 2
";
    assert_eq!(project.jg(&["grep", "-W", "tok"]).stdout, expected);
}

#[test]
fn context_that_is_cut_keeps_its_match_and_says_how_to_get_the_rest() {
    let steps = "    step()\n".repeat(200);
    let function = format!("def run():\n{steps}    tok()\n{steps}");
    let project = Sandbox::new(&[("my file.py", &function)]);
    for limit in ["--max-source-bytes=100", "--max-output-bytes=900"] {
        let run = project.jg(&["grep", "-W", "tok", limit]).exits(0);
        assert!(run.says("202:    tok()"), "{run:?}");
        let mut lines = run.stdout.lines();
        let command = lines.find_map(|it| it.strip_prefix("Left out: ")).unwrap();
        let words = shlex::split(command).unwrap();
        let rest = project.jg(&[&words[1], &words[2]]).exits(0);
        assert!(rest.says("1:def run():") && rest.says("402:"), "{rest:?}");
    }
}

#[test]
fn what_is_counted_in_text_that_is_not_utf8_is_what_is_printed() {
    let project = Sandbox::new(&[]);
    project.write("a.py", b"caf\xe9 = 1\ncafe = 2\n");
    let run = project.jg(&["grep", "caf. ="]).exits(0);
    assert!(run.says("2 matching lines") && run.says("= 1"), "{run:?}");
}
