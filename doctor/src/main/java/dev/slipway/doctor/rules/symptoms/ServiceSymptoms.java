package dev.slipway.doctor.rules.symptoms;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Pod;
import dev.slipway.doctor.view.PodTemplates;
import dev.slipway.kube.object.KubeObject;
import dev.slipway.kube.object.Selector;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Links a Service that has no sound pod to the pods and workloads that should be behind it. By
 * itself that is no trouble: it may be unused.
 */
public final class ServiceSymptoms implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    Set<Ref> ailing = cluster.pods().ailing().stream().map(Pod::ref).collect(Collectors.toSet());

    for (KubeObject service : cluster.all(Kinds.SERVICE)) {
      Selector selector = Selector.ofLabels(service.spec().path("selector"));
      List<Pod> pods = cluster.pods().behind(service);
      if (selector.isEmpty()
          || !cluster.knows(Kinds.POD, service.namespace())
          || pods.stream().anyMatch(pod -> !ailing.contains(pod.ref()))) {
        continue;
      }
      Ref ref = Ref.of(service);
      notes.symptom(
          Symptom.quiet(
              ref,
              pods.stream().anyMatch(Pod::ready)
                  ? "has no steady endpoint"
                  : "has no ready endpoint"));
      pods.forEach(pod -> notes.link(ref, pod.ref()));
      PodTemplates.matching(cluster, service.namespace(), selector).stream()
          .forEach(workload -> notes.link(ref, workload.ref()));
    }
  }
}
