package dev.slipway.fleetfile.spec;

import dev.slipway.cluster.check.Syntax;
import dev.slipway.core.yaml.Field;
import dev.slipway.core.yaml.Words;
import dev.slipway.hosting.settings.Form;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Reads the values that several parts of a Fleet share. A wrong one is reported, and reads as
 * unset.
 */
final class Values {
  /** A member's name becomes part of a namespace's. */
  private static final Pattern NAME = Pattern.compile("[a-z0-9]([-a-z0-9]{0,46}[a-z0-9])?");

  private Values() {}

  static String name(Field field) {
    String name = field.text();
    if (!field.isSet()) {
      field.error("name-missing", field.path() + " is not set.", "Give it a name, such as prod.");
    } else if (!name.isEmpty() && !NAME.matcher(name).matches()) {
      field.error(
          "name-invalid",
          "'%s' cannot be a name here.".formatted(Words.shown(name)),
          "Use at most 48 lower-case letters, digits and hyphens, with no hyphen first or last.");
    }
    return name;
  }

  static String shaped(Field field, Form form) {
    return checked(field, form::fits, form.example());
  }

  static String labelValue(Field field) {
    return checked(
        field,
        Syntax::isLabelValue,
        "at most 63 letters, digits, '-', '_' and '.', with a letter or digit at each end");
  }

  static Map<String, String> labels(Field field) {
    return entries(field, Values::labelValue);
  }

  /** A map whose keys are those of labels or annotations. */
  static Map<String, String> entries(Field field, Function<Field, String> value) {
    Map<String, String> read = new TreeMap<>();
    field
        .entries()
        .forEach(
            (key, entry) -> {
              if (Syntax.isLabelKey(key)) {
                read.put(key, value.apply(entry));
              } else {
                entry.error(
                    "bad-value",
                    "'%s' cannot be a key here.".formatted(Words.shown(key)),
                    "Write one such as tier or example.com/tier, with a space after its colon.");
              }
            });
    return read;
  }

  /** From the folder of the Fleet's own file, so that the command may run anywhere. */
  static Optional<Path> path(Field field) {
    String text = field.text();
    if (text.startsWith("~")) {
      field.error(
          "bad-value",
          "A path here cannot begin with ~, which only a shell expands.",
          "Write the whole path. For a context of your own kubeconfig, `context` alone will do.");
      return Optional.empty();
    }
    try {
      return Optional.of(text)
          .filter(path -> !path.isEmpty())
          .map(path -> Path.of(field.position().file()).resolveSibling(path));
    } catch (InvalidPathException _) {
      field.error(
          "bad-value",
          field.path() + " is not a path.",
          "Name a file, from the folder of this one.");
      return Optional.empty();
    }
  }

  private static String checked(Field field, Predicate<String> fits, String what) {
    String text = field.text();
    if (text.isEmpty() || fits.test(text)) {
      return text;
    }
    field.error(
        "bad-value",
        "%s must be %s.".formatted(field.path(), what),
        "Correct it, or leave it out.");
    return "";
  }
}
