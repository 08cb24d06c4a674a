package dev.slipway.cluster.check;

import dev.slipway.cluster.spec.ClusterSpec;
import dev.slipway.core.finding.Finding;
import java.time.LocalDate;
import java.util.List;

/** Judges a spec offline. */
public final class Checks {
  private Checks() {}

  /**
   * Every finding, each at its place in the file. The spec may be half broken: a rule passes over
   * what it cannot read, so that one mistake gives one finding.
   */
  public static List<Finding> of(ClusterSpec spec, LocalDate today) {
    Review review = new Review(spec);
    new HostRules(review).check();
    new RoleRules(review).check();
    new EndpointRules(review).check();
    return settings(review, today);
  }

  /** The same for a spec without hosts, whose machines a cloud makes. */
  public static List<Finding> ofSettings(ClusterSpec spec, LocalDate today) {
    return settings(new Review(spec), today);
  }

  private static List<Finding> settings(Review review, LocalDate today) {
    new VersionRules(review, today).check();
    new GateRules(review).check();
    new FlagRules(review).check();
    new EtcdRules(review).check();
    new RangeRules(review).check();
    new PluginRules(review).check();
    new DnsRules(review).check();
    new RegistryRules(review).check();
    return review.findings();
  }
}
