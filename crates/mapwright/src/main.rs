//! The `mapwright` program.

fn main() -> std::process::ExitCode {
    mapwright::run_command_line()
}
