#include "cli/commands.h"

int main(int count, char **words) {
  return (int)run_command_line(count, words);
}
