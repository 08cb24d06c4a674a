package dev.slipway.hosts.kubekey;

import dev.slipway.core.text.Secret;
import dev.slipway.core.yaml.Field;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the fields that hold secrets, in which {@code ${NAME}} stands for a variable. */
final class Secrets {
  static final String UNSET = "variable-unset";

  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_]\\w*)}");

  private final Map<String, String> environment;

  Secrets(Map<String, String> environment) {
    this.environment = environment;
  }

  Secret read(Field field) {
    return new Secret(
        VARIABLE
            .matcher(field.secretText())
            .replaceAll(
                found ->
                    Matcher.quoteReplacement(
                        found.group(1).isEmpty()
                            ? valueOf(found.group(2), field)
                            : found.group().substring(1))));
  }

  /** An unset variable stays as it is written, so that the secret still counts as given. */
  private String valueOf(String variable, Field field) {
    String value = environment.getOrDefault(variable, "");
    if (!value.isEmpty()) {
      return value;
    }
    // Amid other text, the braces may be part of a password that was meant literally.
    String reference = "${" + variable + "}";
    boolean alone = field.typed().equals(reference);
    field.error(
        UNSET,
        (alone ? "The variable " + variable : "A variable in this value") + " is unset or empty.",
        "Export it, or write $${ where ${ is part of the secret itself.");
    return reference;
  }

  static boolean hasVariable(Secret secret) {
    return VARIABLE.matcher(secret.reveal()).find();
  }
}
