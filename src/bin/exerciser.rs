fn main() -> std::process::ExitCode {
    exerciser::exerciser()
}
