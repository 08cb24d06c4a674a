package dev.slipway.doctor.gather;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.gather.secrets.Redactor;
import dev.slipway.doctor.gather.trees.Trees;
import dev.slipway.doctor.view.Times;
import dev.slipway.kube.object.KubeObject;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Makes evidence of what kubectl printed. A list may have been filtered, so it proves no absence,
 * unless it is part of a {@code cluster-info dump}, which always writes the same kinds in full.
 */
final class Dump {
  private static final Set<String> PER_NAMESPACE =
      Set.of(
          "Event",
          "ReplicationController",
          "Service",
          "DaemonSet",
          "Deployment",
          "ReplicaSet",
          "Pod");

  /** Times that lie in the past, which those of deletion or expiry need not. */
  private static final Set<String> PAST =
      Set.of(
          "creationTimestamp",
          "lastTimestamp",
          "eventTime",
          "lastObservedTime",
          "lastHeartbeatTime",
          "lastTransitionTime",
          "lastUpdateTime",
          "renewTime",
          "startedAt",
          "finishedAt");

  private final Trees trees = new Trees();
  private final Redactor redactor = new Redactor();
  private final List<ObjectNode> objects = new ArrayList<>();
  private final List<Evidence.Log> logs = new ArrayList<>();

  /** The kinds, each with a namespace, of which all objects are there. */
  private final Set<Ref> complete = new TreeSet<>();

  /** The lists so far of what may be one namespace of a dump, and the namespaces in them. */
  private final Map<String, Set<String>> run = new HashMap<>();

  private boolean nodesListed;
  private boolean anyList;
  private Instant newest = Instant.EPOCH;

  Trees trees() {
    return trees;
  }

  boolean isEmpty() {
    return objects.isEmpty() && !anyList;
  }

  void add(Evidence.Log log) {
    logs.add(log);
  }

  void add(JsonNode document) {
    String kind = Json.text(document.path("kind"));
    String apiVersion = Json.text(document.path("apiVersion"));
    if (!kind.endsWith("List") || !document.has("items")) {
      (document.isArray() ? document.valueStream() : Stream.of(document))
          .forEach(item -> addObject(item, "", ""));
      return;
    }
    anyList = true;
    String itemKind = kind.substring(0, kind.length() - "List".length());
    int before = objects.size();
    Json.items(document.path("items")).forEach(item -> addObject(item, apiVersion, itemKind));
    if (Json.text(document.at("/metadata/continue")).isEmpty()) {
      noteList(itemKind, objects.subList(before, objects.size()));
    }
  }

  private void addObject(JsonNode item, String apiVersion, String kind) {
    if (!item.at("/metadata/name").isString()) {
      return;
    }
    ObjectNode object = Json.object().put("apiVersion", apiVersion).put("kind", kind);
    object.setAll(item.asObject());
    if (!Json.text(object.path("kind")).isEmpty()) {
      redactor.admit(object);
      noteTimes(object.path("metadata"));
      noteTimes(
          Json.text(object.path("kind")).matches("Event|Lease") ? object : object.path("status"));
      objects.add(object);
    }
  }

  private void noteList(String kind, List<ObjectNode> items) {
    nodesListed |= kind.equals("Node");
    if (!PER_NAMESPACE.contains(kind) || run.containsKey(kind)) {
      run.clear();
    }
    if (PER_NAMESPACE.contains(kind)) {
      run.put(
          kind,
          items.stream().map(item -> new KubeObject(item).namespace()).collect(Collectors.toSet()));
    }
    if (run.size() == PER_NAMESPACE.size()) {
      List<String> namespaces = run.values().stream().flatMap(Set::stream).distinct().toList();
      if (namespaces.size() == 1) {
        PER_NAMESPACE.forEach(each -> complete.add(new Ref(each, namespaces.getFirst(), "")));
      }
      run.clear();
    }
  }

  private void noteTimes(JsonNode node) {
    node.forEach(this::noteTimes);
    for (Map.Entry<String, JsonNode> field : node.properties()) {
      if (PAST.contains(field.getKey())) {
        Times.of(field.getValue()).filter(newest::isBefore).ifPresent(time -> newest = time);
      }
    }
  }

  /** It is taken to be as old as the newest time in it. */
  Evidence evidence() {
    if (nodesListed && !complete.isEmpty()) {
      complete.add(Ref.of(Kinds.NODE, ""));
    }
    redactor.redact(objects);
    Map<Ref, List<ObjectNode>> listings = new TreeMap<>();
    complete.forEach(place -> listings.put(place, new ArrayList<>()));
    for (ObjectNode object : objects) {
      Ref ref = Ref.of(new KubeObject(object));
      listings
          .computeIfAbsent(new Ref(ref.kind(), ref.namespace(), ""), _ -> new ArrayList<>())
          .add(object);
    }
    return Evidence.at(newest)
        .withListings(
            listings.entrySet().stream()
                .map(
                    it ->
                        new Evidence.Listing(
                            it.getKey().kind(),
                            it.getKey().namespace(),
                            complete.contains(it.getKey()),
                            it.getValue()))
                .toList())
        .withLogs(logs.stream().map(this::scrubbed).toList())
        .withGaps(List.of(gap(listings.keySet())));
  }

  private Evidence.Log scrubbed(Evidence.Log log) {
    return new Evidence.Log(
        log.namespace(),
        log.pod(),
        log.container(),
        false,
        LogTail.of(log.text(), redactor.scrubber()));
  }

  private static Evidence.Gap gap(Set<Ref> listed) {
    boolean pods = listed.stream().anyMatch(place -> place.is(Kinds.POD));
    return new Evidence.Gap(
        pods ? "the rest of the cluster" : "any pod",
        "kubectl's output holds only some kinds and namespaces, so an object that is not in it may"
            + " still exist",
        "Run `slipway doctor --save FILE` where the cluster can be reached, for all the evidence.",
        !pods);
  }
}
