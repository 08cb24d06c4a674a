package dev.slipway.hosts.doctor;

import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.graph.Symptom;
import dev.slipway.doctor.rules.nodes.Refusals;
import dev.slipway.doctor.view.Cluster;
import dev.slipway.doctor.view.LastWords;
import dev.slipway.doctor.view.LogLine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hosts that cannot be read, and programs that should run on one and do not. */
final class Programs implements Rule {
  private static final Pattern SWAP = Pattern.compile("running with swap on is not supported");

  @Override
  public void examine(Cluster cluster, Notes notes) {
    boolean quorumLost = Quorum.isLost(cluster);
    for (Machine machine : Machine.all(cluster)) {
      Finding failure = machine.failure();
      // Members that are off or stopped are then one finding.
      boolean inQuorum = quorumLost && machine.inEtcd();
      if (failure != null && !(inQuorum && machine.loss().isPresent())) {
        notes.cause(unread(machine, failure));
      }
      machine.read().ifPresent(reading -> examine(machine, reading, inQuorum, notes));
    }
  }

  private static Cause unread(Machine machine, Finding failure) {
    if (machine.loss().isEmpty()) {
      return Cause.of(failure.code(), machine.ref(), failure.message(), failure.fix())
          .always()
          .passing();
    }
    return Cause.of(
            failure.code(),
            machine.ref(),
            "Host %s is off or cut off. %s".formatted(machine.name(), failure.message()),
            "Check its power and its network, and that sshd runs.")
        .explains(machine.ref())
        .always();
  }

  private static void examine(Machine machine, Reading reading, boolean inQuorum, Notes notes) {
    List<String> required = required(machine, reading);
    if (!required.isEmpty()
        && required.stream().allMatch(name -> reading.program(name).isEmpty())) {
      notes.cause(
          Cause.of(
                  "host-not-set-up",
                  machine.ref(),
                  "Host %s has none of %s: it was never set up, or was wiped."
                      .formatted(machine.name(), Prose.list(required)),
                  "Run `slipway apply -f FILE`, or take the host out of the file.")
              .explains(machine.ref())
              .always());
      return;
    }
    for (String name : required) {
      if (reading.program(name).isEmpty() && !(inQuorum && name.equals("etcd"))) {
        notes.cause(missing(machine, name).explains(machine.program(name)).always());
      }
    }
    Stream.concat(
            required.stream(),
            Stream.of("slipway-haproxy", "slipway-bridge", "haproxy", "kube-vip"))
        .flatMap(name -> reading.program(name).stream())
        .forEach(
            program ->
                judge(machine, reading, program, inQuorum && program.name().equals("etcd"), notes));
  }

  private static List<String> required(Machine machine, Reading reading) {
    List<String> names = new ArrayList<>();
    if (machine.node()) {
      names.add("kubelet");
      if (!reading.runs("crio") && !reading.runs("docker")) {
        names.add("containerd");
      }
    }
    if (machine.inEtcd()) {
      names.add("etcd");
    }
    if (machine.controlPlane()) {
      names.addAll(List.of("kube-apiserver", "kube-controller-manager", "kube-scheduler"));
    }
    return names;
  }

  private static Cause missing(Machine machine, String name) {
    if (!name.startsWith("kube-")) {
      return Cause.of(
          "program-missing",
          machine.program(name),
          "%s is not installed on %s, although the file gives the host that role."
              .formatted(name, machine.name()),
          "Run `slipway apply -f FILE`, or correct the file's roleGroups.");
    }
    return Cause.of(
        "manifest-missing",
        machine.program(name),
        "The static pod manifest %s is missing on %s, so no %s runs there."
            .formatted(Refusals.manifest(name), machine.name(), name),
        "Put the file back. `slipway apply -f FILE` writes it anew, and so does `kubeadm init phase control-plane %s --config /etc/kubernetes/kubeadm-config.yaml` on %s."
            .formatted(name.substring("kube-".length()), machine.name()));
  }

