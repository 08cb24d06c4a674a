package dev.slipway.testing;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps what was just made out of lists for some calls, and refuses the calls that name it. */
final class CloudLateness {
  private static final int MOST_CALLS = 8;

  /** For each call that makes something, the element of its answer that has the id. */
  private static final Map<String, String> IDS =
      Map.ofEntries(
          Map.entry("CreateVpc", "vpcId"),
          Map.entry("CreateSubnet", "subnetId"),
          Map.entry("CreateInternetGateway", "internetGatewayId"),
          Map.entry("AllocateAddress", "allocationId"),
          Map.entry("CreateNatGateway", "natGatewayId"),
          Map.entry("CreateRouteTable", "routeTableId"),
          Map.entry("AssociateRouteTable", "associationId"),
          Map.entry("CreateSecurityGroup", "groupId"),
          Map.entry("CreateVolume", "volumeId"),
          Map.entry("CreateNetworkInterface", "networkInterfaceId"),
          Map.entry("CreateLaunchTemplate", "launchTemplateId"),
          Map.entry("ImportKeyPair", "keyPairId"),
          Map.entry("CreateTargetGroup", "TargetGroupArn"),
          Map.entry("CreateLoadBalancer", "LoadBalancerArn"),
          Map.entry("CreateRole", "Arn"));

  private final Random random;
  private final boolean on;

  /** The call at which each id comes to light. Earlier ones come no later. */
  private final Map<String, Long> hidden = new HashMap<>();

  /** The ids whose answers were lost, by the action that made them. */
  private final Map<String, String> lost = new HashMap<>();

  private final Set<String> seen = new HashSet<>();
  private long now;
  private long latest;
  private boolean newProfile;
  private int lingering;

  CloudLateness(Random random, boolean on) {
    this.random = random;
    this.on = on;
  }

  /** The id of what the call made, or "". */
  static String made(CloudCall call, CloudAnswer answer) {
    return answer.succeeded() && IDS.containsKey(call.action())
        ? answer.first(IDS.get(call.action()))
        : "";
  }

  void settle() {
    hidden.clear();
    lost.clear();
  }

  Optional<CloudAnswer> refusal(CloudCall call) {
    now++;
    hidden.values().removeIf(until -> until <= now);
    if (newProfile && call.action().equals("CreateAutoScalingGroup")) {
      newProfile = false;
      return Optional.of(
          CloudAnswer.error(call, 400, "ValidationError", "Invalid IAM Instance Profile name"));
    }
    if (lingering > 0 && call.action().matches("Delete(Subnet|SecurityGroup)")) {
      lingering--;
      return Optional.of(
          CloudAnswer.error(call, 400, "DependencyViolation", "It has a dependent object"));
    }
    return call.parameters().entrySet().stream()
        .filter(it -> !it.getKey().startsWith("Filter") && isHidden(it.getValue()))
        .findFirst()
        .map(
            it ->
                CloudAnswer.error(
                    call, 400, "InvalidID.NotFound", it.getValue() + " does not exist"));
  }

  void note(CloudCall call, CloudAnswer answer, boolean answerLost) {
    if (!on) {
      return;
    }
    newProfile |= call.action().equals("AddRoleToInstanceProfile");
    lingering += call.action().equals("DeleteLoadBalancer") ? 2 : 0;
    latest = Math.max(latest, now + random.nextInt(MOST_CALLS));
    String elder = lost.remove(call.action());
    if (elder != null) {
      hidden.put(elder, latest);
    }
    String id = made(call, answer);
    if (!id.isEmpty() && seen.add(id) && !call.action().startsWith("Associate")) {
      if (answerLost) {
        lost.put(call.action(), id);
      } else {
        hidden.put(id, latest);
      }
    }
  }

  CloudAnswer hiding(CloudAnswer answer) {
    List<String> ids = Stream.concat(hidden.keySet().stream(), lost.values().stream()).toList();
    if (ids.stream().noneMatch(answer.body()::contains)) {
      return answer;
    }
    return CloudListing.of(answer)
        .map(
            listing ->
                answer.saying(
                    listing.with(
                        listing.items().stream()
                            .filter(
                                item -> ids.stream().noneMatch(id -> item.contains(">" + id + "<")))
                            .toList(),
                        "")))
        .orElse(answer);
  }

  private boolean isHidden(String id) {
    return hidden.containsKey(id) || lost.containsValue(id);
  }
}
