use std::io::Write;
use std::process::Stdio;

use assert_cmd::Command;
use assert_cmd::assert::Assert;
use predicates::str::{contains, ends_with};

use crate::support::*;

fn play(arguments: &str, input: impl Into<Vec<u8>>) -> Assert {
    Command::new(TICTACTOE).args(arguments.split(' ')).write_stdin(input).assert()
}

/// Each line ends in `$`, so that the snapshot holds every space and blank line.
fn framed(assert: &Assert) -> String {
    stdout(assert).replace('\n', "$\n")
}

const EVERY_SQUARE: &str = "1,1\n1,2\n1,3\n2,1\n2,2\n2,3\n3,1\n3,2\n3,3\n";

#[test]
fn lab6_plays_the_handouts_game() {
    insta::assert_snapshot!(framed(&play("lab6", "1\n1\n10\n3\n4\n6\n7\n").success()));
}

#[test]
fn project6_plays_the_handouts_game() {
    insta::assert_snapshot!(framed(
        &play("project6 --computer-moves 1,3 2,1", "1,2\n2,2\n3,2\n").success()
    ));
}

#[test]
fn project6_refuses_moves_loses_draws_and_plays_again() {
    let loss = "1,1\n1,1\n2,1\n2,0\n1, 2\n3,3\n";
    let draw = "1,1\n1,3\n3,2\n2,1\n3,3\n";
    let call = "project6 --play-again --computer-moves 2,1 2,2 2,3 1,2 2,2 3,1 2,3";
    insta::assert_snapshot!(framed(&play(call, format!("{loss}Y\n{draw}maybe\nN\n")).success()));
}

#[test]
fn lab6_keeps_a_scoreboard() {
    let games = "1 4 2 5 3\nY\n1 2 3 5 8 4 6 9 7\ny\n1 4 2 5 3\nN\n";
    play("lab6 --play-again", games)
        .success()
        .stdout(ends_with("(Y/N): Player A wins: 2\nPlayer B wins: 0\nDraws: 1\n"));
}

#[test]
fn lab6s_computer_plays_on_a_board_of_the_size_entered() {
    play("lab6 --computer", "1 2 4 6 9").success().stdout(contains("Player B wins!"));
    let every_square: String = (1..=225).map(|position| format!("{position}\n")).collect();
    let game =
        stdout(&play("lab6 --computer --ask-size", format!("2\n99\n15\n{every_square}")).success());
    assert!(
        game.contains(" 211 212 213")
            && game.matches("Invalid").count() == 2
            && !game.contains("A wins")
    );
    play("lab6 --ask-size", "4\n1 2 6 3 11 4 16")
        .success()
        .stdout(ends_with("A wins!\n\n  A  B  B  B\n  5  A  7  8\n  9 10  A 12\n 13 14 15  A\n\n"));
}

/// Users keep seeds, so these moves must outlast every new release of rand.
#[test]
fn a_seed_always_gives_the_same_game() {
    let replies = |seed: u32| {
        let game = stdout(&play(&format!("project6 --seed {seed}"), EVERY_SQUARE).success());
        let moves =
            game.lines().filter_map(|line| line.strip_prefix("Player 2 has entered [row, col]: "));
        moves.collect::<Vec<_>>().join(" ")
    };
    insta::assert_snapshot!([1, 2, 42].map(replies).join("\n"));
}

#[test]
fn a_scripted_move_must_be_on_the_board_and_free() {
    play("project6 --computer-moves 4,1", "").code(2).stderr(contains("from 1 to 3"));
    play("project6 --computer-moves 1,1", "1,1\n").code(2).stderr(contains("that square is taken"));
}

#[test]
fn nonsense_is_refused_and_the_game_goes_on() {
    let nonsense = b"abc\r\n99999999999999999999999\r\n\r\n-1,\xff\r\n-9223372036854775808,1\r\n";
    let lab6 = play("lab6", [nonsense, &b"1 4\r\n2\r\n5\r\n3"[..]].concat()).success();
    assert_eq!(stdout(&lab6).matches("Invalid input").count(), 4);
    let project6 =
        play("project6 --computer-moves 2,1 2,2", [nonsense, &b"1,1\r\n1,2\r\n1,3"[..]].concat());
    assert_eq!(stdout(&project6.success()).matches("enter your selection").count(), 4 + 3);
}

#[test]
fn the_end_of_input_and_a_closed_pipe_end_the_game() {
    for game in ["lab6", "project6"] {
        play(game, "").code(1).stderr("error: the input ended before the game did\n");
        let mut command = std::process::Command::new(TICTACTOE);
        command.arg(game).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let mut input = child.stdin.take().unwrap();
        while input.write_all(b"0\n").is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}
