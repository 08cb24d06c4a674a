package dev.slipway.hosts.doctor;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.cluster.spec.Host;
import dev.slipway.cluster.spec.Role;
import dev.slipway.core.finding.Finding;
import dev.slipway.doctor.evidence.Evidence;
import dev.slipway.doctor.evidence.Ref;
import dev.slipway.doctor.rules.nodes.Components;
import dev.slipway.doctor.view.Cluster;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What was seen of one host. It is stored as an exhibit, so its shape is part of that format.
 *
 * @param etcdMembers the names of all hosts that the file makes members
 * @param reading null if the host could not be read
 * @param failure why not
 */
public record Machine(
    String name,
    boolean node,
    boolean controlPlane,
    List<String> etcdMembers,
    @Nullable Reading reading,
    @Nullable Finding failure) {
  private static final String EXHIBIT = "host/";

  /** In the order of their names. */
  record All(List<Machine> machines) {}

  static Machine of(
      Host host, ClusterSpec spec, @Nullable Reading reading, @Nullable Finding failure) {
    return new Machine(
        host.name(),
        host.isNode(),
        host.has(Role.CONTROL_PLANE),
        spec.etcdHosts().stream().map(Host::name).toList(),
        reading,
        failure);
  }

  static List<Machine> all(Cluster cluster) {
    return cluster
        .derived(
            All.class,
            _ ->
                new All(
                    cluster.evidence().exhibits().keySet().stream()
                        .filter(name -> name.startsWith(EXHIBIT))
                        .sorted()
                        .flatMap(name -> cluster.exhibit(name, Machine.class).stream())
                        .toList()))
        .machines();
  }

  /** For each host that could be read. */
  static void eachRead(Cluster cluster, BiConsumer<Machine, Reading> action) {
    all(cluster)
        .forEach(machine -> machine.read().ifPresent(reading -> action.accept(machine, reading)));
  }

  public static Ref ref(String host) {
    return new Ref("Host", "", host);
  }

  public static Evidence addAll(Collection<Machine> machines, Evidence evidence) {
    Evidence all = evidence;
    for (Machine machine : machines) {
      all = all.withExhibit(EXHIBIT + machine.name, machine);
    }
    return all;
  }

  /** Present if the host is off or cut off, rather than refusing the login. */
  public Optional<Finding> loss() {
    return Optional.ofNullable(failure).filter(it -> it.code().matches("host-(lost|unreachable)"));
  }

  Optional<Reading> read() {
    return Optional.ofNullable(reading);
  }

  Ref ref() {
    return ref(name);
  }

  Ref program(String program) {
    return Components.on(name, program);
  }

  boolean inEtcd() {
    return etcdMembers.contains(name);
  }
}
