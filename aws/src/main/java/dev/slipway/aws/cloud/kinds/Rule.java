package dev.slipway.aws.cloud.kinds;

import dev.slipway.cluster.spec.Cidr;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.ec2.model.IpPermission;
import software.amazon.awssdk.services.ec2.model.IpRange;
import software.amazon.awssdk.services.ec2.model.Ipv6Range;
import software.amazon.awssdk.services.ec2.model.PrefixListId;
import software.amazon.awssdk.services.ec2.model.UserIdGroupPair;

/**
 * One way into a security group.
 *
 * @param protocol {@code tcp}, {@code udp}, {@code icmp}, a number, or -1 for all
 * @param from the first port, or ICMP's type; -1 where there is none. {@code to} is the last, or
 *     the code
 * @param source a range, a prefix list or a security group
 */
public record Rule(String protocol, int from, int to, String source) {
  private static final Set<String> WITH_PORTS = Set.of("tcp", "udp", "icmp", "icmpv6");

  private static final Map<String, String> BY_NUMBER =
      Map.of("1", "icmp", "6", "tcp", "17", "udp", "58", "icmpv6");

  public Rule {
    // AWS gives a range back in its shortest spelling.
    source = Cidr.parse(source).map(Cidr::toString).orElse(source);
    protocol = BY_NUMBER.getOrDefault(protocol, protocol);
    if (!WITH_PORTS.contains(protocol)) {
      from = -1;
      to = -1;
    }
  }

  public static Rule all(String source) {
    return new Rule("-1", -1, -1, source);
  }

  public static Rule tcp(int port, String source) {
    return new Rule("tcp", port, port, source);
  }

  /** The rules of a group, each with its description. */
  public static Map<Rule, String> of(List<IpPermission> permissions) {
    Map<Rule, String> rules = new LinkedHashMap<>();
    for (IpPermission it : permissions) {
      BiConsumer<String, @Nullable String> add =
          (source, description) ->
              rules.put(
                  new Rule(
                      it.ipProtocol(),
                      Objects.requireNonNullElse(it.fromPort(), -1),
                      Objects.requireNonNullElse(it.toPort(), -1),
                      source),
                  Unset.text(description));
      it.ipRanges().forEach(range -> add.accept(range.cidrIp(), range.description()));
      it.ipv6Ranges().forEach(range -> add.accept(range.cidrIpv6(), range.description()));
      it.prefixListIds().forEach(list -> add.accept(list.prefixListId(), list.description()));
      it.userIdGroupPairs().forEach(pair -> add.accept(pair.groupId(), pair.description()));
    }
    return rules;
  }

  /** Whether this lets in all that the other does. */
  public boolean covers(Rule other) {
    boolean ports =
        from == -1
            || (from <= other.from && other.to <= to)
            || (from == other.from && to == other.to);
    boolean sources =
        source.equals(other.source)
            || Cidr.parse(source)
                .flatMap(range -> Cidr.parse(other.source).map(range::contains))
                .orElse(false);
    return sources && (protocol.equals("-1") || (protocol.equals(other.protocol) && ports));
  }

  IpPermission permission(@Nullable String description) {
    IpPermission.Builder permission =
        IpPermission.builder().ipProtocol(protocol).fromPort(from).toPort(to);
    if (source.startsWith("sg-")) {
      permission.userIdGroupPairs(
          UserIdGroupPair.builder().groupId(source).description(description).build());
    } else if (source.startsWith("pl-")) {
      permission.prefixListIds(
          PrefixListId.builder().prefixListId(source).description(description).build());
    } else if (source.contains(":")) {
      permission.ipv6Ranges(Ipv6Range.builder().cidrIpv6(source).description(description).build());
    } else {
      permission.ipRanges(IpRange.builder().cidrIp(source).description(description).build());
    }
    return permission.build();
  }

  @Override
  public String toString() {
    String what =
        switch (protocol) {
          case "-1" -> "all";
          case "tcp", "udp" -> protocol + " " + from + (from == to ? "" : "-" + to);
          case "icmp", "icmpv6" ->
              protocol + (from == -1 ? "" : " " + from + (to == -1 ? "" : "/" + to));
          default -> "protocol " + protocol;
        };
    return what + " from " + source;
  }
}
