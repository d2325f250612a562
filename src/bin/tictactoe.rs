fn main() -> std::process::ExitCode {
    exerciser::tictactoe()
}
