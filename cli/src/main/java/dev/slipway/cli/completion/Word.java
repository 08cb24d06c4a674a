package dev.slipway.cli.completion;

/**
 * A word that may come next on a command line. The scripts get it as {@code TEXT|THEN|DESCRIPTION}.
 *
 * @param text a command, an option, or {@link #ARGUMENT} for the command's own arguments
 * @param then what follows it: {@code >NAME} for a command's words; an option's choices, with
 *     spaces between them, or one of the constants here
 * @param description empty for a word that is understood but not offered, such as an alias
 */
record Word(String text, String then, String description) {
  static final String ARGUMENT = "_";

  static final String NOTHING = "";
  static final String TEXT = "<text>";
  static final String FILE = "<file>";
  static final String FILES = "<files>";
  static final String FOLDER = "<folder>";

  static Word command(String text, String name, String description) {
    return new Word(text, ">" + name, description);
  }

  String row() {
    return text + "|" + then + "|" + description;
  }
}
