package dev.slipway.components.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.plan.Wait;
import dev.slipway.core.text.Secret;
import dev.slipway.kube.client.ApiException;
import java.util.Base64;
import java.util.Collection;
import java.util.Comparator;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Keeps the secrets among a stack's values out of plans and findings. */
final class Mask {
  static final String HIDDEN = "<hidden>";

  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)passw|secret|token|credential|(private|access|api)[-_]?key");

  /** Names that speak of a secret without holding one, such as existingSecret or passwordKey. */
  private static final Pattern REFERENCE =
      Pattern.compile("(?i)existing|(name|ref|file|path|(password|secret)key)$");

  /** A shorter one would blot out parts of ordinary words. */
  private static final int SHORTEST = 6;

  private final Set<String> secrets =
      new TreeSet<>(
          Comparator.comparingInt(String::length)
              .reversed()
              .thenComparing(Comparator.naturalOrder()));

  Mask(Collection<Secret> known, Collection<ObjectNode> values) {
    known.forEach(secret -> add(secret.reveal()));
    values.forEach(tree -> collect("", tree));
  }

  static boolean isSecretName(String name) {
    return SECRET_NAME.matcher(name).find() && !REFERENCE.matcher(name).find();
  }

  private void collect(String name, JsonNode tree) {
    if (tree.isString() && isSecretName(name)) {
      add(tree.stringValue());
    }
    // An environment variable has its name beside its value.
    tree.properties()
        .forEach(
            field ->
                collect(
                    field.getKey().equals("value") ? Json.text(tree.path("name")) : field.getKey(),
                    field.getValue()));
    Json.items(tree).forEach(item -> collect(name, item));
  }

  private void add(String secret) {
    if (secret.length() >= SHORTEST) {
      secrets.add(secret);
      secrets.add(Base64.getEncoder().encodeToString(secret.getBytes(UTF_8)));
    }
  }

  String over(String text) {
    String masked = text;
    for (String secret : secrets) {
      masked = masked.replace(secret, HIDDEN);
    }
    return masked;
  }

  /** A refusal that a wait meets is shown while it goes on, and may quote the object. */
  Wait over(Wait wait) {
    return new Wait(
        wait.what(),
        wait.deadline(),
        () -> {
          try {
            return wait.probe().look();
          } catch (ApiException e) {
            return Wait.Sighting.notYet(over(e.getMessage()));
          }
        });
  }

  Finding over(Finding finding) {
    return new Finding(
        finding.code(),
        finding.severity(),
        finding.subject(),
        over(finding.message()),
        over(finding.fix()),
        finding.evidence().stream().map(this::over).toList(),
        finding.symptoms().stream().map(this::over).toList(),
        finding.position(),
        finding.judgement());
  }
}
