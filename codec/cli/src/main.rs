//! The `savecheck` program.

fn main() -> std::process::ExitCode {
    savecheck::run()
}
