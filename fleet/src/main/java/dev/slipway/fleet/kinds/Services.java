package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Services, which get their addresses from each member. */
final class Services implements Interpreter {
  @Override
  public void strip(ObjectNode manifest) {
    JsonNode spec = manifest.path("spec");
    if (!Json.text(spec.path("clusterIP")).equals("None")) {
      Trees.remove(spec, "clusterIP", "clusterIPs");
    }
    // The hub fills these in by its own network, which says nothing about a member's.
    if (Json.strings(spec.path("ipFamilies")).equals(List.of("IPv4"))) {
      Trees.remove(spec, "ipFamilies");
    }
    if (Json.text(spec.path("ipFamilyPolicy")).equals("SingleStack")) {
      Trees.remove(spec, "ipFamilyPolicy");
    }
  }

  @Override
  public void retain(ObjectNode manifest, KubeObject observed) {
    if (manifest.path("spec").has("healthCheckNodePort")) {
      Trees.copy(observed.spec(), manifest.path("spec"), "healthCheckNodePort");
    }
  }

  @Override
  public Health health(KubeObject observed) {
    return isLoadBalancer(observed) ? Addresses.health(observed) : Health.HEALTHY;
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    if (reports.silent() || !isLoadBalancer(template)) {
      return Optional.empty();
    }
    return Optional.of(
        Addresses.statusOf(reports.statuses().flatMap(Addresses::in).map(Services::withMode)));
  }

  /** Older members leave the mode out, and the hub would store its default. */
  private static JsonNode withMode(JsonNode address) {
    return address instanceof ObjectNode object && object.has("ip") && !object.has("ipMode")
        ? object.deepCopy().put("ipMode", "VIP")
        : address;
  }

  private static boolean isLoadBalancer(KubeObject service) {
    return Json.text(service.spec().path("type")).equals("LoadBalancer");
  }
}
