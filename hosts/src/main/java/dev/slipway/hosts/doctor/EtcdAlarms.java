package dev.slipway.hosts.doctor;

import dev.slipway.doctor.graph.Cause;
import dev.slipway.doctor.graph.Notes;
import dev.slipway.doctor.graph.Rule;
import dev.slipway.doctor.rules.nodes.Components;
import dev.slipway.doctor.view.Cluster;
import java.util.List;

/** The alarms with which etcd stops taking writes. Each holds for all members. */
final class EtcdAlarms implements Rule {
  @Override
  public void examine(Cluster cluster, Notes notes) {
    Machine.eachRead(
        cluster,
        (machine, reading) -> {
          Reading.Member etcd = reading.etcd();
          if (etcd != null) {
            etcd.alarms()
                .forEach(
                    alarm ->
                        notes.cause(
                            cause(machine, etcd, alarm)
                                .explains(List.of(Components.ETCD, Quorum.REF))
                                .always()));
          }
        });
  }

  private static Cause cause(Machine machine, Reading.Member etcd, String alarm) {
    if (alarm.equals("NOSPACE")) {
      return Cause.of(
          "etcd-no-space",
          Components.ETCD,
          "etcd has raised its NOSPACE alarm: its database%s has reached quota-backend-bytes, so the cluster can store no change."
              .formatted(
                  etcd.databaseBytes() == 0
                      ? ""
                      : " (%s MiB on %s)".formatted(etcd.databaseBytes() >> 20, machine.name())),
          "Run `etcdctl compact REVISION`, `etcdctl defrag` on each member, and then `etcdctl alarm disarm`. If it fills again, raise quota-backend-bytes.");
    }
    return Cause.of(
        "etcd-corrupt",
        Components.ETCD,
        "etcd has raised its CORRUPT alarm: one member's data differs from the others', so it serves no more.",
        "`etcdctl alarm list` names the member. Remove it, add it again with an empty data folder, and run `etcdctl alarm disarm`.");
  }
}
