package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** A pod, as its spec and status tell of it. */
public record Pod(KubeObject object) {
  public Ref ref() {
    return Ref.of(Kinds.POD, object.namespace(), object.name());
  }

  public String namespace() {
    return object.namespace();
  }

  public JsonNode spec() {
    return object.spec();
  }

  public String phase() {
    return Json.text(object.status().path("phase"));
  }

  /** "" until it is scheduled. */
  public String node() {
    return Json.text(spec().path("nodeName"));
  }

  /** Whether it has ended for good, well or badly. */
  public boolean finished() {
    return phase().equals("Succeeded") || phase().equals("Failed");
  }

  public boolean ready() {
    for (JsonNode condition : object.status().path("conditions")) {
      if (Json.text(condition.path("type")).equals("Ready")) {
        return Json.text(condition.path("status")).equals("True");
      }
    }
    return false;
  }

  /** Init containers first. */
  public List<Container> containers() {
    return Stream.concat(
            containers("initContainers", "initContainerStatuses", true),
            containers("containers", "containerStatuses", false))
        .toList();
  }

  private Stream<Container> containers(String specs, String statuses, boolean init) {
    return Json.items(spec().path(specs))
        .map(
            spec ->
                new Container(
                    this,
                    spec,
                    Json.items(object.status().path(statuses))
                        .filter(status -> status.path("name").equals(spec.path("name")))
                        .findFirst()
                        .orElse(MissingNode.getInstance()),
                    init));
  }
}
