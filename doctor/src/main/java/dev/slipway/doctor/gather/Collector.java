package dev.slipway.doctor.gather;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.slipway.core.json.Json;
import dev.slipway.core.parallel.Together;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.Discovery;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import tools.jackson.databind.node.ObjectNode;

/** Reads evidence from an API server. It changes nothing there. */
public final class Collector {
  private final KubeClient client;

  public Collector(KubeClient client) {
    this.client = client;
  }

  /**
   * Reads all that could explain trouble in the namespaces, wherever it is.
   *
   * @param namespaces those of interest; none for all
   * @param more kinds to read besides {@link Kinds#ALL}, if the server has them
   * @throws ApiException if the server does not answer at all, or lets this user read nothing
   */
  public Evidence collect(Set<String> namespaces, List<Resource> more) throws InterruptedException {
    String version = Json.text(client.call(Call.get("/version")).path("gitVersion"));
    Discovery.Catalog catalog = client.discovery().catalog();
    Map<String, Map<String, String>> served = new TreeMap<>();
    Map<String, Resource> preferred = new HashMap<>();
    for (Resource resource : catalog.resources()) {
      served
          .computeIfAbsent(resource.kind().apiVersion(), _ -> new TreeMap<>())
          .put(resource.kind().name(), resource.plural());
      preferred.putIfAbsent(Ref.kindOf(resource.kind()), resource);
    }
    List<Resource> kinds =
        Stream.concat(Kinds.ALL.stream(), more.stream())
            .flatMap(kind -> Stream.ofNullable(preferred.get(Ref.kindOf(kind.kind()))))
            .toList();
    List<Evidence.Listing> listings =
        List.copyOf(Together.each(kinds, this::list).orFail().values());
    Evidence evidence =
        new Evidence(
            Instant.now().toString(),
            version,
            served,
            List.copyOf(catalog.unknown()),
            listings,
            List.of(),
            Map.of(),
            List.of());
    Cluster cluster = new Cluster(evidence);
    List<Evidence.Log> wanted =
        cluster.pods().all().stream()
            .filter(
                pod ->
                    namespaces.isEmpty()
                        ? !pod.namespace().equals("kube-system") || !pod.ready()
                        : namespaces.contains(pod.namespace()))
            .flatMap(pod -> pod.containers().stream())
            .flatMap(
                it ->
                    Stream.of(false, true)
                        .filter(previous -> !previous || it.restarts() > 0)
                        .map(
                            previous ->
                                new Evidence.Log(
                                    it.pod().namespace(),
                                    it.pod().object().name(),
                                    it.name(),
                                    previous,
                                    "")))
            .toList();
    return evidence.withLogs(
        Together.each(wanted, this::read).orFail().values().stream()
            .flatMap(Optional::stream)
            .toList());
  }

  private Evidence.Listing list(Resource kind) {
    List<ObjectNode> items = new ArrayList<>();
    client.list(
        kind,
        Query.ALL,
        object -> {
          object.json().withObjectProperty("metadata").remove("managedFields");
          object
              .json()
              .withObjectProperty("metadata")
              .withObjectProperty("annotations")
              .remove("kubectl.kubernetes.io/last-applied-configuration");
          if (kind.equals(Kinds.SECRET)) {
            ObjectNode data = object.json().withObjectProperty("data");
            Json.stringMap(data)
                .forEach((key, value) -> data.put(key, key.endsWith(".crt") ? value : ""));
          }
          items.add(object.json());
        });
    return new Evidence.Listing(Ref.kindOf(kind.kind()), "", true, items);
  }

  private Optional<Evidence.Log> read(Evidence.Log log) {
    try {
      byte[] text =
          client.bytes(
              Call.get(
                      "/api/v1/namespaces/%s/pods/%s/log?timestamps=true&tailLines=60&container=%s&previous=%s"
                          .formatted(log.namespace(), log.pod(), log.container(), log.previous()))
                  .within(Duration.ofSeconds(10)));
      return Optional.of(
          new Evidence.Log(
              log.namespace(),
              log.pod(),
              log.container(),
              log.previous(),
              new String(text, UTF_8)));
    } catch (ApiException _) {
      return Optional.empty();
    }
  }
}
