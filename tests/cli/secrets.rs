//! Planted secrets reach no request, trace or output, and code that only talks about keys is untouched.

use crate::sandbox::Sandbox;
use crate::server::Server;

/// Made here, so that the repository holds nothing that looks like a secret.
fn random(seed: u64, length: usize, alphabet: &str) -> String {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..length)
        .map(|_| {
            random
                .choice(alphabet.as_bytes())
                .map(|&byte| char::from(byte))
                .unwrap()
        })
        .collect()
}

const MIXED: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

/// A file, and the secrets in it.
fn planted() -> (String, Vec<String>) {
    let shapes = [
        ("a = 'ghp_@'", 36, MIXED),
        ("b = 'AKIA@'", 16, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"),
        ("c = 'sk-ant-api03-@'", 60, MIXED),
        ("d = 'xoxb-1234567890-@'", 24, MIXED),
        ("e = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.@'", 43, MIXED),
        ("f = 'postgres://app:@\x40db.internal/app'", 9, MIXED),
        ("API_KEY = \"@\"", 32, "0123456789abcdef"),
        ("client_secret: @", 24, MIXED),
        ("g = {'accessToken': '@'}", 40, MIXED),
        ("DB_PASSWORD = 'Tr0ub4dor@'", 9, "abcdef"),
        ("signing_key: str = \"@==\"", 42, MIXED),
        ("h = 'Authorization: Bearer @'", 32, MIXED),
        ("export AWS_SECRET_ACCESS_KEY=@", 40, MIXED),
        ("k = 'Server=db;User Id=sa;Password=@;'", 20, MIXED),
        ("l = 'root:@\x40tcp(db:3306)/app'", 10, MIXED),
        ("- name: DB_PASSWORD\n      value: @", 32, MIXED),
        ("var jwtSecret = []byte(\"@\")", 32, MIXED),
        ("db.password=Xk9(@", 9, MIXED),
        ("curl -u admin:@ localhost", 12, MIXED),
        ("i = '''-----BEGIN RSA PRIVATE KEY-----\n@", 64, MIXED),
        ("@", 64, MIXED),
        ("@==\n-----END RSA PRIVATE KEY-----'''", 10, MIXED),
        (
            "j = \"-----BEGIN PRIVATE KEY-----\\n@\\n-----END PRIVATE KEY-----\"",
            64,
            MIXED,
        ),
    ];
    let (mut text, mut secrets) = ("def connect_settings():\n".to_owned(), Vec::new());
    for (seed, (shape, length, alphabet)) in (0..).zip(shapes) {
        secrets.push(random(seed, length, alphabet));
        text += &format!("    {}\n", shape.replacen('@', &secrets[seed as usize], 1));
    }
    (text + "    return 'last line'\n", secrets)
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
        ("settings.py", &text),
        ("a/b/keys.txt", &text[24..]),
        ("c.py", "class Settings: pass"),
        (".env", "X=dotenv"),
    ]);
    let project = project.judged_by(&server).padded();
    let question = format!("connect settings ghp_{}", secrets[0]);
    let mut seen = String::new();
    for mode in [
        &["--local"][..],
        &["--local", "--vimgrep"],
        &["--json", "--trace", "../t1"],
        &["--thorough", "--trace", "../t2"],
        &["--dry-run", "--json"],
    ] {
        let run = project
            .jg(&[
                &[question.as_str(), "--hidden", "--max-output-bytes=0"]
                    [..3 - usize::from(mode.contains(&"--vimgrep") || mode.contains(&"--dry-run"))],
                mode,
            ]
            .concat())
            .exits(0);
        seen += &(run.stdout + &run.stderr);
    }
    seen += &(project.read("../t1") + &project.read("../t2"));
    seen.extend(server.requests().into_iter().map(|request| request.raw));
    assert!(server.received("last line") && !seen.contains("dotenv"));
    for secret in &secrets {
        assert!(
            !seen.contains(&secret[..9]) && !seen.contains(&secret[secret.len() - 9..]),
            "{secret} leaked"
        );
    }
}

#[test]
fn masking_keeps_line_numbers_and_is_lifted_by_include_sensitive() {
    let (text, secrets) = planted();
    let project = Sandbox::new(&[("settings.txt", &text)]);
    let report = project.search(&["connect settings"]);
    let excerpt = &report.file("settings.txt")["excerpts"][0];
    assert_eq!(
        (&excerpt["masked"], &excerpt["end"]),
        (&true.into(), &text.lines().count().into())
    );
    assert!(
        project
            .search(&["connect settings", "--include-sensitive"])
            .source()
            .contains(&secrets[0])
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
    cache_key = "django.contrib.sessions.cached_db"
    auth_class = "OAuth2PasswordBearerWithScopes"
    npm_config_user_agent_override = "sk-learn-compatible-estimator"
    key_algorithm = "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256"
"#;
    assert_eq!(
        Sandbox::new(&[("keys.py", code)])
            .search(&["load_key"])
            .source(),
        code.trim_end()
    );
}
