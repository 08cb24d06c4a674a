package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.Kind;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Resource;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import tools.jackson.databind.JsonNode;

/**
 * Evidence with indexes, so that no question about one object scans all others. Not safe for
 * several threads.
 *
 * <p>Unknown is not absent: a kind that could not be read lists as empty, so a rule that concludes
 * from an absence asks {@link #lacks} or {@link #knows} first.
 */
public final class Cluster {
  private static final int DEEPEST_OWNER = 8;

  private final Evidence evidence;
  private final Instant now;
  private final Map<Ref, KubeObject> objects = new LinkedHashMap<>();
  private final Map<String, Map<String, List<KubeObject>>> byKind = new HashMap<>();
  private final Set<Ref> completeListings = new HashSet<>();
  private final Map<Ref, List<KubeObject>> children = new HashMap<>();
  private final Map<Ref, List<KubeObject>> events = new HashMap<>();
  private final Map<Ref, List<Evidence.Log>> logs = new HashMap<>();
  private final Map<Class<?>, Object> derived = new HashMap<>();
  private final Map<String, List<KubeObject>> wholeKinds = new HashMap<>();
  private final IdentityHashMap<KubeObject, Optional<Ref>> owners = new IdentityHashMap<>();
  private final IdentityHashMap<KubeObject, Ref> topOwners = new IdentityHashMap<>();
  private final Map<Ref, List<Event>> readEvents = new HashMap<>();
  private final Map<Ref, Map<String, List<LogLine>>> readLogs = new HashMap<>();
  private final List<Workload> workloads;
  private final Pods pods;

  public Cluster(Evidence evidence) {
    this.evidence = evidence;
    now = Times.of(evidence.taken()).orElse(Instant.EPOCH);
    for (Evidence.Listing listing : evidence.listings()) {
      if (listing.complete()) {
        completeListings.add(new Ref(listing.kind(), listing.namespace(), ""));
      }
      listing.items().forEach(item -> index(new KubeObject(item)));
    }
    workloads = findWorkloads();
    for (Evidence.Log log : evidence.logs()) {
      add(logs, Ref.of(Kinds.POD, log.namespace(), log.pod()), log);
    }
    pods = new Pods(all(Kinds.POD), now, object -> topOwner(object), pod -> failsLiveness(pod));
  }

  private boolean failsLiveness(Pod pod) {
    return events.containsKey(pod.ref())
        && pod.containers().stream().anyMatch(it -> Liveness.fails(this, it));
  }

  private void index(KubeObject object) {
    Ref ref = Ref.of(object);
    if (objects.putIfAbsent(ref, object) != null) {
      return;
    }
    add(byKind.computeIfAbsent(ref.kind(), _ -> new TreeMap<>()), ref.namespace(), object);
    owner(object).ifPresent(owner -> add(children, owner, object));
    if (ref.is(Kinds.EVENT)) {
      JsonNode involved = object.json().path("involvedObject");
      add(events, refOf(involved, Json.text(involved.path("namespace"))), object);
    }
  }

  private static <K, V> void add(Map<K, List<V>> index, K key, V value) {
    index.computeIfAbsent(key, _ -> new ArrayList<>()).add(value);
  }

  private static Ref refOf(JsonNode reference, String namespace) {
    Kind kind =
        new Kind(Json.text(reference.path("apiVersion")), Json.text(reference.path("kind")));
    return new Ref(Ref.kindOf(kind), namespace, Json.text(reference.path("name")));
  }

  public Evidence evidence() {
    return evidence;
  }

  /** When the evidence was taken. Rules know no other clock. */
  public Instant now() {
    return now;
  }

  public Duration since(Instant time) {
    return Duration.between(time, now);
  }

  /** Of every kind. */
  public Collection<KubeObject> everything() {
    return Collections.unmodifiableCollection(objects.values());
  }

  public List<KubeObject> all(Resource kind) {
    return wholeKinds.computeIfAbsent(
        Ref.kindOf(kind.kind()),
        _ -> byNamespace(kind).values().stream().flatMap(List::stream).toList());
  }

  public List<KubeObject> in(Resource kind, String namespace) {
    return Collections.unmodifiableList(byNamespace(kind).getOrDefault(namespace, List.of()));
  }

  private Map<String, List<KubeObject>> byNamespace(Resource kind) {
    return byKind.getOrDefault(Ref.kindOf(kind.kind()), Map.of());
  }

