#include "cli/command.hpp"

int main(int argc, char** argv) { return boolfit::cli::run_command(argc, argv); }
