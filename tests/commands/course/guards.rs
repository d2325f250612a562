//! What a student who goes round `submit` cannot do.

use predicates::str::contains;

use super::*;

/// Packs go.sh by hand for the student in `$AS`, and leaves the package's path in `$FILE`.
const FORGE: &str = r#"mkdir -p forged/files; cp go.sh forged/files
    echo "{\"format\": 1, \"assignment\": \"hw\", \"student\": \"$AS\", \"by\": ${BY:-null}}" > forged/handin.json
    tar -C forged -cf forged.tar handin.json files/go.sh
    FILE=$HW/drop/$AS.0123456789abcdef.$(sha256sum forged.tar | cut -c-64).tar
    cp forged.tar $FILE; chmod 444 $FILE"#;

#[test]
fn nobody_can_read_replace_delete_or_forge_anothers_work_or_see_what_is_hidden() {
    let Some(campus) = Campus::new(2, "") else { return };
    campus.without_own_folder(ANN).run(ANN, "$HW/submit; ls $HW/drop/*.tar").success();
    campus.staff("status ../srv/cs hw").success();
    for attack in [
        "cat $F",
        "echo x > $F",
        "rm -f $F",
        "mv $F mine",
        "mv go.sh $F",
        "ln $F link",
        "touch $F",
        "chmod 644 $F",
        "ls $HW/../private",
        "echo > $HW/ledger.json",
        "echo >> $HW/../course.toml",
        "echo >> $HW/submit",
        "mv $HW/drop $HW/gone",
    ] {
        campus.run(BO, &format!("F=$(echo $HW/drop/{ANN}.*); {attack}")).failure();
    }
    campus.run(BO, "grep -rlI -e secret -e 'echo two' -e 'Student 5' $HW/.. || true").stdout("");

    campus
        .run(
            BO,
            &format!("echo 'echo forged' > go.sh; AS={ANN}; {FORGE}; BY='\"{STAFF}\"'; {FORGE}"),
        )
        .success();
    campus
        .staff("status ../srv/cs hw")
        .success()
        .stderr(contains("54002 left 2 files that cannot count"));
    assert_eq!([ANN, BO].map(|user| campus.collected(user)), [Some(RIGHT.to_owned()), None]);
    campus.run(BO + 1, "$HW/submit").code(2).stderr(contains("not on this course's roster"));
}

#[test]
fn work_cannot_be_backdated_or_altered_and_the_ledger_outlives_a_backup() {
    let Some(campus) = Campus::new(3, "") else { return };
    campus.run(ANN, "$HW/submit").success();
    campus.run(BO, "$HW/submit").success();
    // A package that is made by hand, in time, is as good as any.
    campus.run(BO + 1, &format!("AS={}; {FORGE}", BO + 1)).success();
    campus.close();
    campus
        .run(ANN, "echo 'echo later' > go.sh; TZ=Etc/GMT+12 $HW/submit --yes")
        .code(2)
        .stderr(contains("your deadline was"));
    campus.run(ANN, &format!("AS={ANN}; {FORGE}; touch -d 2020-01-01 $FILE")).success();
    campus.run(BO, &format!("F=$(echo $OWN/drop/{BO}.*); chmod u+w $F; sed s/two/ten/ $F > new; cat new > $F; touch -d 2020-01-01 $F")).success();
    let expected = [Some(RIGHT.to_owned()), None, Some(RIGHT.to_owned())];
    assert_eq!([ANN, BO, BO + 1].map(|user| campus.collected(user)), expected);

    campus.run(BO + 1, &format!("rm $HW/drop/{}.*", BO + 1)).success();
    campus.desk.shell("cp -a srv/cs srv/copy; rm -r srv/cs; mv srv/copy srv/cs");
    assert_eq!([ANN, BO, BO + 1].map(|user| campus.collected(user)), expected);
}

#[test]
fn nothing_that_is_left_in_a_drop_box_hangs_or_misleads_collection() {
    for drop_box in ["$HW/drop", "$OWN/drop"] {
        collect_after_littering(drop_box);
    }
}

fn collect_after_littering(drop_box: &str) {
    let Some(campus) = Campus::new(2, "") else { return };
    campus.without_own_folder(ANN).run(ANN, "$HW/submit").success();
    let litter = format!(
        r#"$HW/submit; OTHER=$(echo $HW/drop/{ANN}.*); cd {drop_box}; name() {{ echo {BO}.000000000000000$1.$(echo $OTHER | rev | cut -d. -f2 | rev).tar; }}
        mkfifo -m 444 $(name 1); ln -s $OTHER $(name 2); ln -s /dev/zero $(name 3); mkdir $(name 4); touch $(name 5)
        truncate -s 1T $(name 6); chmod 444 $(name 6); touch "$(printf '\033[2J')"; seq 2000 | xargs touch"#
    );
    campus.run(BO, &litter).success();
    let warnings = stderr(&campus.staff("collect ../srv/cs hw --out got").success());
    assert!(
        warnings.contains("54002 left 2,007 files that cannot count") && !warnings.contains('\x1b'),
        "{warnings}"
    );
    assert_eq!([ANN, BO].map(|user| campus.collected(user).unwrap()), [RIGHT, RIGHT]);
    campus.run(ANN, "$HW/submit; $HW/viewsubmitted").success();
}
