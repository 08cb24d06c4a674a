package dev.slipway.components.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.components.stack.Passwords;
import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.core.text.Secret;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tools.jackson.databind.node.ObjectNode;

/** The passwords that were made for a cluster. They outlive every component, as its volumes do. */
final class StoredPasswords implements Passwords {
  static final Key SECRET = new Key("kube-system", "slipway-passwords");

  private static final String LETTERS = "ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz23456789";
  private static final int HALF = 12;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Map<String, Secret> known = new TreeMap<>();
  private final Set<String> unsaved = new TreeSet<>();

  /** For a cluster that is not there to ask. */
  StoredPasswords() {}

  StoredPasswords(KubeClient client) {
    client
        .get(Resource.SECRETS, SECRET)
        .ifPresent(
            secret ->
                Json.stringMap(secret.json().path("data"))
                    .forEach(
                        (name, value) ->
                            known.put(
                                name,
                                new Secret(new String(Base64.getDecoder().decode(value), UTF_8)))));
  }

  @Override
  public synchronized Secret named(String name) {
    return known.computeIfAbsent(
        name,
        _ -> {
          unsaved.add(name);
          return fresh();
        });
  }

  synchronized List<Secret> all() {
    return List.copyOf(known.values());
  }

  /** Comes before any chart gets one, so that a run that is killed leaves none unknown. */
  synchronized void save(KubeClient client) {
    if (unsaved.isEmpty()) {
      return;
    }
    Optional<KubeObject> stored = client.get(Resource.SECRETS, SECRET);
    ObjectNode secret =
        stored.map(KubeObject::copy).orElseGet(() -> Resource.SECRETS.blank(SECRET));
    for (String name : unsaved) {
      if (secret.path("data").has(name)) {
        throw new Failure(
            Finding.error(
                "plan-outdated",
                SECRET.toString(),
                "Another run has made the password " + name + " since this plan was made.",
                "Run this again."));
      }
      secret.withObjectProperty("stringData").put(name, named(name).reveal());
    }
    var _ =
        stored.isEmpty()
            ? client.create(Resource.SECRETS, secret)
            : client.update(Resource.SECRETS, secret);
    unsaved.clear();
  }

  private static Secret fresh() {
    while (true) {
      String password = half() + "-" + half();
      if (password.matches("(?=.*[A-Z])(?=.*[a-z])(?=.*\\d)[A-Za-z].*")) {
        return new Secret(password);
      }
    }
  }

  private static String half() {
    StringBuilder text = new StringBuilder();
    RANDOM.ints(HALF, 0, LETTERS.length()).forEach(index -> text.append(LETTERS.charAt(index)));
    return text.toString();
  }
}
