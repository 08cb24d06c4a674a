package dev.slipway.hosts.doctor;

import dev.slipway.doctor.evidence.Kinds;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.rules.nodes.Components;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.Node;
import java.util.List;

/** Says what needs what: a Node its kubelet, a kubelet its runtime, and all of them their host. */
final class Needs implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    for (Machine machine : Machine.all(cluster)) {
      Ref node = Ref.of(Kinds.NODE, machine.name());
      notes.link(node, machine.program("kubelet"));
      notes.link(machine.program("kubelet"), machine.program("containerd"));
      notes.link(machine.program("kubelet"), machine.ref());
      cluster.get(node).map(Node::new).ifPresent(seen -> ofNode(machine, seen, notes));
      if (machine.inEtcd()) {
        notes.link(Components.ETCD, machine.program("etcd"));
        ofProgram(machine, "etcd", notes);
      }
      if (machine.controlPlane()) {
        for (Ref component :
            List.of(Components.API_SERVER, Components.CONTROLLER_MANAGER, Components.SCHEDULER)) {
          notes.link(component, machine.program(component.name()));
          ofProgram(machine, component.name(), notes);
        }
      }
    }
    cluster
        .exhibit(ApiAccess.EXHIBIT, ApiAccess.Answers.class)
        .ifPresent(answers -> ofServers(cluster, answers.servers(), notes));
  }

  private static void ofNode(Machine machine, Node node, Notes notes) {
    if (node.silent()) {
      notes.link(node.ref(), machine.program("slipway-haproxy"));
      notes.link(node.ref(), machine.program("haproxy"));
    } else if (node.lacksNetwork()) {
      notes.link(node.ref(), machine.program("slipway-bridge"));
    }
  }

  private static void ofProgram(Machine machine, String name, Notes notes) {
    Ref program = machine.program(name);
    notes.link(program, machine.ref());
    // A static pod that runs does so without its kubelet.
    if (machine
        .read()
        .flatMap(reading -> reading.program(name))
        .filter(it -> !it.unit() && !it.running())
        .isPresent()) {
      notes.link(program, machine.program("kubelet"));
    }
    if (name.equals(Components.API_SERVER.name())) {
      notes.link(program, Quorum.REF);
    } else if (!name.equals("etcd")) {
      notes.link(program, machine.program(Components.API_SERVER.name()));
    }
  }

  private static void ofServers(Cluster cluster, List<ApiAccess.Answer> answers, Notes notes) {
    for (ApiAccess.Answer answer : answers) {
      if (answer.state() == ApiAccess.State.SILENT || answer.state() == ApiAccess.State.NOT_READY) {
        Ref server = Components.on(answer.host(), Components.API_SERVER.name());
        notes.symptom(Symptom.acute(server, answer.words()));
        if (Machine.all(cluster).stream()
            .anyMatch(
                it ->
                    it.name().equals(answer.host())
                        && it.read()
                            .filter(
                                reading ->
                                    reading
                                        .program("etcd")
                                        .filter(etcd -> !etcd.unit())
                                        .isPresent())
                            .isPresent())) {
          // With stacked etcd, an API server knows only the member beside it.
          notes.link(server, Components.on(answer.host(), "etcd"));
        }
      }
    }
    if (answers.stream()
        .noneMatch(
            it -> it.state() == ApiAccess.State.READY || it.state() == ApiAccess.State.UNKNOWN)) {
      notes.symptom(
          Symptom.quiet(Components.API_SERVER, "serves on no host, so the cluster cannot be used"));
    }
  }
}
