#include "cli/commands.h"
#include "port/process.h"

static int run_program(int count, char **words) {
  return (int)run_command_line(count, words);
}

int main(int count, char **words) {
  return process_run(count, words, run_program);
}
