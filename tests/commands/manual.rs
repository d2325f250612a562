use crate::support::*;

#[test]
fn every_command_has_a_man_page_and_an_example() {
    let desk = Desk::new();
    desk.exerciser("manual --out man").assert().success();
    let pages: Vec<_> = std::fs::read_dir(desk.path("man"))
        .unwrap()
        .map(|page| page.unwrap().file_name().into_string().unwrap())
        .collect();
    assert!(pages.contains(&"exerciser-course-publish.1".to_owned()));
    for page in pages {
        let command = page.trim_start_matches("exerciser").trim_end_matches(".1").replace('-', " ");
        assert!(
            stdout(&exerciser(&format!("{command} --help")).assert().success()).contains("Example"),
            "{page}"
        );
        assert!(desk.read(&format!("man/{page}")).contains("Example"), "{page}");
    }
}

#[test]
fn bash_completes_a_command() {
    if have("bash") {
        let desk = Desk::new();
        let script = stdout(&exerciser("completions bash").assert().success());
        desk.write("complete.sh", script + "COMP_WORDS=(exerciser expl); COMP_CWORD=1; _exerciser exerciser expl exerciser; [ $COMPREPLY = explore ]");
        desk.shell("bash complete.sh");
    }
}
