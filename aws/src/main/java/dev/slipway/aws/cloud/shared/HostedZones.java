package dev.slipway.aws.cloud.shared;

import dev.slipway.aws.client.Aws;
import dev.slipway.aws.cloud.kinds.Records;
import dev.slipway.aws.cloud.kinds.Unset;
import dev.slipway.aws.cloud.kinds.ZoneLinks;
import dev.slipway.aws.spec.Api;
import dev.slipway.aws.spec.AwsCluster;
import dev.slipway.aws.spec.Bastion;
import dev.slipway.core.finding.Finding;
import dev.slipway.core.text.Prose;
import java.util.List;
import software.amazon.awssdk.services.route53.model.HostedZone;

/** Finds the hosted zone, and checks that the cluster's names are free in it. */
final class HostedZones {
  private final Aws aws;
  private final AwsCluster cluster;
  private final Remarks remarks;
  private String id = "";

  HostedZones(Aws aws, AwsCluster cluster, Remarks remarks) {
    this.aws = aws;
    this.cluster = cluster;
    this.remarks = remarks;
  }

  String id() {
    return id;
  }

  boolean isPrivate() {
    return !id.isEmpty() && cluster.api().dns() == Api.Dns.PRIVATE;
  }

  void read() {
    if (cluster.api().dns() == Api.Dns.NONE) {
      return;
    }
    List<HostedZone> zones = candidates();
    String kind = cluster.api().dns() == Api.Dns.PRIVATE ? "private" : "public";
    String asked =
        cluster.api().zone().isEmpty() ? "above " + cluster.name() : cluster.api().zone();
    if (zones.size() != 1) {
      remarks.add(
          "dnsZone",
          Finding.error(
              "aws-dns-zone",
              cluster.name(),
              zones.isEmpty()
                  ? "This account has no %s hosted zone %s.".formatted(kind, asked)
                  : "Several %s hosted zones are %s: %s."
                      .formatted(
                          kind, asked, Prose.list(zones.stream().map(HostedZones::idOf).toList())),
              zones.isEmpty()
                  ? "Create one, name another in dnsZone, or set topology.dns.type to None."
                  : "Put the id of one in dnsZone."));
      return;
    }
    id = idOf(zones.getFirst());
    Bastion bastion = cluster.bastion();
    checkName(
        zones.getFirst(),
        cluster.api().publicName(),
        cluster.names().apiBalancer(),
        "masterPublicName");
    if (bastion != null) {
      checkName(
          zones.getFirst(),
          bastion.publicName(),
          cluster.names().bastionBalancer(),
          "topology.bastion");
    }
    String vpc = cluster.vpc().id();
    if (isPrivate() && cluster.vpc().isShared() && !ZoneLinks.vpcsOf(aws, id).contains(vpc)) {
      remarks.add(
          "dnsZone",
          Finding.warning(
              "aws-zone-unlinked",
              id,
              "The VPC %s does not see the private zone %s, and both are shared."
                  .formatted(vpc, id),
              "Run: aws route53 associate-vpc-with-hosted-zone --hosted-zone-id %s --vpc VPCRegion=%s,VPCId=%s"
                  .formatted(id, cluster.region(), vpc)));
    }
  }

  /** Those that the file names, or else those with the longest name above the cluster's. */
  private List<HostedZone> candidates() {
    String named = cluster.api().zone();
    List<HostedZone> fitting =
        aws.route53().listHostedZonesPaginator().hostedZones().stream()
            .filter(
                it ->
                    (it.config() != null && Unset.flag(it.config().privateZone()))
                        == (cluster.api().dns() == Api.Dns.PRIVATE))
            .filter(
                it ->
                    named.isEmpty()
                        ? holds(it, cluster.name())
                        : idOf(it).equals(named)
                            || Records.bare(it.name()).equals(Records.bare(named)))
            .toList();
    int longest = fitting.stream().mapToInt(it -> it.name().length()).max().orElse(0);
    return fitting.stream().filter(it -> it.name().length() == longest).toList();
  }

  /** A record that points at an earlier balancer of ours is still ours. */
  private void checkName(HostedZone zone, String host, String balancer, String path) {
    if (host.isEmpty()) {
      return;
    }
    if (!holds(zone, host)) {
      remarks.add(
          path,
          Finding.error(
              "aws-dns-zone",
              host,
              "The name %s is outside the hosted zone %s."
                  .formatted(host, Records.bare(zone.name())),
              "Choose a name in that zone, or name another in dnsZone."));
      return;
    }
    Records.read(aws, Records.name(host, id))
        .map(Records::target)
        .filter(
            target ->
                !(target.startsWith(balancer + "-")
                    && target.contains("." + cluster.region() + ".")))
        .ifPresent(
            target ->
                remarks.add(
                    path,
                    Finding.error(
                        "aws-name-taken",
                        host,
                        "The name %s points at %s, which is not this cluster's."
                            .formatted(host, target),
                        "Delete that record if nothing uses it, or choose another name.")));
  }

  private static boolean holds(HostedZone zone, String host) {
    return ("." + Records.bare(host)).endsWith("." + Records.bare(zone.name()));
  }

  private static String idOf(HostedZone zone) {
    return zone.id().substring(zone.id().lastIndexOf('/') + 1);
  }
}
