//! feedback.zip is either up to date or absent.

use std::thread::sleep;
use std::time::{Duration, Instant};

use super::{RunningDesk, comment};
use crate::archives::unzip;
use crate::support::Desk;

fn packed(folder: &Desk) -> Option<String> {
    unzip(&folder.path("out/feedback.zip")).pop().map(|(_, text)| text)
}

#[test]
fn it_goes_with_each_save_and_comes_back_with_the_change() {
    let folder = Desk::with_assignment("", &["= exit"]);
    folder.write_main("class/leeann_7_901_main.c", "");
    folder.exerciser("grade hw class --out out --no-sandbox").assert().success();
    assert!(packed(&folder).is_some());

    let desk = RunningDesk::start(&folder.path("out"));
    assert_eq!(desk.save(&[(comment("7"), "", "Neat.")])["outcome"], "done");
    assert!(packed(&folder).is_none_or(|text| text.contains("Neat.")));
    let deadline = Instant::now() + Duration::from_secs(60);
    while packed(&folder).is_none() && Instant::now() < deadline {
        sleep(Duration::from_millis(50));
    }
    assert!(packed(&folder).unwrap().contains("Neat."));

    assert_eq!(desk.save(&[(comment("7"), "Neat.", "Tidy.")])["outcome"], "done");
    assert!(desk.press_ctrl_c().success());
    assert!(packed(&folder).unwrap().contains("Tidy."));
}
