package dev.slipway.aws.roll;

import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.GroupRole;
import dev.slipway.aws.spec.InstanceGroup;
import dev.slipway.cluster.spec.Network;
import dev.slipway.core.plan.Diagnoser;
import dev.slipway.kube.object.KubeObject;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's groups and instances at one moment.
 *
 * @param pods those of all namespaces that are critical; null if the cluster did not answer
 * @param silence why it did not answer, as a clause; "" if it was not asked
 */
public record Census(
    AwsCluster cluster, List<Group> groups, @Nullable List<KubeObject> pods, String silence) {
  /**
   * One instance group of the file.
   *
   * @param desired how many instances it wants now
   * @param launchFailure why its last launch failed, if it did
   */
  public record Group(
      InstanceGroup spec,
      boolean exists,
      int desired,
      List<Member> members,
      Optional<Diagnoser.Cause> launchFailure) {
    public String name() {
      return spec.name();
    }

    public Group with(UnaryOperator<Member> change) {
      return new Group(spec, exists, desired, members.stream().map(change).toList(), launchFailure);
    }

    public GroupRole role() {
      return spec.role();
    }
  }

  /** Whether a control plane has reported that it is up. Until then the API is never dialled. */
  public boolean hasStarted() {
    return membersIn(GroupRole.CONTROL_PLANE).anyMatch(Member::isUp);
  }

  public boolean answers() {
    return pods != null;
  }

  public Stream<Member> members() {
    return groups.stream().flatMap(group -> group.members().stream());
  }

  public Stream<Member> membersIn(GroupRole role) {
    return groups.stream()
        .filter(group -> group.role() == role)
        .flatMap(group -> group.members().stream());
  }

  public Optional<Member> member(String id) {
    return members().filter(member -> member.id().equals(id)).findFirst();
  }

  /** Without a network plugin of ours, nodes are not Ready until the user has brought one. */
  public boolean hasNetwork() {
    return cluster.settings().network().plugin() != Network.Plugin.NONE
        || members().anyMatch(Member::isReady);
  }

  /** As it will be once these instances are gone, which AWS may take a while to show. */
  Census without(Set<String> ids) {
    return new Census(
        cluster,
        groups.stream()
            .map(
                it ->
                    new Group(
                        it.spec(),
                        it.exists(),
                        it.desired(),
                        it.members().stream().filter(member -> !ids.contains(member.id())).toList(),
                        it.launchFailure()))
            .toList(),
        pods,
        silence);
  }
}
