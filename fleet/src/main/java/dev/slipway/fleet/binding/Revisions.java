package dev.slipway.fleet.binding;

import static java.util.Objects.requireNonNull;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.Marks;
import dev.slipway.fleet.template.Content;
import dev.slipway.fleet.template.Ref;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.control.Informer;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.node.ObjectNode;

/**
 * The revisions that bindings refer to, each in a Secret of the hub's own namespace. Nothing there
 * is ever propagated, and a namespace's users can neither read the cluster-wide overrides in a
 * revision nor forge one. No owner reference crosses namespaces, so the binder deletes them.
 */
public final class Revisions implements AutoCloseable {
  /** The most that a Secret holds. */
  public static final int LARGEST = 1 << 20;

  private static final String DIGEST = "slipway.dev/revision";
  private static final String TEMPLATE = "slipway.dev/revision-of";
  private static final String DATA = "revision";

  private final KubeClient hub;
  private final Informer<KubeObject> secrets;
  private final Function<Ref, List<KubeObject>> byTemplate;

  Revisions(KubeClient hub) {
    this.hub = hub;
    secrets =
        new Informer<>(
            hub,
            Resource.SECRETS.kind(),
            Query.in(Marks.SYSTEM_NAMESPACE).labelled(DIGEST),
            Informer::trimmed);
    byTemplate = secrets.cache().<Ref>index(secret -> templateOf(secret).stream().toList())::get;
  }

  void start() throws InterruptedException {
    secrets.start();
    secrets.awaitSynced();
  }

  /** Tells of the template of every revision that is found, made or deleted. */
  public void listen(Consumer<Ref> listener) {
    secrets
        .cache()
        .listen(
            (_, before, after) ->
                templateOf(requireNonNull(after == null ? before : after)).ifPresent(listener));
  }

  public Optional<byte[]> get(Ref template, String digest) {
    return secrets
        .cache()
        .get(keyOf(template, digest))
        .map(
            secret -> Base64.getDecoder().decode(Json.text(secret.json().path("data").path(DATA))));
  }

  public void store(Ref template, String digest, byte[] content) {
    ObjectNode secret = Resource.SECRETS.blank(keyOf(template, digest)).put("type", DIGEST);
    secret.withObject("/metadata/labels").put(DIGEST, digest);
    secret.withObject("/metadata/annotations").put(TEMPLATE, Json.tree(template).toString());
    secret.putObject("data").put(DATA, Base64.getEncoder().encodeToString(content));
    secrets.cache().wrote(hub.apply(Resource.SECRETS, secret));
  }

  /** Deletes all other revisions of the template. */
  public void retain(Ref template, Set<String> digests) {
    byTemplate.apply(template).stream()
        .filter(secret -> !digests.contains(secret.label(DIGEST)))
        .forEach(secret -> hub.delete(Resource.SECRETS, secret));
  }

  @Override
  public void close() {
    secrets.close();
  }

  private static Key keyOf(Ref template, String digest) {
    return new Key(
        Marks.SYSTEM_NAMESPACE, "revision-" + Content.digest(Json.tree(template)) + "-" + digest);
  }

  private static Optional<Ref> templateOf(KubeObject secret) {
    try {
      return Optional.of(secret.annotation(TEMPLATE))
          .filter(text -> text.startsWith("{"))
          .map(text -> Json.read(Json.parse(text), Ref.class));
    } catch (JacksonException _) {
      return Optional.empty();
    }
  }
}
