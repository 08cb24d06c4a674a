package dev.slipway.doctor.rules.traffic;

import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Complaints;
import dev.slipway.doctor.view.Pod;
import dev.slipway.kube.object.KubeObject;
import java.util.Set;
import java.util.stream.Collectors;

/** Links each pod to the Services and pods that it fails to reach. */
final class CallLinks implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    Directory directory = Directory.of(cluster);
    Set<Ref> heard =
        Complaints.speakers(cluster).stream()
            .filter(Pod::ready)
            .map(Pod::ref)
            .collect(Collectors.toSet());
    for (FailedCall call : FailedCalls.in(cluster)) {
      Ref pod = call.pod().ref();
      call.service()
          .filter(service -> !Directory.selects(service, call.pod()))
          .ifPresent(service -> link(cluster, call, service, notes));
      // A server that passes for ready hands its own trouble on, as an error or as silence.
      if (call.failure() == Failure.ANSWERED || call.failure() == Failure.TIMEOUT) {
        call.service().stream()
            .flatMap(service -> directory.behind(service).stream())
            .map(Pod::ref)
            .filter(heard::contains)
            .forEach(server -> notes.link(pod, server));
      }
      directory.pod(call.address()).ifPresent(other -> notes.link(pod, other.ref()));
      if (call.failure() == Failure.LOOKUP || call.failure() == Failure.UNCLEAR) {
        directory
            .dns()
            .filter(dns -> !call.address().isIp() && !Directory.selects(dns, call.pod()))
            .ifPresent(dns -> link(cluster, call, dns, notes));
      }
    }
  }

  private static void link(Cluster cluster, FailedCall call, KubeObject service, Notes notes) {
    notes.link(call.pod().ref(), Ref.of(service));
    if (Backends.areMissing(cluster, service)) {
      call.confirm(notes);
    }
  }
}
