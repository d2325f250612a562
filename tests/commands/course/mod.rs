//! Handing in, with a Unix user for each person.

mod deadlines;
mod guards;
mod privacy;
mod students;

use std::os::unix::process::CommandExt;
use std::process::Command;

use assert_cmd::assert::Assert;
use jiff::{SignedDuration, Timestamp};

use crate::support::*;

const STAFF: u32 = 54000;
const ANN: u32 = 54001;
const BO: u32 = 54002;

/// A course that has published `hw`, whose hidden case wants a second line.
struct Campus {
    desk: Desk,
}

const RIGHT: &str = "echo one; read line; echo two";

impl Campus {
    /// `None` without root. The roster has this many students, and only the first is in section A.
    fn new(students: u32, settings: &str) -> Option<Self> {
        (rustix::process::geteuid().is_root() || skip("separate users need root")).then_some(())?;
        let desk = Desk::with_assignment(
            &format!("reference = 'model'\n{settings}"),
            &["| one\n= stop", "| one\n> secret\n| two\n= exit"],
        );
        let manifest =
            desk.read("hw/assignment.toml").replace(r#"["main.c"]"#, "['go.sh']\nrun = 'sh go.sh'");
        desk.write("hw/assignment.toml", manifest + "public = ['1']")
            .write("hw/model/go.sh", RIGHT);
        let rows = (ANN..ANN + students)
            .map(|user| format!("{user},Student {user},{}\n", if user == ANN { "A" } else { "B" }));
        desk.write("roster.csv", format!("id,name,section\n{}", rows.collect::<String>()));
        desk.shell(&format!(
            "cp '{EXERCISER}' exerciser; mkdir {STAFF} srv; mv hw roster.csv exerciser {STAFF}; chown -R {STAFF} .; chmod 755 . srv; chmod 700 {STAFF}
             for user in $(seq {ANN} {}); do mkdir -m 700 $user; echo '{RIGHT}' > $user/go.sh; chown -R $user $user; done", ANN + students
        ));
        let campus = Self { desk };
        campus.staff("init ../srv/cs --roster roster.csv --zone America/Toronto").success();
        campus.staff(&format!("publish ../srv/cs hw --due {}", in_seconds(3600))).success();
        Some(campus)
    }

    /// A shell in this user's home. Everyone shares one group, and has a strict umask.
    fn command(&self, user: u32, script: &str) -> Command {
        let mut command = Command::new("sh");
        command
            .args(["-ec", &format!("umask 077; {script}")])
            .current_dir(self.desk.path(&user.to_string()))
            .uid(user)
            .gid(100);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("HW", self.desk.path("srv/cs/hw"));
        command.env("OWN", self.desk.path(&format!("srv/cs/hw/students/{user}")));
        command
    }

    fn run(&self, user: u32, script: &str) -> Assert {
        assert_cmd::Command::from(self.command(user, script)).assert()
    }

    fn staff(&self, arguments: &str) -> Assert {
        self.run(STAFF, &format!("./exerciser course {arguments}"))
    }

    /// As for one whose account was made after staff last ran a command.
    fn without_own_folder(&self, user: u32) -> &Self {
        self.desk.shell(&format!("rm -r srv/cs/hw/students/{user}"));
        self
    }

    /// Makes this moment the deadline for everyone.
    fn close(&self) {
        std::thread::sleep(std::time::Duration::from_millis(20));
        self.staff(&format!("publish ../srv/cs hw --due {}", in_seconds(0))).success();
        std::thread::sleep(std::time::Duration::from_millis(20));
    }

    /// Collects, and gives what this student's file holds.
    fn collected(&self, user: u32) -> Option<String> {
        self.staff("collect ../srv/cs hw --out got").success();
        std::fs::read_to_string(self.desk.path(&format!("{STAFF}/got/{user}/go.sh")))
            .ok()
            .map(|text| text.trim().to_owned())
    }
}

fn in_seconds(seconds: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_secs(seconds)
}
