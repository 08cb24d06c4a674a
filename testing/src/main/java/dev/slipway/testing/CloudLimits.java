package dev.slipway.testing;

import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/** What AWS enforces and moto does not: sizes, default quotas, dependencies and client tokens. */
final class CloudLimits {
  private static final int USER_DATA = 16_384;
  private static final int INLINE_POLICY = 10_240;
  private static final int QUOTA = 5;
  private static final Pattern TAG_51 = Pattern.compile(".*(Tag|Tags\\.member)\\.51\\.Key");

  private static final Pattern INSTANCE = Pattern.compile("<instanceId>(i-\\w+)<");

  private record Served(Map<String, String> parameters, CloudAnswer answer, String id) {}

  private final Function<CloudCall, CloudAnswer> moto;
  private final Map<String, Served> tokens = new HashMap<>();
  private final Set<String> deleted = new HashSet<>();

  CloudLimits(Function<CloudCall, CloudAnswer> moto) {
    this.moto = moto;
  }

  Optional<CloudAnswer> refusal(CloudCall call) {
    String code =
        call.parameters().keySet().stream().anyMatch(TAG_51.asMatchPredicate())
            ? "TagLimitExceeded"
            : breach(call);
    return code.isEmpty()
        ? Optional.empty()
        : Optional.of(CloudAnswer.error(call, 400, code, "AWS would refuse " + call.name()));
  }

  /** A write, which a known token turns into its first answer. */
  CloudAnswer once(CloudCall call) {
    String token = call.parameter("ClientToken");
    Served earlier = tokens.get(token);
    if (earlier != null) {
      return earlier.parameters().equals(call.parameters()) && !deleted.contains(earlier.id())
          ? earlier.answer()
          : CloudAnswer.error(call, 400, "IdempotentParameterMismatch", "The token is used.");
    }
    if (call.action().equals("DeleteNatGateway")) {
      dropInterface(call);
    }
    CloudAnswer answer = moto.apply(call);
    if (answer.succeeded() && !token.isEmpty()) {
      tokens.put(token, new Served(call.parameters(), answer, CloudLateness.made(call, answer)));
    }
    if (answer.succeeded()
        && call.action().startsWith("Delete")
        && !call.action().matches("Delete(Tags|Route)")) {
      deleted.addAll(call.parameters().values());
    }
    return answer;
  }

  /** moto would keep a gateway's interface for ever. */
  private void dropInterface(CloudCall call) {
    String port =
        moto.apply(
                call.sibling(
                    "DescribeNatGateways", "NatGatewayId.1=" + call.parameter("NatGatewayId")))
            .first("networkInterfaceId");
    var _ = moto.apply(call.sibling("DeleteNetworkInterface", "NetworkInterfaceId=" + port));
  }

  /** The code of AWS's refusal, or "". */
  private String breach(CloudCall call) {
    return switch (call.action()) {
      case "CreateLaunchTemplate" ->
          when(
              Base64.getDecoder().decode(call.parameter("LaunchTemplateData.UserData")).length
                  > USER_DATA,
              "InvalidUserData.Malformed");
      case "CreateRole" -> when(call.parameter("RoleName").length() > 64, "ValidationError");
      case "PutRolePolicy" ->
          when(
              call.parameter("PolicyDocument").replaceAll("\\s", "").length() > INLINE_POLICY,
              "LimitExceeded");
      case "CreateLoadBalancer", "CreateTargetGroup" ->
          when(!call.parameter("Name").matches("[a-zA-Z0-9-]{0,32}"), "ValidationError");
      case "DescribeTags" ->
          when(
              call.parameters().keySet().stream().anyMatch(it -> it.endsWith(".member.21")),
              "ValidationError");
      case "AllocateAddress" ->
          when(count(call, "DescribeAddresses") >= QUOTA, "AddressLimitExceeded");
      case "CreateVpc" -> when(count(call, "DescribeVpcs") >= QUOTA, "VpcLimitExceeded");
      case "DeleteSubnet" ->
          when(hasInterface(call, "subnet-id", call.parameter("SubnetId")), "DependencyViolation");
      case "DeleteSecurityGroup" ->
          when(isInUse(call, call.parameter("GroupId")), "DependencyViolation");
      default -> "";
    };
  }

  private boolean isInUse(CloudCall call, String group) {
    return hasInterface(call, "group-id", group)
        || !items(call, "DescribeSecurityGroups", filter("ip-permission.group-id", group))
            .isEmpty();
  }

  /** moto keeps those of instances that have ended. */
  private boolean hasInterface(CloudCall call, String filter, String id) {
    return items(call, "DescribeNetworkInterfaces", filter(filter, id)).stream()
        .map(INSTANCE::matcher)
        .anyMatch(
            of ->
                !of.find()
                    || items(call, "DescribeInstances", "InstanceId.1=" + of.group(1)).stream()
                        .noneMatch(it -> it.contains("<name>terminated<")));
  }

  private int count(CloudCall call, String action) {
    return items(call, action, "").size();
  }

  private List<String> items(CloudCall call, String action, String form) {
    return CloudListing.of(moto.apply(call.sibling(action, form)))
        .map(CloudListing::items)
        .orElse(List.of());
  }

  private static String filter(String name, String value) {
    return "Filter.1.Name=" + name + "&Filter.1.Value.1=" + value;
  }

  private static String when(boolean breached, String code) {
    return breached ? code : "";
  }
}
