package dev.slipway.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Pattern;

/**
 * Cuts lists into short pages. The first is empty, as any but the last may be on AWS, so a caller
 * that does not page sees nothing.
 */
final class CloudPages {
  private static final String TOKEN = "faulty-page-";

  private static final Pattern PAGED =
      Pattern.compile(
          "ec2:Describe(Vpcs|Subnets|InternetGateways|NatGateways|RouteTables|SecurityGroups|Volumes"
              + "|NetworkInterfaces|Instances|LaunchTemplates|Images|NetworkAcls|VpcEndpoints|InstanceTypeOfferings|Snapshots)"
              + "|autoscaling:DescribeAutoScalingGroups"
              + "|elasticloadbalancing:Describe(LoadBalancers|TargetGroups|Listeners)"
              + "|iam:List(Roles|RolePolicies|AttachedRolePolicies|InstanceProfilesForRole|OpenIDConnectProviderTags)");

  /** A call that names what it wants gets it at once. */
  private static final Pattern NAMING =
      Pattern.compile("(\\w+Id|\\w*(Names|Arns)\\.member)\\.\\d+");

  private final Random random;
  private final Map<String, CloudAnswer> waiting = new HashMap<>();

  CloudPages(Random random) {
    this.random = random;
  }

  /** moto pages S3's lists itself, when asked to. */
  CloudCall shortened(CloudCall call) {
    return call.parameter("list-type").equals("2") && call.parameter("max-keys").isEmpty()
        ? call.withQuery("max-keys=2")
        : call;
  }

  Optional<CloudAnswer> next(CloudCall call) {
    return call.parameters().values().stream()
        .filter(waiting::containsKey)
        .findFirst()
        .map(waiting::get);
  }

  CloudAnswer first(CloudCall call, CloudAnswer whole) {
    boolean paged =
        PAGED.matcher(call.name()).matches() || call.target().matches(".*/hostedzone(\\?.*)?");
    if (!paged || call.parameters().keySet().stream().anyMatch(NAMING.asMatchPredicate())) {
      return whole;
    }
    return CloudListing.of(whole)
        .map(listing -> page(call, whole, listing, listing.items(), 0))
        .orElse(whole);
  }

  private CloudAnswer page(
      CloudCall call, CloudAnswer whole, CloudListing listing, List<String> rest, int size) {
    if (size > rest.size() || rest.isEmpty()) {
      return whole.saying(listing.with(rest, ""));
    }
    CloudAnswer following =
        page(
            call,
            whole,
            listing,
            rest.subList(size, rest.size()),
            1 + random.nextInt(Math.max(3, rest.size())));
    String token = TOKEN + waiting.size();
    waiting.put(token, following);
    String element =
        switch (call.service()) {
          case "ec2" -> "<nextToken>%s</nextToken>";
          case "autoscaling" -> "<NextToken>%s</NextToken>";
          case "iam" -> "<IsTruncated>true</IsTruncated><Marker>%s</Marker>";
          case "route53" -> "<IsTruncated>true</IsTruncated><NextMarker>%s</NextMarker>";
          default -> "<NextMarker>%s</NextMarker>";
        };
    return whole.saying(listing.with(rest.subList(0, size), element.formatted(token)));
  }
}
