// Completion scripts for shells.
#include "cli/commands.h"

#include "onnxcheck.h"
#include "report/escape.h"

typedef struct {
  Text *out;
  Text rules, targets; // names, with spaces between them
} Script;

static void gather_names(Script *script) {
  const onnxcheck_rule *rule;
  for (size_t i = 0; (rule = onnxcheck_rule_at(NULL, i)); i++) {
    text_format(&script->rules, "%s%s", i ? " " : "", rule->name);
    if (rule == onnxcheck_rule_at(rule->group, 0))
      text_format(&script->rules, " %s", rule->group);
  }
  onnxcheck_checker *checker = onnxcheck_new();
  const onnxcheck_target *target = NULL;
  script->out->heap->exhausted |= !checker || onnxcheck_list_targets(checker, &target) != ONNXCHECK_OK;
  for (; target; target = target->next)
    text_format(&script->targets, "%s%s", target->name, target->next ? " " : "");
  onnxcheck_free(checker);
}

// The words that a value can be. Every script has the variables that this uses.
static void add_words(Text *out, const ArgumentForm *value) {
  if (value->kind == ARGUMENT_CHOICE)
    add_joined(out, value->choices, " ");
  text_add(out, value->kind == ARGUMENT_RULES    ? "$_onnxcheck_rules"
                : value->kind == ARGUMENT_TARGET ? "$_onnxcheck_targets"
                                                 : "");
}

static void add_command_names(Text *out, const char *separator, unsigned wanted) {
  const char *before = "";
  for (CommandId id = 0; id < COMMAND_COUNT; id++) {
    if (wanted >> id & 1) {
      text_format(out, "%s%s", before, commands[id].name);
      before = separator;
    }
  }
}

static void add_bash_value(Text *out, const ArgumentForm *value) {
  text_add(out, "words=\"");
  add_words(out, value);
  text_format(out, "\" files=%s", value_takes_files(value) ? "yes" : "no");
}

static void write_bash(const Script *script) {
  Text *out = script->out;
  text_format(out,
              "# shellcheck shell=bash\n_onnxcheck() {\n  local _onnxcheck_rules='%s'\n"
              "  local _onnxcheck_targets='%s'\n"
              "  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}\n"
              "  local command='' word options words files list=''\n"
              "  # Bash splits --format=json into three words.\n"
              "  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}\n"
              "  [[ $current == = ]] && current=''\n"
              "  for word in \"${COMP_WORDS[@]:1:COMP_CWORD-1}\"; do\n    case $word in ",
              text_string(&script->rules), text_string(&script->targets));
  add_command_names(out, "|", ~0U);
  text_add(out, ") command=$word; break ;; esac\n  done\n  case ${command:-check} in\n");
  for (CommandId command = 0; command < COMMAND_COUNT; command++) {
    text_format(out, "    %s) ", commands[command].name);
    add_bash_value(out, &commands[command].operand);
    text_add(out, " options='");
    for (OptionId id = 0; id < OPTION_COUNT; id++)
      if (option_applies(id, command))
        text_format(out, " --%s", options[id].name);
    text_add(out, "' ;;\n");
  }
  text_add(out, "  esac\n  [[ $command ]] || words='");
  add_command_names(out, " ", ~0U);
  text_add(out, "'\n  [[ $current == -* ]] && words=$options files=no\n  case $previous in\n");
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    if (options[id].value.kind == ARGUMENT_NONE)
      continue;
    text_format(out, options[id].letter ? "    --%s|-%c) " : "    --%s) ", options[id].name,
                options[id].letter);
    add_bash_value(out, &options[id].value);
    text_add(out, " ;;\n");
  }
  text_add(out, "  esac\n"
                "  [[ $current == *,* ]] && list=${current%,*},\n"
                "  COMPREPLY=()\n"
                "  while IFS= read -r word; do COMPREPLY+=(\"$word\"); done < <(\n"
                "    compgen -P \"$list\" -W \"$words\" -- \"${current##*,}\"\n"
                "    [[ $files == yes ]] && compgen -f -- \"$current\"\n"
                "  )\n}\ncomplete -o filenames -F _onnxcheck onnxcheck\n");
}

static void add_zsh_value(Text *out, const ArgumentForm *value) {
  text_format(out, ":%s:", value->placeholder);
  if (value->kind == ARGUMENT_RULES) {
    text_add(out, "_sequence compadd - $_onnxcheck_rules");
  } else if (value->kind == ARGUMENT_TARGET) {
    text_add(out, "{compadd - $_onnxcheck_targets; _files}");
  } else if (value->kind == ARGUMENT_CHOICE) {
    text_add(out, "(");
    add_words(out, value);
    text_add(out, ")");
  } else {
    text_add(out, value->kind == ARGUMENT_MODEL ? "_files -g '(#i)*.onnx(-.)'"
                  : value_takes_files(value)    ? "_files"
                                                : " ");
  }
}

