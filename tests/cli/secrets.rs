//! Planted secrets reach no request, trace or output, and code that only talks about them is untouched.

use fastrand::Rng;

use crate::sandbox::Sandbox;
use crate::server::Server;

const MIXED: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// Secrets are made here, so that the repository holds nothing that looks like one.
fn random_text(random: &mut Rng, length: usize, alphabet: &str) -> String {
    let letters = (0..length).map(|_| *random.choice(alphabet.as_bytes()).unwrap());
    letters.map(char::from).collect()
}

/// A file of settings, and the secrets in it. `§` stands for each secret.
fn planted() -> (String, Vec<String>) {
    #[rustfmt::skip]
    let shapes = [
        ("a = 'ghp_§'", 36, MIXED),
        ("b = 'AKIA§'", 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
        ("c = 'sk-ant-api03-§'", 60, MIXED),
        ("d = 'xoxb-1234567890-§'", 24, MIXED),
        ("e = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.§'", 43, MIXED),
        ("f = 'postgres://app:§@db.internal/app'", 9, MIXED),
        ("API_KEY = \"§\"", 32, "0123456789abcdef"),
        ("client_secret: §", 24, MIXED),
        ("g = {'accessToken': '§'}", 40, MIXED),
        ("DB_PASSWORD = 'Tr0ub4dor§'", 9, "abcdef"),
        ("signing_key: str = \"§==\"", 42, MIXED),
        ("h = 'Authorization: Bearer §'", 32, MIXED),
        ("export AWS_SECRET_ACCESS_KEY=§", 40, MIXED),
        ("k = 'Server=db;User Id=sa;Password=§;'", 20, MIXED),
        ("l = 'root:§@tcp(db:3306)/app'", 10, MIXED),
        ("- name: DB_PASSWORD\n      value: §", 32, MIXED),
        ("var jwtSecret = []byte(\"§\")", 32, MIXED),
        ("db.password=Xk9(§", 9, MIXED),
        ("curl -u admin:§ localhost", 12, MIXED),
        ("i = '''-----BEGIN RSA PRIVATE KEY-----\n§", 64, MIXED),
        ("§", 64, MIXED),
        ("§==\n-----END RSA PRIVATE KEY-----'''", 10, MIXED),
        ("j = \"-----BEGIN PRIVATE KEY-----\\n§\\n-----END PRIVATE KEY-----\"", 64, MIXED),
    ];
    let mut random = Rng::with_seed(0);
    let mut text = "connect settings\n".to_owned();
    let mut secrets = Vec::new();
    for (shape, length, alphabet) in shapes {
        let secret = random_text(&mut random, length, alphabet);
        text += &format!("    {}\n", shape.replace('§', &secret));
        secrets.push(secret);
    }
    (text + "    connect: 'last line'\n", secrets)
}

/// Asserts that neither end of any secret was seen.
#[track_caller]
fn assert_unseen(secrets: &[String], seen: &str) {
    const END_BYTES: usize = 7;
    for secret in secrets {
        for end in [&secret[..END_BYTES], &secret[secret.len() - END_BYTES..]] {
            if let Some(at) = seen.find(end) {
                panic!(
                    "{secret} leaked: {}",
                    &seen[seen.floor_char_boundary(at.saturating_sub(80))..at]
                );
            }
        }
    }
}

fn sent_to(server: &Server) -> String {
    server.requests().into_iter().map(|it| it.raw).collect()
}

#[test]
fn planted_secrets_appear_nowhere_in_any_mode() {
    let (text, secrets) = planted();
    let server = Server::start(|asked| {
        if asked.field("kind") == "directory" {
            0.1
        } else {
            0.9
        }
    });
    let project = Sandbox::new(&[
        ("settings.conf", &text),
        ("a/b/keys.txt", &text[17..]),
        ("c.py", "class Settings: pass"),
        ("d.md", &format!("# Connect with ghp_{}\n", secrets[0])),
        (".env", "X=dotenv"),
    ]);
    let project = project.judged_by(&server).padded();
    let question = format!("connect settings ghp_{}", secrets[0]);
    let mut seen = String::new();
    for mode in [
        &["--local", "--max-output-bytes=0"][..],
        &["--local", "--vimgrep"],
        &["--json", "--max-output-bytes=0", "--trace=../t1"],
        &["--thorough", "--max-output-bytes=0", "--trace=../t2"],
        &["--dry-run", "--json"],
    ] {
        let run = project
            .jg(&[&[&question, "--hidden"], mode].concat())
            .exits(0);
        seen.extend([run.stdout, run.stderr]);
    }
    seen.extend([
        project.read("../t1"),
        project.read("../t2"),
        sent_to(&server),
    ]);
    assert!(server.received("last line") && !seen.contains("dotenv"));
    assert_unseen(&secrets, &seen);
}

/// A password as a person might choose it, or a key as a machine would.
fn generated_credential(random: &mut Rng) -> String {
    let word = random_text(random, 8, "bcdfghjklmnpqrstvwz");
    match random.u8(..4) {
        0 => word,
        1 => format!("{word}{}", random.u16(10..2100)),
        2 => format!(
            "Q{word}{}{}",
            random.digit(10),
            random.choice(['!', '#', '%', '+']).unwrap()
        ),
        _ => random_text(random, 24, MIXED),
    }
}

fn generated_name(random: &mut Rng) -> String {
    let prefix = random.choice(["", "db", "smtp", "admin"]).unwrap();
    let word = random
        .choice(["password", "passwd", "passphrase", "secret", "pwd"])
        .unwrap();
    match random.u8(..3) {
        _ if prefix.is_empty() => word.to_owned(),
        0 => format!("{prefix}_{word}"),
        1 => format!("{prefix}_{word}").to_uppercase(),
        _ => format!("{prefix}{}{}", word[..1].to_uppercase(), &word[1..]),
    }
}

/// A line of code: some way of writing the name, some way of giving it a value, and a string.
fn generated_code(random: &mut Rng, name: &str, value: &str) -> String {
    let quote = random.choice(["'", "\""]).unwrap();
    let target = match random.u8(..5) {
        0 => format!("settings[{quote}{name}{quote}]"),
        1 => format!("self.{name}"),
        2 => format!("{name}: Optional[str]"),
        3 => format!("{name}: str | None"),
        _ => name.to_owned(),
    };
    let space = random.choice(["", " ", "  "]).unwrap();
    let string = format!("{quote}{value}{quote}");
    match random.u8(..8) {
        0 => format!("connect(host, {name}{space}={space}{string})"),
        1 => format!("options = {{{quote}{name}{quote}:{space}{string}}}"),
        2 => format!("x = getenv({quote}{name}{quote},{space}{string})"),
        3 => format!("x = getenv({quote}{name}{quote}) or {string}"),
        4 => format!("{target} = (\n    {string}\n)"),
        5 => format!("x = 1  # {name}:{space}{value}"),
        6 => format!("url = {quote}host=db {name}={value} port=1{quote}"),
        _ => format!("{target}{space}={space}{string}"),
    }
}

/// A line of settings, shell or markup, in which a bare word is a value too.
fn generated_setting(random: &mut Rng, name: &str, value: &str) -> String {
    let quote = random.choice(["", "", "'", "\""]).unwrap();
    let literal = format!("{quote}{value}{quote}");
    match random.u8(..10) {
        0 => format!("export {name}={literal}"),
        1 => format!("{name}={literal} run --now"),
        2 => format!("run --{name} {literal} --now"),
        3 => format!("  {name}: {literal}  # note"),
        4 => format!("{name}: ${{{name}:-{value}}}"),
        5 => format!("- name: {name}\n  value: {literal}"),
        6 => format!("<{name}>{value}</{name}>"),
        7 => format!("<add key=\"{name}\" value=\"{value}\"/>"),
        8 => format!("url: redis://app:{}@db/0", value.replace(['#', '%'], "")),
        _ => format!("app.{name} = {literal}"),
    }
}

#[test]
fn generated_credentials_in_generated_syntax_are_in_no_request() {
    let server = Server::start(|asked| {
        if asked.field("kind") == "directory" {
            0.1
        } else {
            0.9
        }
    });
    for seed in 0..4 {
        let mut random = Rng::with_seed(seed);
        let project = Sandbox::new(&[("c.py", "class Login: pass")]).judged_by(&server);
        let mut secrets = Vec::new();
        for file in [
            "a.py",
            "a.js",
            "a.yml",
            "a.sh",
            "a.xml",
            "x/y/b.py",
            "x/y/b.conf",
        ] {
            let generate = if file.ends_with("py") || file.ends_with("js") {
                generated_code
            } else {
                generated_setting
            };
            let mut text = String::new();
            for _ in 0..40 {
                let name = generated_name(&mut random);
                let secret = generated_credential(&mut random);
                text += &generate(&mut random, &name, &secret);
                text += "\nlogin_marker\n";
                secrets.push(secret);
            }
            project.write(
                file,
                text.replace("# ", if file.ends_with("js") { "// " } else { "# " }),
            );
        }
        for mode in ["--budget=9000", "--thorough"] {
            project.search(&["login password secret", mode]);
        }
        assert!(server.received("login_marker") && server.received("__MASKED__"));
        assert_unseen(&secrets, &sent_to(&server));
    }
}

#[test]
fn the_question_is_masked_more_for_the_judge_than_for_the_report() {
    let server = Server::start(|_| 0.1);
    let question = "retry fails with password=postgres";
    let report = Sandbox::project().judged_by(&server).search(&[question]);
    assert_eq!(report.0["query"], question);
    assert!(server.received("password=__MASKED__") && !server.received("postgres"));
}

#[test]
fn masking_keeps_line_numbers_is_announced_and_is_lifted_by_include_sensitive() {
    let text = concat!("connect\nPGPASSWORD=Tr0ub", "4dor pg_dump app\ndone\n");
    let project = Sandbox::new(&[("dump.sh", text)]);
    let printed = project.jg(&["connect"]).exits(0);
    assert!(printed.says("2:PGPASSWORD=__MASKED__ pg_dump app\n3:done"));
    assert!(printed.says("Not verbatim: a secret is masked on line 2."));
    let report = project.search(&["connect"]);
    assert_eq!(report.file("dump.sh")["excerpts"][0]["masked"], true);
    let unmasked = project.search(&["connect", "--include-sensitive"]);
    assert_eq!(unmasked.source(), text.trim_end());
}

#[test]
fn vimgrep_counts_columns_in_the_file_as_it_is_saved() {
    let line = concat!(
        "var password = 'Tr0ub",
        "4dor-and-much-more'; function retry() {}"
    );
    let printed = Sandbox::new(&[("a.js", line)])
        .jg(&["retry", "--vimgrep"])
        .stdout;
    let column = line.find("retry").unwrap() + 1;
    assert!(
        printed.starts_with(&format!("a.js:1:{column}:var password = '__MASKED__'")),
        "{printed}"
    );
}

#[test]
fn code_that_only_talks_about_keys_is_not_masked() {
    let code = r#"def load_key(path, password=None):
    if pem.startswith("-----BEGIN RSA PRIVATE KEY-----"):
        return deserialize_traditional_private_key_material(pem)
    token = compute_sha256_digest_v2(request)
    api_key = os.environ["OPENROUTER_API_KEY"]
    secret_name = "projects/my-app/secrets/database-password"
    url = f"postgres://{user}:{password}@localhost:5432/db"
    password = form.cleaned_data["password1"]
    password: Uint8Array
    run("docker run -u 1000:1000 alpine")
    cache_key = "django.contrib.sessions.cached_db"
    auth_class = "OAuth2PasswordBearerWithScopes"
    npm_config_user_agent_override = "sk-learn-compatible-estimator"
    key_algorithm = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
"#;
    let report = Sandbox::new(&[("keys.py", code)]).search(&["load_key"]);
    assert_eq!(report.source(), code.trim_end());
}
