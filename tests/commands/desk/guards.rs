//! Who the desk answers, and what it will not open.

use predicates::str::contains;
use serde_json::json;

use super::{RunningDesk, class, number, open, totals};

#[test]
fn a_request_needs_the_token_and_the_desks_own_host_and_origin() {
    let (folder, desk) = open();
    assert!(desk.host.starts_with("127.0.0.1:") && desk.path.len() == 34);
    let [host, origin] = desk.own_headers();
    let other_host = host.replace("127.0.0.1", "example.invalid");
    let other_origin = origin.replace("127.0.0.1", "example.invalid");
    let edit = json!({ "field": number("ann", "style"), "from": "", "to": "4" });
    let save = json!({ "ask": "save", "edits": [edit] }).to_string();
    let [get, post] = ["GET", "POST"].map(|method| format!("{method} {}", desk.path));
    for (first_line, headers) in [
        ("GET /", vec![host.clone()]),
        (&format!("POST /{}/", "0".repeat(32)), vec![host.clone(), origin.clone()]),
        (&format!("{get}../marks.csv"), vec![host.clone()]),
        (&get, vec![other_host.clone()]),
        (&post, vec![other_host, other_origin.clone()]),
        (&post, vec![host.clone(), other_origin]),
        (&post, vec![host.clone(), "Origin: null".to_owned()]),
        (&post, vec![host.clone()]),
    ] {
        let (status, body) = desk.send(first_line, &headers, &save);
        assert!(status == 403 && !body.contains(&desk.path), "{first_line} {headers:?}: {status}");
    }
    assert_eq!(totals(&folder), "10 5 5");
    assert_eq!(desk.send(&post, &[host, origin], &save).0, 200);
    assert_eq!(totals(&folder), "14 5 5");
}

#[test]
fn a_request_that_makes_no_sense_changes_nothing() {
    let (folder, desk) = open();
    let sheet = folder.read("out/ta/A.csv");
    for (answer, words) in [
        (desk.ask(&json!([1])), "makes no sense"),
        (desk.ask(&json!({ "ask": "student", "id": "../ta" })), "is not in the class"),
        (desk.save(&[(number("zed", "style"), "", "1")]), "nobody in the class"),
        (desk.save(&[(number("ann", "name"), "", "1")]), "no place for"),
        (
            desk.save(&[(number("bo", "style"), "", "1"), (number("ann", "style"), "", "5")]),
            "out of range",
        ),
        (desk.save(&[(number("ann", "style"), "", &"1".repeat(4_000_000))]), "must be smaller"),
    ] {
        assert!(answer.as_str().unwrap().contains(words), "{answer}");
    }
    assert_eq!(folder.read("out/ta/A.csv"), sheet);
}

#[test]
#[cfg(target_os = "linux")]
fn the_browser_is_given_a_private_file_and_not_the_token() {
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;
    use std::time::Duration;
    use std::{fs, thread};

    use crate::support::EXERCISER;

    let folder = class();
    folder
        .write("bin/xdg-open", "#!/bin/sh\nprintf %s \"$1\" > part; mv part opened")
        .shell("chmod +x bin/*");
    let path = format!("{}:/usr/bin:/bin", folder.path("bin").display());
    let mut command = Command::new(EXERCISER);
    let desk = RunningDesk::start_with(
        command.args(["desk", "out"]).current_dir(folder.path("")).env("PATH", path),
    );
    for _ in (0..3000).take_while(|_| !folder.path("opened").exists()) {
        thread::sleep(Duration::from_millis(20));
    }
    let file = folder.path(&folder.read("opened"));
    assert!(fs::read_to_string(&file).unwrap().contains(&desk.address));
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    assert!(desk.press_ctrl_c().success() && !file.exists());
}

#[test]
fn a_folder_that_is_not_ready_is_refused_with_the_command_to_run() {
    let folder = class();
    let desk = |marks: &str| folder.exerciser(&format!("desk {marks} --no-open")).assert().code(2);
    desk("class").stderr(contains("first run exerciser grade"));
    folder.write("hw/cases/2.snap", folder.read("hw/cases/2.snap").replace("two", "2"));
    desk("out")
        .stderr(contains("has changed"))
        .stderr(contains("exerciser grade hw class --roster"));
}

#[test]
fn the_folder_can_be_moved_away_from_the_download_and_the_roster() {
    let folder = class();
    folder.shell("mkdir laptop; mv hw out laptop; rm -r class roster.csv");
    let desk = RunningDesk::start(&folder.path("laptop/out"));
    let cause = desk.news()["survey"]["queue"][0]["field"].take();
    desk.save(&[(cause, "", "1"), (number("bo", "style"), "", "3")]);
    assert!(folder.read("laptop/out/canvas.csv").ends_with("Bo Ray,bo,,A,13\n"));
}
