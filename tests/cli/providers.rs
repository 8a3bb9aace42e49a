//! Choosing a provider: who is called, with which key, and who never is.

use serde_json::json;

use crate::sandbox::{KEY, QUESTION, Sandbox, finds_needle};
use crate::server::{Act, Server};

const CREDENTIALS: &str = "../home/.config/jevgrep/credentials.json";

/// The key and model of the latest request.
fn last_call(server: &Server) -> (Option<String>, String) {
    let request = server.take_requests().pop().unwrap();
    (
        request
            .headers
            .get("authorization")
            .map(|value| value.replace("Bearer ", "")),
        request.body["model"].as_str().unwrap().into(),
    )
}

#[test]
fn with_no_provider_chosen_no_connection_is_made_whatever_keys_lie_around() {
    // Anything sent to a hosted provider would come to this server as its proxy.
    let server = Server::start(finds_needle);
    let keys = [
        "OPENROUTER_API_KEY",
        "TYPESAFE_API_KEY",
        "AI_GATEWAY_API_KEY",
        "JG_API_KEY",
    ];
    let project = keys
        .iter()
        .fold(Sandbox::project(), |project, name| project.env(name, KEY))
        .env("ALL_PROXY", &server.url.replace("/v1", ""));
    assert_eq!(project.search(&[QUESTION]).0["judge"], "local");
    assert!(project.jg(&["doctor"]).exits(0).says("Local search works"));
    assert_eq!(
        project.judged_by(&server).search(&[QUESTION, "--local"]).0["judge"],
        "local"
    );
    assert_eq!(server.connections(), 0);
}

#[test]
fn each_provider_has_its_default_model_and_reads_only_its_own_variable() {
    let server = Server::start(finds_needle);
    let rows = [
        ("typesafe", "TYPESAFE_API_KEY", "jev-latest"),
        ("vercel", "AI_GATEWAY_API_KEY", "typesafe-ai/jev"),
        ("openrouter", "OPENROUTER_API_KEY", "~typesafe/jev-latest"),
        ("opencode", "OPENCODE_API_KEY", "jev-1.14"),
    ];
    let project = rows
        .iter()
        .fold(Sandbox::project(), |project, (name, variable, _)| {
            project.env(variable, &format!("{name}-key"))
        });
    for (name, _, model) in rows {
        assert_eq!(
            project
                .search(&[QUESTION, "--provider", name, "--base-url", &server.url])
                .0["judge"],
            name
        );
        assert_eq!(
            last_call(&server),
            (Some(format!("{name}-key")), model.into())
        );
    }
}

#[test]
fn flags_come_before_variables_and_variables_before_the_file() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project();
    // As jevgrep writes it.
    project.write(
        CREDENTIALS,
        json!({"provider": "custom", "apiKey": "saved", "baseURL": server.url, "model": "file"})
            .to_string(),
    );
    project.search(&[QUESTION]);
    assert_eq!(last_call(&server), (Some("saved".into()), "file".into()));
    let project = project.env("JG_MODEL", "variable").env("JG_API_KEY", "set");
    project.search(&[QUESTION]);
    assert_eq!(last_call(&server), (Some("set".into()), "variable".into()));
    project.search(&[QUESTION, "--model=flag"]);
    assert_eq!(last_call(&server).1, "flag");
}

#[test]
fn a_key_goes_only_to_the_provider_and_url_that_it_was_meant_for() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project();
    project.write(CREDENTIALS, json!({"apiKey": KEY}).to_string());
    assert!(
        project
            .jg(&[QUESTION, "--dry-run"])
            .says("typesafe-ai/jev at https://ai-gateway.vercel.sh")
    );
    project.search(&[QUESTION, "--base-url", &server.url]);
    assert_eq!(last_call(&server).0, None);
    project
        .jg(&[QUESTION, "--dry-run", "--provider=openrouter"])
        .refuses("OPENROUTER_API_KEY");

    project
        .env("JG_PROVIDER", "typesafe")
        .env("JG_API_KEY", KEY)
        .search(&[QUESTION, "--provider=opencode", "--base-url", &server.url]);
    assert_eq!(last_call(&server).0, None);
}

#[test]
fn when_the_chosen_provider_fails_no_other_is_called() {
    let (chosen, other) = (
        Server::faulty(finds_needle, |_| Act::status(402, "{}")),
        Server::start(finds_needle),
    );
    let project = Sandbox::project().judged_by(&chosen);
    project.write(
        CREDENTIALS,
        json!({"provider": "custom", "apiKey": "saved", "baseURL": other.url, "model": "m"})
            .to_string(),
    );
    project.search_exiting(2, &[QUESTION]);
    assert_eq!(other.connections(), 0);
}

#[test]
fn requests_keep_to_the_providers_own_limit() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project();
    project.pad("lib", 30, 100);
    let largest = |provider| {
        project.search(&[
            QUESTION,
            "--thorough",
            "--provider",
            provider,
            "--base-url",
            &server.url,
        ]);
        server
            .take_requests()
            .iter()
            .map(|request| request.raw.len())
            .max()
            .unwrap()
    };
    assert!(largest("openrouter") <= 32_000 && (32_001..=38_000).contains(&largest("typesafe")));
}

#[test]
fn a_damaged_credentials_file_is_named_and_local_search_still_works() {
    let project = Sandbox::project();
    for damage in [
        String::new(),
        format!("{{\"apiKey\": \"{KEY}"),
        format!("\"{KEY}\""),
        "{\"provider\": \"nobody\", \"apiKey\": \"k\"}".into(),
    ] {
        project.write(CREDENTIALS, damage);
        project.jg(&[QUESTION]).refuses("credentials.json");
        assert!(project.jg(&["doctor"]).exits(1).says("credentials.json"));
        project.search(&[QUESTION, "--local"]);
    }
}

#[test]
fn doctor_says_who_is_asked_and_why_and_sends_no_source() {
    let server = Server::faulty(
        |_| 0.9,
        |request| {
            if request.number < 2 {
                Act::Answer
            } else {
                Act::status(401, "{}")
            }
        },
    );
    let project = Sandbox::project().judged_by(&server);
    let run = project.jg(&["doctor"]).exits(0);
    assert!(
        [
            "chosen by JG_PROVIDER",
            "jev-test",
            "from JG_API_KEY",
            "answered in",
            "takes a full request",
            "0 answers"
        ]
        .iter()
        .all(|text| run.says(text)),
        "{run:?}"
    );
    assert!(project.jg(&["doctor"]).exits(1).says("Run `jg auth`") && !server.received("retry"));
}