  private static void judge(
      Machine machine, Reading reading, Reading.Program program, boolean inQuorum, Notes notes) {
    Ref ref = machine.program(program.name());
    switch (program.state()) {
      case RUNNING -> {
        if (program.disabled()) {
          notes.cause(
              Cause.of(
                      "unit-disabled",
                      ref,
                      "%s runs on %s, but its unit is not enabled, so it will not start after a reboot."
                          .formatted(program.name(), machine.name()),
                      "On %s: `systemctl unmask %s && systemctl enable %2$s`."
                          .formatted(machine.name(), program.name()))
                  .warning()
                  .always());
        }
      }
      case STOPPED, MASKED -> {
        if (!inQuorum) {
          notes.cause(stopped(machine, program).explains(ref).always());
        }
      }
      case ENDED -> {
        notes.symptom(Symptom.acute(ref, "has ended"));
        Cause cause =
            ended(machine, reading, program).explains(ref).withEvidence(program.lastWords());
        if (!inQuorum || cause.lasting()) {
          notes.cause(cause);
        }
      }
      case CHANGING -> notes.symptom(Symptom.waiting(ref, Duration.ZERO, "has not started yet"));
      case ABSENT -> {}
    }
  }

  /** The command that brings a unit back for good. */
  static String start(Reading.Program unit) {
    return (unit.state() == Reading.State.MASKED ? "systemctl unmask " + unit.name() + " && " : "")
        + (unit.disabled() ? "systemctl enable --now " : "systemctl start ")
        + unit.name();
  }

  private static Cause stopped(Machine machine, Reading.Program unit) {
    String how =
        unit.state() == Reading.State.MASKED
            ? "stopped and masked"
            : unit.disabled() ? "stopped and disabled" : "stopped";
    String harm =
        switch (unit.name()) {
          case "kubelet" -> "the node does not report, and nobody looks after its pods";
          case "containerd" -> "the node has no container runtime, and can start no pod";
          case "etcd" -> "etcd has one member less to lose before it has no quorum";
          case "slipway-haproxy" -> "the host has no way to the API servers";
          default -> "the routes to other nodes' pods are not kept up";
        };
    return Cause.of(
        "unit-stopped",
        machine.program(unit.name()),
        "%s.service is %s on %s, so %s.".formatted(unit.name(), how, machine.name(), harm),
        "On %s: `%s`.".formatted(machine.name(), start(unit)));
  }

  private static Cause ended(Machine machine, Reading reading, Reading.Program program) {
    String name = program.name();
    if (program.lastWords().stream().anyMatch(SWAP.asPredicate())) {
      return Cause.of(
          "swap-on",
          machine.ref(),
          "The kubelet on %s refuses to start because swap is on (%s MiB)."
              .formatted(machine.name(), reading.memory().swap() >> 20),
          "On %s, run `swapoff -a` and take swap out of /etc/fstab; or set failSwapOn: false in the kubelet's configuration."
              .formatted(machine.name()));
    }
    String place =
        program.unit()
            ? "the files that `systemctl cat " + name + "` names"
            : Refusals.manifest(name);
    return Refusals.in(program.lastWords())
        .map(line -> Refusals.cause(machine.name(), name, line, place))
        .orElseGet(
            () ->
                Cause.of(
                        "program-ends",
                        machine.program(name),
                        "%s on %s has ended%s.".formatted(name, machine.name(), saying(program)),
                        "Mend what its last lines show. More is in %s on %s."
                            .formatted(
                                program.unit() ? "`journalctl -u " + name + "`" : "/var/log/pods",
                                machine.name()))
                    .lastResort()
                    .passing());
  }

  static String saying(Reading.Program program) {
    return LastWords.of(
            program.lastWords().stream().map(line -> new LogLine(Optional.empty(), line)).toList())
        .map(line -> ", saying " + Prose.quote(line))
        .orElse("");
  }
}
