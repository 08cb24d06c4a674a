package dev.slipway.cli.completion;

import dev.slipway.core.text.Resources;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** A shell's script is a fixed part that walks the line, and a table of each command's words. */
enum Shell {
  BASH,
  ZSH,
  FISH;

  String script(SortedMap<String, List<Word>> vocabulary) {
    String table =
        vocabulary.entrySet().stream()
            .map(it -> entry(it.getKey(), it.getValue()))
            .collect(Collectors.joining("\n"));
    return Resources.text(Shell.class, "slipway." + name().toLowerCase(Locale.ROOT))
        .replace("    # The table", table);
  }

  private String entry(String command, List<Word> words) {
    String rows = words.stream().map(word -> quote(word.row())).collect(Collectors.joining(" "));
    return switch (this) {
      case BASH, ZSH -> "    %s) rows=(%s) ;;".formatted(quote(command), rows);
      case FISH -> "    case %s; printf '%%s\\n' %s".formatted(quote(command), rows);
    };
  }

  private String quote(String text) {
    return "'"
        + (this == FISH
            ? text.replace("\\", "\\\\").replace("'", "\\'")
            : text.replace("'", "'\\''"))
        + "'";
  }
}
