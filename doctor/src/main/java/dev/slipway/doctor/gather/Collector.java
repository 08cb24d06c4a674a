package dev.slipway.doctor.gather;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.gather.secrets.Scrubber;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Reply;
import dev.slipway.kube.object.Resource;
import java.io.IOException;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

/**
 * Reads evidence from an API server. It changes nothing there, and what it may not or cannot read
 * becomes a gap in the evidence.
 */
public final class Collector {
  private static final int LONGEST_READINESS = 16 << 10;

  private final KubeClient client;
  private final String ownNamespace;

  public Collector(KubeClient client) {
    this(client, "default");
  }

  /**
   * @param ownNamespace where to look if no namespace is asked about and the user may not list all
   */
  public Collector(KubeClient client, String ownNamespace) {
    this.client = client;
    this.ownNamespace = ownNamespace;
  }

  /**
   * Reads all that could explain trouble in the namespaces, wherever it is.
   *
   * @param namespaces those of interest; none for all
   * @param more kinds to read besides {@link Kinds#ALL}, if the server has them
   * @throws ApiException if the server does not answer at all, or does not accept the user
   */
  public Evidence collect(Set<String> namespaces, List<Resource> more) throws InterruptedException {
    return collect(namespaces, more, Limits.THOROUGH);
  }

  Evidence collect(Set<String> namespaces, List<Resource> more, Limits limits)
      throws InterruptedException {
    String version =
        Json.text(client.call(Call.get("/version").within(limits.silence())).path("gitVersion"));
    Served served = new Served(client.discovery().catalog());
    Instant now = serverTime(limits);
    // Without etcd this takes seconds, and so does every list.
    CompletableFuture<Optional<String>> readiness =
        CompletableFuture.supplyAsync(() -> readiness(limits), Thread::startVirtualThread);
    Evidence seen =
        new Survey(client, served, new TreeSet<>(namespaces), limits)
            .addTo(
                new Evidence(
                    now.toString(),
                    version,
                    served.table(),
                    served.unanswered(),
                    List.of(),
                    List.of(),
                    Map.of(),
                    List.of()),
                more,
                ownNamespace);
    return readiness
        .join()
        .map(text -> seen.withExhibit("readyz", Map.of("text", text)))
        .orElse(seen);
  }

  /**
   * As {@link #collect}, but cheap enough for a wait to ask every few seconds: nothing from other
   * namespaces, no custom resources but the given ones, and only a few logs of ailing pods.
   */
  public Evidence glance(Set<String> namespaces, List<Resource> more) throws InterruptedException {
    return collect(namespaces, more, Limits.GLANCE);
  }

  /** The times in objects are by the cluster's clock, and this machine's may be far from it. */
  private Instant serverTime(Limits limits) {
    try (Reply reply = client.send(Call.get("/version").within(limits.silence()))) {
      return reply.headers("Date").stream()
          .findFirst()
          .map(date -> ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME).toInstant())
          .orElseGet(Instant::now);
    } catch (DateTimeParseException _) {
      return Instant.now();
    }
  }

  /** The list of checks, which matters most when the answer is a failure. */
  private Optional<String> readiness(Limits limits) {
    try (Reply reply = client.send(Call.get("/readyz?verbose").within(limits.silence()))) {
      return reply.status() == 200 || reply.status() == 500
          ? Optional.of(
              new Scrubber().scrub(new String(reply.body().readNBytes(LONGEST_READINESS), UTF_8)))
          : Optional.empty();
    } catch (ApiException | IOException _) {
      return Optional.empty();
    }
  }
}
