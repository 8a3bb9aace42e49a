//! In these lines `§` stands for the secret, which is put in as the test runs so that the
//! repository holds nothing that looks like one.

use super::masking::{Audience, MASK, mask_whole};
use crate::syntax::Language;

fn masked(file: &str, text: &str, audience: Audience) -> String {
    mask_whole(text, Language::by_name(file.as_ref()), audience).into_owned()
}

/// Asserts that each line, with `value` put for its `§`, has just that hidden from `audience`.
#[track_caller]
fn assert_hidden(value: &str, audience: Audience, lines: &[(&str, &str)]) {
    let mut wrong = Vec::new();
    for (file, line) in lines {
        let found = masked(file, &line.replace('§', value), audience);
        if found != line.replace('§', MASK) {
            wrong.push(found);
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

fn random_key() -> String {
    let mut random = fastrand::Rng::with_seed(7);
    (0..28).map(|_| random.alphanumeric()).collect()
}

#[test]
fn a_password_is_found_through_whatever_syntax_follows_its_name() {
    let lines = [
        ("a.py", "connect(host='db', password='§', port=5432)"),
        ("a.py", "password: str | None = '§'"),
        ("a.py", "PASSWORD = os.environ.get('DB_PASSWORD', '§')"),
        ("a.py", "x = os.getenv(\"DB_PASSWORD\") or \"§\""),
        ("a.py", "settings['password'] = b'§'"),
        ("a.py", "PASSWORD = (\n    '§'\n)"),
        ("a.py", "'''Log in with\npassword: §\n'''"),
        ("a.py", "x = 1  # password: §"),
        ("a.js", "const db = { password: `§`, user: 'app' };"),
        ("a.js", "if (password === '§') {"),
        ("a.php", "define( 'DB_PASSWORD', '§' );"),
        ("a.rb", "{ :password => '§' }"),
        ("a.go", "dsn := \"host=db password=§ dbname=app\""),
        ("a.go", "var password string = \"§\""),
        ("a.rs", "const PASSWORD: &'static str = \"§\";"),
        ("a.rs", "let password = String::from(\"§\");"),
        ("a.java", "source.setPassword(\"§\");"),
        ("a.cs", "public string Password { get; set; } = \"§\";"),
        ("a.h", "#define WIFI_PASSWORD \"§\""),
        ("a.c", "static char password[32] = \"§\";"),
        ("a.sql", "CREATE USER app IDENTIFIED BY '§';"),
        ("a.sh", "PGPASSWORD=§ pg_dump app"),
        ("a.sh", "tool --password § --verbose"),
        ("a.yml", "PASSWORD: ${PASSWORD:-§}"),
        ("a.yml", "password: |\n  §\nuser: app"),
        ("a.yml", "- name: DB_PASSWORD\n  value: §\n- name: PORT"),
        (
            "a.json",
            "{\"Default\": \"Server=db;Password=§;User Id=sa\"}",
        ),
        ("a.json", "{\"name\": \"DB_PASSWORD\", \"value\": \"§\"}"),
        ("a.ipynb", "  \"password = \\\"§\\\"\\n\","),
        ("a.xml", "<password>§</password>"),
        ("a.xml", "<property name=\"db.password\" value=\"§\"/>"),
        ("a.xml", "<key>Password</key>\n<string>§</string>"),
        (
            "a.tf",
            "variable \"db_password\" {\n  type = string\n  default = \"§\"\n}",
        ),
        ("a.ini", "[db]\rpassword=§\ruser=app\r"),
        ("Dockerfile", "ENV DB_PASSWORD §"),
        ("a.md", "**Password:** §"),
        ("a.txt", "postgres://app:§@db/app"),
        ("a.go", "sql.Open(\"mysql\", \"root:§@tcp(db:3306)/app\")"),
        ("a.sh", "curl -s \\\n  -u app:§ https://example.com"),
        ("a.sh", "mysqldump -h mysql -u root -p§ app"),
        ("a.sh", "sshpass -p '§' ssh host"),
    ];
    for password in [concat!("Tr0ub", "4dor"), concat!("hunter", "22")] {
        assert_hidden(password, Audience::Caller, &lines);
    }
}

#[test]
fn a_random_key_needs_only_a_hint() {
    let lines = [
        ("a.py", "key = '§'"),
        ("a.py", "headers = {'Authorization': 'Bearer §'}"),
        ("a.go", "var jwtSecret = decode(\"§\")"),
        ("a.md", "Your API token is §."),
        ("a.txt", "https://example.com/?api_key=§&page=2"),
        ("a.txt", "postgres://app:§@db/app"),
    ];
    assert_hidden(&random_key(), Audience::Caller, &lines);
    assert_hidden(
        &format!("ghp_{}", random_key()),
        Audience::Caller,
        &[("a.py", "f('§')")],
    );
}

#[test]
fn what_is_only_plausible_is_printed_but_not_sent() {
    let key = random_key();
    for (value, file, line) in [
        ("postgres", "a.yml", "POSTGRES_PASSWORD: §"),
        ("foobared", "a.conf", "requirepass §"),
        ("correct horse", "a.yml", "password: §"),
        ("postgres", "a.py", "getenv('DB_PASSWORD', '§')"),
        ("hunter22", "a.py", "session.login('admin', '§')"),
        (&key, "a.py", "Client('§')"),
    ] {
        assert_hidden(value, Audience::Judge, &[(file, line)]);
        let line = line.replace('§', value);
        assert_eq!(masked(file, &line, Audience::Caller), line);
    }
}

#[test]
fn text_that_only_talks_about_secrets_is_printed_as_it_is() {
    let lines = [
        ("a.ts", "function hash(password: Uint8Array) {"),
        ("a.ts", "/** @param password: Uint8Array */"),
        ("a.ts", "const password = md5Digest, mode = 'Mode2fast';"),
        ("a.ts", "fetch('http://localhost:3000?email=a@example.com')"),
        ("a.py", "password = form.cleaned_data['password1']"),
        (
            "a.ts",
            "import ResetPassword from '@app/components/ResetPassword';",
        ),
        ("a.ts", "const dim = genpassword ? 'opacity-50' : '';"),
        ("a.json", "\"@aws-sdk/credential-providers\": \"^3.186.0\""),
        ("a.py", "fields = ('password1', 'password2')"),
        ("a.py", "PASSWORD_RE = r'^[A-Za-z0-9]{8,}$'"),
        ("a.py", "query = \"password='\" + typed2x + \"'\""),
        (
            "a.py",
            "# fix token refresh, see commit 4d51efe24e461a2a3ed562787308484cd48370c7",
        ),
        ("a.py", "key = '2024-01-15T10:30:00Z'"),
        ("a.php", "'password' => 'required|min:8',"),
        ("a.json", "\"password\": \"Must be at least 8 characters\""),
        ("a.html", "<input type=\"password\" id=\"Field2Main\">"),
        ("a.md", "    password = newPassword1"),
        (
            "a.sh",
            "docker run -u 1000:1000 --name mysql -p3306:3306 mysql:8",
        ),
        ("a.sh", "find /var/lib/mysql -print"),
        ("a.sh", "URL=\"postgres://$DB_USER:$DB_PASS2@host\""),
        (".env.example", "DB_PASSWORD=\nDB_HOST=db01prod"),
        (
            "a.yml",
            "token: ${{ secrets.TOKEN }}\nuses: a/b@b4ffde65f46336ab88eb53be808477a3936bae11",
        ),
        ("a.yml", "password:\n  minLength: 8\nimage: Redis7alpine"),
        (
            "a.config",
            "Culture=neutral, PublicKeyToken=b77a5c561934e089",
        ),
    ];
    assert_hidden("", Audience::Caller, &lines);
}

#[test]
fn a_question_about_passwords_reaches_the_judge_whole() {
    let lines = [
        ("a.txt", "password reset"),
        ("a.txt", "Password: reset fails after the token expires"),
        ("a.txt", "where is check_password called"),
    ];
    assert_hidden("", Audience::Judge, &lines);
}

#[test]
fn no_text_makes_it_panic_or_hide_a_line_end() {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "password", "key", "token", "value", "=", ":", "\"", "'", "\\", "\n", "\r", " ", "é", "重", "(",
        ")", ",", "{", "}", "<", ">", "Tr0ub4", "://", "@", "@tcp(", "mysql -p", "curl -u ", "/*", "#",
        "eyJ", ".", "PRIVATE KEY----", "aB3dE5fG7hI9jK1lM3nO5pQ7", "{ get;", "&", "-", "`",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..5_000 {
        let text: String = (0..14).map(|_| *random.choice(PIECES).unwrap()).collect();
        for file in ["a.js", "a.yml", "a.md"] {
            let masked = masked(file, &text, Audience::Judge);
            assert_eq!(
                masked.matches('\n').count(),
                text.matches('\n').count(),
                "{text:?}"
            );
        }
    }
}

#[test]
fn a_quote_that_opens_no_string_does_not_unmask_what_follows() {
    let lines = [
        ("a.js", "const re = /`/;\nconst password = `§`;"),
        ("a.js", "s.replace(/\"/g, ''); password = \"§\";"),
        (
            "a.sql",
            "INSERT INTO t VALUES ('O\\'Brien');\nCREATE USER a IDENTIFIED BY '§';",
        ),
    ];
    assert_hidden(&["Tr0ub", "4dor"].concat(), Audience::Caller, &lines);
}
