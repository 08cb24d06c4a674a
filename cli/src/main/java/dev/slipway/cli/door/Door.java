package dev.slipway.cli.door;

import dev.slipway.core.finding.Failure;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.fleet.api.FleetResources;
import dev.slipway.fleet.api.cluster.Cluster;
import dev.slipway.fleet.door.ClusterProxy;
import dev.slipway.fleet.join.Names;
import dev.slipway.fleet.join.Waits;
import dev.slipway.kube.client.ApiException;
import dev.slipway.kube.client.Call;
import dev.slipway.kube.client.KubeClient;
import dev.slipway.kube.client.Query;
import dev.slipway.kube.object.Condition;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * The way to the members: each one's {@code proxy} on the hub, entered with the user's own
 * credentials.
 */
public final class Door implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** The hub's word may be a few seconds old, so even such a member is asked. */
  private static final Duration PATIENCE_IF_NOT_READY = Duration.ofSeconds(2);

  /** Something to find out in one place. */
  interface Question<T> {
    T ask(Place place) throws IOException, InterruptedException;
  }

  /**
   * What the places said, in the order in which they were given, and why the others said nothing.
   */
  record Answers<T>(SequencedMap<Place, T> given, List<Finding> missed) {}

  private final HubChoice choice;
  private final Optional<Duration> patience;
  private final Place hub;
  private final List<KubeClient> clients = new ArrayList<>();

  /**
   * Connects to the hub.
   *
   * @param patience how long a member may take over its first answer, if not the usual
   */
  public Door(HubChoice choice, Optional<Duration> patience) {
    this.choice = choice;
    this.patience = patience;
    hub = new Place(Place.HUB, choice.connect(), "");
    clients.add(hub.client());
  }

  public HubChoice choice() {
    return choice;
  }

  public Place hub() {
    return hub;
  }

  /** These members, or all if none is named. */
  public List<Place> members(List<String> names) {
    names.forEach(Names::check);
    Map<String, String> doubts = doubts(names);
    List<Finding> unknown =
        names.stream()
            .distinct()
            .filter(name -> !doubts.containsKey(name))
            .map(name -> noSuch(name, doubts.keySet()))
            .toList();
    if (!unknown.isEmpty()) {
      throw new Failure(unknown);
    }
    return doubts.entrySet().stream()
        .filter(member -> names.isEmpty() || names.contains(member.getKey()))
        .map(member -> new Place(member.getKey(), enter(member.getKey()), member.getValue()))
        .toList();
  }

  /** Asks all at once. A place that is silent costs one short wait, whatever the question. */
  <T> Answers<T> ask(List<Place> places, Question<T> question)
      throws IOException, InterruptedException {
    SequencedMap<Place, Future<T>> asked = new LinkedHashMap<>();
    Answers<T> answers = new Answers<>(new LinkedHashMap<>(), new ArrayList<>());
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    try {
      places.forEach(
          place ->
              asked.put(
                  place,
                  threads.submit(
                      () -> {
                        knock(place);
                        return question.ask(place);
                      })));
      for (Map.Entry<Place, Future<T>> each : asked.entrySet()) {
        collect(each.getKey(), each.getValue(), answers);
      }
      return answers;
    } finally {
      threads.shutdownNow();
    }
  }

  /** Throws unless the place answers soon. */
  void knock(Place place) {
    if (!place.isHub()) {
      Duration usual = place.doubt().isEmpty() ? PATIENCE : PATIENCE_IF_NOT_READY;
      place.client().bytes(Call.get("/version").within(patience.orElse(usual)));
    }
  }

  @Override
  public void close() {
    clients.forEach(KubeClient::close);
  }

  private static <T> void collect(Place place, Future<T> answer, Answers<T> answers)
      throws IOException, InterruptedException {
    try {
      answers.given().put(place, answer.get());
    } catch (ExecutionException e) {
      switch (e.getCause()) {
        case ApiException refusal -> answers.missed().add(place.explain(refusal));
        case Failure failure -> answers.missed().addAll(failure.findings());
        case IOException cause -> throw cause;
        case null, default ->
            throw new IllegalStateException("asking " + place + " failed: " + e.getCause(), e);
      }
    }
  }

  /** By name. A user may have the right to one cluster's proxy, and none to list the clusters. */
  private Map<String, String> doubts(List<String> names) {
    Map<String, String> doubts = new TreeMap<>();
    try {
      hub.client()
          .list(
              FleetResources.CLUSTERS,
              Query.ALL,
              cluster -> doubts.put(cluster.name(), doubtOf(Cluster.of(cluster))));
    } catch (ApiException e) {
      if (e.status() != 403) {
        Waits.requireControllers(hub.client());
        throw e;
      }
      if (names.isEmpty()) {
        throw new Failure(
            Finding.error(
                "api-forbidden",
                "hub",
                "You may not list the fleet's clusters.",
                "Name those to ask with -C."),
            e);
      }
      names.forEach(name -> doubts.put(name, ""));
    }
    return doubts;
  }

  private static String doubtOf(Cluster cluster) {
    return cluster.ready()
        ? ""
        : ("It is not Ready. "
                + Condition.find(cluster.status().conditions(), "Ready")
                    .map(Condition::message)
                    .orElse(""))
            .strip();
  }

  private static Finding noSuch(String name, Set<String> members) {
    return Finding.error(
        "cluster-not-found",
        name,
        "The fleet has no cluster called " + Prose.quote(name) + ".",
        members.isEmpty()
            ? "Join one with `slipway fleet join`."
            : "Its members are " + Prose.list(members) + ".");
  }

  private KubeClient enter(String member) {
    KubeClient client = new KubeClient(ClusterProxy.of(hub.client().endpoint(), member));
    clients.add(client);
    return client;
  }
}
