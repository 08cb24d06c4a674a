package dev.slipway.kube.helm;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.json.Json;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Key;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.Comparator;
import java.util.Optional;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One entry in a release's history, as Helm keeps it in a Secret. Reading it needs no Helm. */
public final class Revision {
  private final KubeObject secret;

  private Revision(KubeObject secret) {
    this.secret = secret;
  }

  /** Empty if the release was never installed. */
  public static Optional<Revision> latest(KubeClient client, Key release) {
    Query history = Query.in(release.namespace()).labelled("owner=helm,name=" + release.name());
    return client.list(Resource.SECRETS, history).stream()
        .filter(secret -> secret.label("version").matches("\\d{1,9}"))
        .max(Comparator.comparingInt(secret -> Integer.parseInt(secret.label("version"))))
        .map(Revision::new);
  }

  /** Helm's word, such as {@code deployed}, {@code failed} or {@code pending-upgrade}. */
  public String status() {
    return secret.label("status");
  }

  /** Whether it is deployed, from that version of its chart and with just those values. */
  public boolean isCurrent(String chartVersion, ObjectNode values) {
    if (!status().equals("deployed")) {
      return false;
    }
    JsonNode record = decode();
    return Json.text(record.at("/chart/metadata/version")).equals(chartVersion)
        && Json.same(
            record.path("config").isObject() ? record.path("config") : Json.object(), values);
  }

  /** Whether Helm began an operation and has not recorded its end. It then refuses all others. */
  boolean isUnfinished() {
    return status().startsWith("pending-") || status().equals("uninstalling");
  }

  /**
   * Records the failure that a killed Helm could not. Unlike a rollback or an uninstall this
   * touches nothing that runs, and the next upgrade starts from whatever is there.
   */
  void markFailed(KubeClient client) {
    ObjectNode record = decode();
    record
        .withObjectProperty("info")
        .put("status", "failed")
        .put("description", "Interrupted while " + status());
    ObjectNode changed = secret.copy();
    changed.withObject("/metadata/labels").put("status", "failed");
    changed.withObjectProperty("data").put("release", encode(record));
    client.update(Resource.SECRETS, changed);
  }

  /** JSON, gzipped, in Helm's Base64, in the Secret's. */
  private ObjectNode decode() {
    Base64.Decoder base64 = Base64.getDecoder();
    String stored = Json.text(secret.json().at("/data/release"));
    try (InputStream in =
        new GZIPInputStream(new ByteArrayInputStream(base64.decode(base64.decode(stored))))) {
      return Json.parse(in.readAllBytes()).asObject();
    } catch (IOException | IllegalArgumentException | JacksonException e) {
      throw new Failure(
          Finding.error(
              "helm-record-damaged",
              secret.key().toString(),
              "The Secret " + secret.key() + " does not hold a Helm release that can be read.",
              "Delete that Secret and run this again. What the release installed keeps running."),
          e);
    }
  }

  private static String encode(JsonNode record) {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      out.write(Json.bytes(record));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Base64.getEncoder().encodeToString(Base64.getEncoder().encode(packed.toByteArray()));
  }
}