// The rules and targets are expanded later, so a specification is in double quotes with its dollars escaped.
static void end_zsh_specification(Text *out, size_t start) {
  escape_characters(out, start, "$", (const char *const[]){"\\$"});
  text_add(out, "\"\n");
}

static void add_zsh_option(Text *out, const Option *option, const char *spelling) {
  size_t start = out->bytes.count;
  text_format(out, "      \"%s%s[%s]", option->is_repeatable ? "*" : "", spelling, option->help);
  if (option->value.kind != ARGUMENT_NONE)
    add_zsh_value(out, &option->value);
  end_zsh_specification(out, start);
}

static void add_zsh_command(Text *out, CommandId command, Text *spelling) {
  text_format(out, "    %s) specifications=(\n", commands[command].name);
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    if (!option_applies(id, command))
      continue;
    bool has_value = options[id].value.kind != ARGUMENT_NONE;
    text_clear(spelling);
    text_format(spelling, "--%s%s", options[id].name, has_value ? "=" : "");
    add_zsh_option(out, &options[id], text_string(spelling));
    if (options[id].letter)
      add_zsh_option(out, &options[id], (char[]){'-', options[id].letter, has_value ? '+' : '\0', '\0'});
  }
  size_t start = out->bytes.count;
  text_format(out, "      \"%s", commands[command].takes_many ? "*" : "1");
  add_zsh_value(out, &commands[command].operand);
  end_zsh_specification(out, start);
  text_add(out, "    ) ;;\n");
}

static void write_zsh(const Script *script) {
  Text *out = script->out;
  text_format(out,
              "#compdef onnxcheck\n\n_onnxcheck() {\n  local -a _onnxcheck_rules=(%s)\n"
              "  local -a _onnxcheck_targets=(%s)\n  local -a specifications subcommands=(\n",
              text_string(&script->rules), text_string(&script->targets));
  for (CommandId id = 0; id < COMMAND_COUNT; id++)
    text_format(out, "    \"%s:%s\"\n", commands[id].name, commands[id].summary);
  text_add(out, "  )\n  local command=check\n"
                "  if (( CURRENT > 2 && ${subcommands[(I)${(b)words[2]}:*]} )); then\n"
                "    command=$words[2]\n    shift words\n    (( CURRENT-- ))\n"
                "  elif (( CURRENT == 2 )) && [[ $PREFIX != -* ]]; then\n"
                "    _describe command subcommands\n  fi\n  case $command in\n");
  Text spelling = {.heap = out->heap};
  for (CommandId id = 0; id < COMMAND_COUNT; id++)
    add_zsh_command(out, id, &spelling);
  text_free(&spelling);
  text_add(out, "  esac\n  _arguments -S $specifications\n}\n\n"
                "if [[ $funcstack[1] == _onnxcheck ]]; then _onnxcheck \"$@\"; else compdef _onnxcheck "
                "onnxcheck; fi\n");
}

static void add_fish_value(Text *out, const ArgumentForm *value) {
  text_format(out, " %s -a \"", value_takes_files(value) ? "-F" : "-f");
  add_words(out, value);
  text_add(out, "\"");
}

// Without a command, the options are those of `check`.
static void begin_fish_line(Text *out, unsigned wanted) {
  bool is_for_check = wanted >> COMMAND_CHECK & 1;
  text_format(out, "complete -c onnxcheck -n '%s__fish_seen_subcommand_from ", is_for_check ? "not " : "");
  add_command_names(out, " ", is_for_check ? ~wanted : wanted);
  text_add(out, "'");
}

static void write_fish(const Script *script) {
  Text *out = script->out;
  text_format(out, "set -l _onnxcheck_rules %s\nset -l _onnxcheck_targets %s\n", text_string(&script->rules),
              text_string(&script->targets));
  for (CommandId id = 0; id < COMMAND_COUNT; id++) {
    text_format(out, "complete -c onnxcheck -n __fish_use_subcommand -a %s -d \"%s\"\n", commands[id].name,
                commands[id].summary);
    if (value_takes_files(&commands[id].operand))
      continue;
    begin_fish_line(out, 1U << id);
    add_fish_value(out, &commands[id].operand);
    text_add(out, "\n");
  }
  for (OptionId id = 0; id < OPTION_COUNT; id++) {
    begin_fish_line(out, options[id].commands);
    text_format(out, options[id].letter ? " -l %s -s %c" : " -l %s", options[id].name, options[id].letter);
    if (options[id].value.kind != ARGUMENT_NONE) {
      text_add(out, " -r");
      add_fish_value(out, &options[id].value);
    }
    text_format(out, " -d \"%s\"\n", options[id].help);
  }
}

void completions_write(Text *out, Generated shell) {
  Script script = {.out = out, .rules = {.heap = out->heap}, .targets = {.heap = out->heap}};
  gather_names(&script);
  if (shell == GENERATE_BASH)
    write_bash(&script);
  else if (shell == GENERATE_ZSH)
    write_zsh(&script);
  else
    write_fish(&script);
  text_free(&script.rules);
  text_free(&script.targets);
}
