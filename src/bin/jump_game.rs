//! The `jump` example as a program that can be installed.

#[path = "../../examples/jump.rs"]
mod jump;

fn main() -> std::process::ExitCode {
    jump::main()
}
