//! Requests go through the proxy that curl would use, and never around it.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use crate::sandbox::{QUESTION, Sandbox, finds_needle};
use crate::server::{Act, Server};

/// A name that never resolves, so that nothing leaves this machine even if the proxy is passed by.
const HOSTED: &str = "--base-url=https://jev.invalid/v1";

/// A SOCKS5 proxy that tells each host that it is asked for, and then hangs up.
fn socks_proxy() -> (String, Receiver<String>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("socks5h://{}", listener.local_addr().unwrap());
    let (sender, hosts) = channel();
    thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut greeting = [0; 2];
            stream.read_exact(&mut greeting).unwrap();
            stream.read_exact(&mut vec![0; greeting[1].into()]).unwrap();
            stream.write_all(&[5, 0]).unwrap();
            let mut request = [0; 5];
            stream.read_exact(&mut request).unwrap();
            let mut host = vec![0; request[4].into()];
            stream.read_exact(&mut host).unwrap();
            let _ = sender.send(String::from_utf8(host).unwrap());
        }
    });
    (url, hosts)
}

#[test]
fn a_socks_proxy_is_used() {
    let (proxy, hosts) = socks_proxy();
    let server = Server::start(finds_needle);
    let project = Sandbox::project()
        .judged_by(&server)
        .env("ALL_PROXY", &proxy);
    project.search_exiting(2, &[QUESTION, HOSTED]);
    assert_eq!(hosts.try_recv().unwrap(), "jev.invalid");
}

#[test]
fn https_proxy_comes_before_all_proxy_and_neither_is_used_for_loopback() {
    let (socks, hosts) = socks_proxy();
    let proxy = Server::faulty(finds_needle, |_| Act::status(502, ""));
    let server = Server::start(finds_needle);
    let project = Sandbox::project()
        .judged_by(&server)
        .env("ALL_PROXY", &socks)
        .env("https_proxy", &proxy.url.replace("/v1", ""));
    project.search(&[QUESTION]);
    assert_eq!(proxy.connections(), 0);
    project.search_exiting(2, &[QUESTION, HOSTED]);
    assert_eq!(proxy.requests()[0].target, "CONNECT jev.invalid:443");
    assert!(hosts.try_recv().is_err());
}

#[test]
fn a_proxy_that_cannot_be_used_stops_the_search() {
    let server = Server::start(finds_needle);
    let project = Sandbox::project()
        .judged_by(&server)
        .env("all_proxy", "gopher://me:hunter2@localhost");
    let run = project.jg(&[QUESTION, HOSTED]);
    assert!(!run.says("hunter2"));
    run.refuses("all_proxy");
}
