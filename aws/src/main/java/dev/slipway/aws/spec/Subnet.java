package dev.slipway.aws.spec;

import java.util.List;

/**
 * One subnet.
 *
 * @param cidr carved out of the VPC where the file has none; may be "" for one that exists
 * @param id of a subnet that exists already, whose routes are left alone; "" to make one
 * @param egress a private subnet's way out: "" for a NAT gateway of ours, {@code eipalloc-…} for
 *     one of ours with that address, {@code nat-…}, {@code tgw-…} or {@code i-…} for the user's
 *     own, or {@link #EXTERNAL}
 */
public record Subnet(
    String name,
    String zone,
    Type type,
    String cidr,
    String id,
    String egress,
    List<Route> routes) {
  /** The egress of a subnet whose routes the user looks after. */
  public static final String EXTERNAL = "External";

  public enum Type {
    PUBLIC,
    PRIVATE,
    /** Public, for the NAT gateways, balancers and bastions of private subnets. */
    UTILITY
  }

  /**
   * A further route. The target's prefix says what it is: {@code pcx-}, {@code tgw-}, {@code nat-},
   * {@code igw-} or {@code i-}.
   */
  public record Route(String cidr, String target) {}

  public boolean isShared() {
    return !id.isEmpty();
  }

  public boolean isPublic() {
    return type != Type.PRIVATE;
  }
}
