package dev.slipway.fleet.kinds;

import dev.slipway.core.json.Json;
import dev.slipway.fleet.api.work.BindingStatus.MemberStatus;
import dev.slipway.fleet.api.work.Health;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.ObjectNode;

/** Ingresses, which need their certificates and get their addresses from each member. */
final class Ingresses implements Interpreter {
  @Override
  public Health health(KubeObject observed) {
    return Addresses.health(observed);
  }

  @Override
  public Optional<ObjectNode> aggregate(KubeObject template, List<MemberStatus> members) {
    Reports reports = Reports.of(template, members);
    return reports.silent()
        ? Optional.empty()
        : Optional.of(Addresses.statusOf(reports.statuses().flatMap(Addresses::in)));
  }

  @Override
  public List<Dependency> dependencies(KubeObject template) {
    return Json.items(template.spec().path("tls"))
        .map(tls -> Json.text(tls.path("secretName")))
        .filter(name -> !name.isEmpty())
        .distinct()
        .sorted()
        .map(name -> new Dependency("v1", "Secret", template.namespace(), name))
        .toList();
  }
}
