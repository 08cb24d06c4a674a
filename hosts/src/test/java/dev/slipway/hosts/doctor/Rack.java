package dev.slipway.hosts.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.slipway.doctor.evidence.Evidence;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Made-up hosts: three etcd members, of which node1 is also the control plane. All is well at
 * first.
 */
public final class Rack {
  public static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

  private static final List<String> NAMES = List.of("node1", "node2", "node3");
  private static final String SOUND =
      """
      == began 1767268800000
      == unit containerd loaded active running enabled
      == unit kubelet loaded active running enabled
      == unit etcd loaded active running enabled
      == pod kube-apiserver up
      == pod kube-controller-manager up
      == pod kube-scheduler up
      == disk 1 4096 10000000 5000000 100000 50000 /
      == etcd health
       {"health":"true"}
      == ended 1767268800000
      """;

  private final Map<String, String> outputs = new TreeMap<>();

  public Rack() {
    NAMES.forEach(name -> outputs.put(name, SOUND));
  }

  /** Changes what the script prints on a host. */
  public Rack with(String host, String sound, String broken) {
    assertThat(outputs.get(host)).contains(sound);
    outputs.put(host, outputs.get(host).replace(sound, broken));
    return this;
  }

  public Evidence evidence() {
    return Machine.addAll(
        outputs.entrySet().stream()
            .map(
                host ->
                    new Machine(
                        host.getKey(),
                        true,
                        host.getKey().equals("node1"),
                        NAMES,
                        ReadingParser.parse(host.getValue(), NOW, NOW),
                        null))
            .toList(),
        Evidence.at(NOW));
  }
}