  public Optional<KubeObject> get(Ref ref) {
    return Optional.ofNullable(objects.get(ref));
  }

  /** Whether all objects of the kind were read in that namespace; "" asks about all of them. */
  public boolean knows(Resource kind, String namespace) {
    return knows(Ref.kindOf(kind.kind()), namespace);
  }

  private boolean knows(String kind, String namespace) {
    return completeListings.contains(new Ref(kind, "", ""))
        || completeListings.contains(new Ref(kind, namespace, ""));
  }

  /** Whether it is certain that the object does not exist. */
  public boolean lacks(Ref ref) {
    return !objects.containsKey(ref) && knows(ref.kind(), ref.namespace());
  }

  /** Its controller. A static pod's Node does not count. */
  public Optional<Ref> owner(KubeObject object) {
    return owners.computeIfAbsent(object, Cluster::findOwner);
  }

  private static Optional<Ref> findOwner(KubeObject object) {
    return Json.items(object.metadata().path("ownerReferences"))
        .filter(owner -> Json.isTrue(owner.path("controller")))
        .map(owner -> refOf(owner, object.namespace()))
        .filter(owner -> !owner.is(Kinds.NODE))
        .findFirst();
  }

  /** What it controls. */
  public List<KubeObject> children(Ref owner) {
    return Collections.unmodifiableList(children.getOrDefault(owner, List.of()));
  }

  /**
   * The workload that a user edits to change this object, such as a pod's Deployment or CronJob;
   * the object itself if there is none.
   */
  public Ref topOwner(KubeObject object) {
    return topOwners.computeIfAbsent(object, this::findTopOwner);
  }

  private Ref findTopOwner(KubeObject object) {
    KubeObject top = object;
    for (int depth = 0; depth < DEEPEST_OWNER; depth++) {
      Optional<KubeObject> above = owner(top).filter(Workload::isOne).flatMap(this::get);
      if (above.isEmpty()) {
        break;
      }
      top = above.get();
    }
    return Ref.of(top);
  }

  /** Those that no other workload controls. */
  public List<Workload> workloads() {
    return workloads;
  }

  private List<Workload> findWorkloads() {
    return Workload.KINDS.stream()
        .flatMap(kind -> all(kind).stream())
        .filter(object -> topOwner(object).equals(Ref.of(object)))
        .map(Workload::new)
        .toList();
  }

  public Pods pods() {
    return pods;
  }

  /** Newest first, without those of an earlier object of the same name. */
  public List<Event> events(Ref about) {
    return events.containsKey(about)
        ? readEvents.computeIfAbsent(about, this::readEvents)
        : List.of();
  }

  private List<Event> readEvents(Ref about) {
    String uid = get(about).map(KubeObject::uid).orElse("");
    return events.getOrDefault(about, List.of()).stream()
        .filter(
            event -> {
              String theirs = Json.text(event.json().at("/involvedObject/uid"));
              // A kubelet gives its Node's name as the UID, and a static pod's hash.
              return uid.isEmpty() || theirs.length() != uid.length() || theirs.equals(uid);
            })
        .map(Event::of)
        .sorted(Comparator.comparing(Event::last).reversed())
        .toList();
  }

  /** The end of the previous run's output and then of the current one's, as far as collected. */
  public List<LogLine> log(Container container) {
    Ref pod = container.pod().ref();
    return logs.containsKey(pod)
        ? readLogs
            .computeIfAbsent(pod, _ -> new HashMap<>())
            .computeIfAbsent(container.name(), _ -> readLog(container))
        : List.of();
  }

  private List<LogLine> readLog(Container container) {
    return logs.getOrDefault(container.pod().ref(), List.of()).stream()
        .filter(log -> log.container().equals(container.name()))
        .sorted(Comparator.comparing(log -> !log.previous()))
        .flatMap(log -> log.text().lines())
        .distinct()
        .map(LogLine::parse)
        .filter(line -> !line.text().isBlank())
        .toList();
  }

  /** A record that another collector added under this name. */
  public <T> Optional<T> exhibit(String name, Class<T> type) {
    return Optional.ofNullable(evidence.exhibits().get(name)).map(tree -> Json.read(tree, type));
  }

  /** An index that several rules share, made on first use. */
  public <T> T derived(Class<T> type, Function<Cluster, T> maker) {
    if (!derived.containsKey(type)) {
      derived.put(type, maker.apply(this));
    }
    return type.cast(derived.get(type));
  }
}
