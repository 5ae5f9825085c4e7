#include "cli/command.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): only a failure to print the message could escape.
int main(int argc, char** argv) { return boolfit::cli::run_command(argc, argv); }
