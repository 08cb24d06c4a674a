package dev.slipway.doctor.view;

import dev.slipway.core.json.Json;
import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.kube.object.KubeObject;
import java.util.ArrayList;
import java.util.List;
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
    List<Container> all = new ArrayList<>();
    addContainers(all, "initContainers", "initContainerStatuses", true);
    addContainers(all, "containers", "containerStatuses", false);
    return all;
  }

  private void addContainers(List<Container> all, String specs, String statuses, boolean init) {
    for (JsonNode spec : spec().path(specs)) {
      all.add(new Container(this, spec, statusOf(spec, statuses), init));
    }
  }

  private JsonNode statusOf(JsonNode spec, String statuses) {
    for (JsonNode status : object.status().path(statuses)) {
      if (status.path("name").equals(spec.path("name"))) {
        return status;
      }
    }
    return MissingNode.getInstance();
  }
}
