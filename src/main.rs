fn main() -> std::process::ExitCode {
    relhist::run(std::env::args_os())
}
